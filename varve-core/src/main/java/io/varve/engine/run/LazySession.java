package io.varve.engine.run;

import io.varve.Listener;
import io.varve.Rows;
import io.varve.engine.Session;
import io.varve.plan.Plan;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One piece of work. It opens a session only if it comes to need one. */
public final class LazySession implements AutoCloseable {
  private final Supplier<Session> open;
  private final Runnable startEngine;
  private final Listener listener;
  private @Nullable Session session;
  private Settling settling = new Settling(Duration.ZERO);

  LazySession(Supplier<Session> open, Runnable startEngine, Listener listener) {
    this.startEngine = startEngine;
    this.open = open;
    this.listener = listener;
  }

  public Session session() {
    if (session == null) {
      session = open.get();
    }
    return session;
  }

  /** Says that a session will soon be needed, so that the engine can start meanwhile. */
  public void expectWork() {
    startEngine.run();
  }

  /** Makes the run leave the files that are still growing to a later one. */
  public LazySession waitingFor(Settling files) {
    settling = files;
    return this;
  }

  public Settling settling() {
    return settling;
  }

  public Listener listener() {
    return listener;
  }

  /** Streams a plan's rows. The run ends when they are closed, or if the plan fails. */
  Rows finishWith(Plan plan) {
    return ClosingRows.of(() -> session().query(plan), this::close);
  }

  @Override
  public void close() {
    if (session != null) {
      session.close();
    }
  }
}
