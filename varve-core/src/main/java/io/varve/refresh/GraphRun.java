package io.varve.refresh;

import io.varve.Refresh;
import io.varve.Refresh.Strategy;
import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.catalog.Outcome;
import io.varve.catalog.PinnedVersions;
import io.varve.engine.run.LazyEngine;
import io.varve.engine.run.LazySession;
import io.varve.engine.run.Settling;
import io.varve.history.run.RejectedRows;
import io.varve.history.state.StoredHistory;
import io.varve.table.DeltaTable;
import io.varve.table.TableVersion;
import io.varve.table.log.Lease;
import io.varve.table.log.LostRace;
import io.varve.table.write.Erasures;
import io.varve.table.write.RowCounts;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * One pass over views and histories. Each source is pinned once, and each view is brought to those
 * pins before another reads it, so two paths from one table always agree.
 */
final class GraphRun implements AutoCloseable {
  /** Decides which of a step's failures are the table's, and which only the command's. */
  enum Work {
    /** Every failure, but for a race that was lost. */
    REFRESH,
    /** None is expected. It takes no lease, after which the log would have to be listed again. */
    IDLE,
    /** Data that was refused. */
    TRACK,
    /** None. */
    OTHER;

    /** Whether a failure should stand as the table's until a refresh succeeds. */
    boolean marks(VarveException failure) {
      return !Thread.currentThread().isInterrupted()
          && switch (this) {
            case REFRESH -> !LostRace.caused(failure);
            case TRACK -> failure.kind() == VarveException.Kind.DATA;
            case IDLE, OTHER -> false;
          };
    }
  }

  private final Catalog catalog;
  private final LazyEngine engine;
  private final boolean dry;
  private final Graph graph;
  private final BatchTable batches;
  private final List<String> written = new ArrayList<>();
  private final Map<String, Refresh> done = new LinkedHashMap<>();
  private final Map<String, VarveException> failed = new LinkedHashMap<>();

  /** Present in a watch, where a failure that repeats itself is listed once. */
  private Optional<Settling> watch = Optional.empty();

  GraphRun(Catalog lake, LazyEngine engine, boolean dry) {
    Catalog listed = lake.forOneRun();
    boolean renamed =
        !dry && Renamer.isPending(listed) && new Renamer(lake, engine).finishPending();
    this.catalog = renamed ? lake.forOneRun() : listed;
    this.engine = engine;
    this.dry = dry;
    graph = new Graph(new PinnedVersions(catalog));
    batches = new BatchTable(catalog, engine);
  }

  GraphRun watching(Settling settling) {
    watch = Optional.of(settling);
    return this;
  }

  List<Refresh> done() {
    return List.copyOf(done.values());
  }

  Graph graph() {
    return graph;
  }

  /**
   * Refreshes these and all that they read. A failure skips only what reads it, and is thrown last.
   */
  List<Refresh> refresh(Collection<String> names, Set<String> full) {
    return refresh(names, full, Set.of());
  }

  /** The same, taking some as they are. */
  List<Refresh> refresh(Collection<String> names, Set<String> full, Set<String> asTheyAre) {
    for (String name : graph.inOrder(names)) {
      if (Thread.currentThread().isInterrupted()) {
        throw VarveException.retry("the refresh was cancelled", null);
      } else if (asTheyAre.contains(name)) {
        continue;
      }
      try {
        requireSourcesDone(name);
        step(
            name,
            isIdleInBucket(name, full.contains(name)) ? Work.IDLE : Work.REFRESH,
            run -> refresh(name, full.contains(name), run));
      } catch (VarveException failure) {
        engine.listener().failed(name, failure);
        failed.put(name, failure);
      }
    }
    if (!failed.isEmpty()) {
      VarveException worst =
          Collections.max(
              failed.values(), Comparator.comparing(failure -> failure.kind().exitCode()));
      throw new VarveException(
          worst.kind(),
          failed.values().stream().flatMap(failure -> failure.problems().stream()).toList(),
          worst);
    }
    return List.copyOf(done.values());
  }

  private boolean isIdleInBucket(String name, boolean full) {
    try {
      return !dry
          && !full
          && catalog.table(name).files().storage().isObjectStore()
          && graph.entry(name) instanceof MaintainedView view
          && view.isCurrent();
    } catch (VarveException leftToTheRefresh) {
      return false;
    }
  }

  private void requireSourcesDone(String name) {
    for (String source : graph.sources(name)) {
      if (failed.containsKey(source)) {
        throw VarveException.data(
            name + " was skipped, because " + source + " was not refreshed",
            "refresh " + source + " first");
      }
    }
  }

  private Outcome refresh(String name, boolean full, LazySession run) {
    Maintained table = graph.maintained(name);
    return dry ? table.dryRun(full, waiting(), run) : table.refresh(full, run);
  }

  /** In a dry run, those that would have been refreshed so far. */
  private Set<String> waiting() {
    return done.values().stream()
        .filter(each -> each.strategy() != Strategy.NONE)
        .map(Refresh::name)
        .collect(Collectors.toSet());
  }

  /** Does one table's work under its lease, pins what that made, and reports it. */
  Refresh step(String name, Work kind, Function<LazySession, Outcome> work) {
    Instant started = Instant.now();
    long start = System.nanoTime();
    Outcome outcome;
    try (LazySession run =
        watch.map(files -> engine.start().waitingFor(files)).orElseGet(engine::start)) {
      outcome = dry ? work.apply(run) : leased(name, kind, () -> work.apply(run), run, started);
    }
    RowCounts applied = outcome.applied();
    Refresh refresh =
        new Refresh(
            name,
            outcome.strategy(),
            outcome.reason(),
            engine.engineName(),
            applied.rowsAdded(),
            applied.rowsRemoved(),
            outcome.version(),
            Duration.ofNanos(System.nanoTime() - start));
    done.put(name, refresh);
    engine.listener().refreshed(refresh);
    return refresh;
  }

  private Outcome leased(
      String name, Work kind, Supplier<Outcome> work, LazySession run, Instant started) {
    DeltaTable table = catalog.table(name);
    try (Lease lease = kind == Work.IDLE ? null : table.lease()) {
      Optional<TableVersion> base = table.latestWhenListed();
      base.ifPresent(version -> graph.pins().pin(name, version));
      base.ifPresent(version -> batches.add(name, version));
      try {
        Outcome outcome = work.get();
        if (base.isEmpty() || outcome.version() != base.get().version()) {
          graph.pins().pin(name, table.committed(outcome.version()));
          batches.add(name, graph.pins().get(name));
        }
        TableVersion settled = Erasures.settled(graph.pins().get(name));
        graph.pins().pin(name, settled);
        if (graph.entry(name) instanceof MaintainedHistory history) {
          RejectedRows.copy(history.stored(), catalog, graph.pins(), run);
          if (kind != Work.OTHER) {
            note(
                () ->
                    new Alerts(catalog)
                        .refreshed(
                            base.map(version -> StoredHistory.of(name, version)),
                            history.stored()));
          }
        }
        note(() -> new Alerts(catalog).mended(settled));
        if (settled.version() != base.map(TableVersion::version).orElse(-1L)) {
          written.add(name);
        }
        return new Outcome(
            outcome.strategy(), outcome.reason(), outcome.applied(), settled.version());
      } catch (VarveException failure) {
        base.ifPresent(version -> record(name, kind, version, failure, started));
        throw failure;
      }
    }
  }

  private void record(
      String name, Work kind, TableVersion version, VarveException failure, Instant started) {
    boolean isNew = true;
    if (kind.marks(failure)) {
      try {
        isNew = new Alerts(catalog).failed(version, failure);
      } catch (VarveException ignored) {
        // The failure itself is about to be reported, and the table stays stale.
      }
    }
    if (failure.kind() == VarveException.Kind.DATA && (isNew || watch.isEmpty())) {
      batches.addFailure(name, version, failure, started);
    }
  }

  /** The tables are right whether or not this is written. */
  private void note(Runnable alert) {
    try {
      alert.run();
    } catch (VarveException e) {
      engine.listener().warning("status may be out of date: " + e.problems().get(0).fact());
    }
  }

  @Override
  public void close() {
    batches.flush();
    if (!written.isEmpty()) {
      written.add(Catalog.BATCHES);
    }
    written.forEach(name -> Upkeep.cleanLog(name, catalog, engine.listener()));
  }
}
