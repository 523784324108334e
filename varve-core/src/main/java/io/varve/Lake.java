package io.varve;

import io.varve.engine.Runner;
import io.varve.plan.Expr;
import io.varve.refresh.Catalog;
import io.varve.refresh.Inspector;
import io.varve.refresh.Refresher;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/**
 * A folder of Delta tables, views and histories.
 *
 * <pre>{@code
 * try (Lake lake = Lake.open(Path.of("lake"))) {
 *   lake.track(Track.of("loans").from(Path.of("extracts")).key("loan_id"));
 *   List<Row> march = lake.history("loans").asOf(Time.parse("2026-03-31")).toList();
 * }
 * }</pre>
 *
 * <p>Every failure is a {@link VarveException}. A lake may be shared between threads, and other
 * processes may use the same folder. The engine starts when it is first needed.
 */
public final class Lake implements AutoCloseable {
  private final Catalog catalog;
  private final Runner runner;
  private final Refresher refresher;

  private Lake(Path folder, Settings settings) {
    catalog = new Catalog(folder);
    runner = new Runner(settings);
    refresher = new Refresher(catalog, runner);
  }

  /** Opens a lake. The folder is made by the first write. */
  public static Lake open(Path folder) {
    return open(folder, Settings.defaults());
  }

  public static Lake open(Path folder, Settings settings) {
    return new Lake(folder, settings);
  }

  /** Creates a history from snapshot files, or adds the snapshots that are new, in one commit. */
  public Refresh track(Track track) {
    return refresher.track(track.name(), track.request());
  }

  /** Brings every view and history up to date. */
  public List<Refresh> refresh(RefreshOption... options) {
    return refresh(List.of(), options);
  }

  /**
   * Brings the named views and histories up to date; all, if none is named. One that fails does not
   * stop the others: the exception comes last, with the problems of all.
   */
  public List<Refresh> refresh(List<String> names, RefreshOption... options) {
    return refresher.refresh(names, Set.copyOf(List.of(options)));
  }

  public History history(String name) {
    return new History(runner, catalog.history(name), Expr.of(true));
  }

  /** Every table, and whether it is stale. Writes nothing. */
  public List<Status> status() {
    return new Inspector(catalog, runner).status();
  }

  /** Checks the named views and histories, or all, against their invariants and their sources. */
  public List<Verification> verify(String... names) {
    return new Inspector(catalog, runner).verify(List.of(names));
  }

  @Override
  public void close() {
    runner.close();
  }
}
