package io.varve.refresh;

import io.varve.Refresh;
import io.varve.Refresh.Strategy;
import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.catalog.Outcome;
import io.varve.catalog.PinnedVersions;
import io.varve.engine.run.LazyEngine;
import io.varve.engine.run.LazySession;
import io.varve.history.run.RejectedRows;
import io.varve.table.DeltaTable;
import io.varve.table.TableVersion;
import io.varve.table.log.Lease;
import io.varve.table.write.Erasures;
import io.varve.table.write.RowCounts;
import java.time.Duration;
import java.time.Instant;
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
  private final Catalog catalog;
  private final LazyEngine engine;
  private final boolean dry;
  private final Graph graph;
  private final BatchTable batches;
  private final Map<String, Refresh> done = new LinkedHashMap<>();
  private final Map<String, VarveException> failed = new LinkedHashMap<>();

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
      if (asTheyAre.contains(name)) {
        continue;
      }
      try {
        requireSourcesDone(name);
        step(name, run -> refresh(name, full.contains(name), run));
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
  Refresh step(String name, Function<LazySession, Outcome> work) {
    Instant started = Instant.now();
    long start = System.nanoTime();
    Outcome outcome;
    try (LazySession run = engine.start()) {
      outcome = dry ? work.apply(run) : leased(name, () -> work.apply(run), run, started);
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

  private Outcome leased(String name, Supplier<Outcome> work, LazySession run, Instant started) {
    DeltaTable table = catalog.table(name);
    try (Lease lease = table.lease()) {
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
        }
        return new Outcome(
            outcome.strategy(), outcome.reason(), outcome.applied(), settled.version());
      } catch (VarveException failure) {
        if (failure.kind() == VarveException.Kind.DATA) {
          base.ifPresent(version -> batches.addFailure(name, version, failure, started));
        }
        throw failure;
      }
    }
  }

  @Override
  public void close() {
    batches.flush();
  }
}
