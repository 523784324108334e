package io.varve.refresh;

import io.varve.Refresh;
import io.varve.RefreshOption;
import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.engine.Run;
import io.varve.engine.Runner;
import io.varve.history.HistoryRun;
import io.varve.history.Outcome;
import io.varve.history.Request;
import io.varve.table.DeltaTable;
import io.varve.table.Lease;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** Runs refreshes, each under its table's lease, and reports them. */
public final class Refresher {
  private final Catalog catalog;
  private final Runner runner;

  public Refresher(Catalog catalog, Runner runner) {
    this.catalog = catalog;
    this.runner = runner;
  }

  public Refresh track(String name, Request request) {
    long start = System.nanoTime();
    String canonical = Catalog.canonical(name);
    DeltaTable table = catalog.place(name);
    if (catalog.isLink(name)) {
      throw VarveException.usage(
          name + " is a link to a table elsewhere, which is read-only", "use another name");
    }
    Outcome outcome;
    try (Lease lease = request.has(RefreshOption.DRY_RUN) ? null : table.lease();
        Run run = runner.start()) {
      outcome = new HistoryRun(canonical, table, request, run).execute();
    }
    Refresh refresh =
        new Refresh(
            canonical,
            outcome.strategy(),
            outcome.reason(),
            runner.engineName(),
            outcome.applied().rowsAdded(),
            outcome.applied().rowsRemoved(),
            outcome.version(),
            Duration.ofNanos(System.nanoTime() - start));
    runner.listener().refreshed(refresh);
    return refresh;
  }

  public List<Refresh> refresh(List<String> names, Set<RefreshOption> options) {
    List<Refresh> done = new ArrayList<>();
    List<VarveException> failures = new ArrayList<>();
    for (String name : catalog.maintained(names)) {
      try {
        done.add(track(name, Request.refresh(options)));
      } catch (VarveException failure) {
        runner.listener().failed(name, failure);
        failures.add(failure);
      }
    }
    if (!failures.isEmpty()) {
      VarveException worst =
          Collections.max(failures, Comparator.comparing(failure -> failure.kind().exitCode()));
      throw new VarveException(
          worst.kind(),
          failures.stream().flatMap(failure -> failure.problems().stream()).toList(),
          worst);
    }
    return done;
  }
}
