package io.varve.engine;

import io.varve.Listener;
import io.varve.Rows;
import io.varve.plan.Plan;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One piece of work. It opens a session only if it comes to need one. */
public final class Run implements AutoCloseable {
  private final Supplier<Session> open;
  private final Listener listener;
  private @Nullable Session session;

  Run(Supplier<Session> open, Listener listener) {
    this.open = open;
    this.listener = listener;
  }

  public Session session() {
    if (session == null) {
      session = open.get();
    }
    return session;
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
