package io.varve.engine.run;

import io.varve.Listener;
import io.varve.Rows;
import io.varve.Settings;
import io.varve.VarveException;
import io.varve.engine.Engine;
import io.varve.engine.EngineProvider;
import io.varve.plan.Plan;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A lake's engine, which starts when a run first needs it. */
public final class LazyEngine implements AutoCloseable {
  private final Settings settings;
  private final EngineProvider provider;
  private @Nullable Engine engine;
  private final AtomicBoolean starting = new AtomicBoolean();

  /** Of the engine that the settings name. */
  public LazyEngine(Settings settings) {
    this(settings, named(settings));
  }

  public LazyEngine(Settings settings, EngineProvider provider) {
    this.settings = settings;
    this.provider = provider;
  }

  private static EngineProvider named(Settings settings) {
    Map<String, EngineProvider> providers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    ServiceLoader.load(EngineProvider.class, LazyEngine.class.getClassLoader())
        .forEach(found -> providers.put(found.name(), found));
    EngineProvider named = providers.get(settings.engine());
    if (named == null) {
      throw VarveException.usage(
          "there is no engine " + settings.engine(),
          providers.isEmpty()
              ? "put varve-duckdb on the classpath"
              : "use " + String.join(" or ", providers.keySet()));
    }
    return named;
  }

  /**
   * One with the same settings, which can be closed, and so start afresh, while this one is in use.
   */
  public LazyEngine another() {
    return new LazyEngine(settings, provider);
  }

  public String engineName() {
    return provider.name();
  }

  public Listener listener() {
    return new CallersListener(settings.listener());
  }

  public LazySession start() {
    return new LazySession(() -> new StagedSession(engine().open()), this::startEarly, listener());
  }

  /** Streams a plan's rows in a run of their own. */
  public Rows query(Plan plan) {
    return settings.lazyRows() ? new LazyRows(plan, start()) : start().finishWith(plan);
  }

  /** A failure is left for the run that needs the engine, which will meet it again. */
  private void startEarly() {
    if (provider.isEmbedded() && !starting.getAndSet(true)) {
      CompletableFuture<Void> unused =
          CompletableFuture.runAsync(
              this::startUnlessClosed, work -> new Thread(work, "varve-start").start());
    }
  }

  private synchronized void startUnlessClosed() {
    if (starting.get()) {
      engine();
    }
  }

  private synchronized Engine engine() {
    if (engine == null) {
      engine = provider.start(settings.withListener(listener()));
    }
    return engine;
  }

  @Override
  public synchronized void close() {
    starting.set(false);
    if (engine != null) {
      engine.close();
      engine = null;
    }
  }
}
