package io.varve;

import io.varve.catalog.Catalog;
import io.varve.engine.EngineProvider;
import io.varve.engine.Internal;
import io.varve.engine.run.DeepStack;
import io.varve.engine.run.LazyEngine;
import io.varve.history.inspect.HistoryQueries;
import io.varve.history.state.StoredHistory;
import io.varve.plan.Expr;
import io.varve.refresh.Inspector;
import io.varve.refresh.Refresher;
import io.varve.refresh.Upkeep;
import io.varve.refresh.Watcher;
import io.varve.statement.Executor;
import io.varve.statement.ZSets;
import io.varve.storage.Storage;
import io.varve.zset.ZSet;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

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
  private final LazyEngine engine;
  private final Refresher refresher;
  private final Executor executor;

  private Lake(
      Location folder, Settings settings, LazyEngine engine, Function<Location, Storage> storages) {

    Catalog opened = new Catalog(folder, storages);
    catalog = settings.checksReaders() ? opened : opened.forDeployment();
    this.engine = engine;
    refresher = new Refresher(catalog, engine);
    executor = new Executor(catalog, engine, settings.catalog().orElse(folder.name()));
  }

  /** Opens a lake. The folder is made by the first write. */
  public static Lake open(Path folder) {
    return open(folder, Settings.defaults());
  }

  /** As {@link #open(Path)}, with another engine, memory limit or listener. */
  public static Lake open(Path folder, Settings settings) {
    return open(Location.of(folder), settings);
  }

  /** As {@link #open(Path, Settings)}, for a lake that need not be on a local disk. */
  public static Lake open(Location folder, Settings settings) {
    return new Lake(folder, settings, new LazyEngine(settings), Storage::of);
  }

  /**
   * For the entry points of engines' modules.
   *
   * @hidden
   */
  @Internal
  @SuppressWarnings("InvalidBlockTag") // Error Prone does not know that one of the JDK's.
  public static Lake open(
      Location folder, Settings settings, EngineProvider provider, Storage storage) {
    return new Lake(folder, settings, new LazyEngine(settings, provider), unused -> storage);
  }

  /** Creates a history from snapshot files, or adds the snapshots that are new, in one commit. */
  public Refresh track(Track track) {
    return DeepStack.call(() -> refresher.track(track.name(), track.request()));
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
    return DeepStack.call(() -> refresher.refresh(names, Set.copyOf(List.of(options))));
  }

  /** The history of this name, as it is now. It does not see later commits. */
  public History history(String name) {
    return DeepStack.call(
        () ->
            new History(
                engine,
                new HistoryQueries(
                    StoredHistory.of(Catalog.canonical(name), catalog.latest(name)),
                    Expr.of(true))));
  }

  /**
   * Runs Spark SQL statements, separated by semicolons, and stops at the first error. Each is a
   * commit of its own.
   *
   * @param each takes each statement's result. Its rows are closed when this returns.
   */
  public void sql(String statements, Consumer<Result> each) {
    DeepStack.run(
        () -> executor.run(statements, result -> DeepStack.onCaller(() -> each.accept(result))));
  }

  /**
   * As {@link #sql(String, Consumer)}, with a value for each {@code :name}. A value is null, or of
   * a class that {@link Type} names for a simple type, or a list of those.
   */
  public void sql(String statements, Map<String, ?> parameters, Consumer<Result> each) {
    sql(Sql.bind(statements, parameters), each);
  }

  /** Runs statements, and returns the rows of the last in memory; none, if it is not a query. */
  public List<Row> sql(String statements) {
    return sql(statements, Map.of());
  }

  /** As {@link #sql(String)}, with a value for each {@code :name}. */
  public List<Row> sql(String statements, Map<String, ?> parameters) {
    List<Row> last = new ArrayList<>();
    sql(
        statements,
        parameters,
        result -> {
          last.clear();
          if (result instanceof Result.Query query) {
            query.rows().forEach(last::add);
          }
        });
    return last;
  }

  /**
   * The Z-set that takes any Delta table from one version to another, in memory. Its rows have the
   * columns of the version {@code to}.
   */
  public ZSet<Row> changes(String table, long from, long to) {
    return ZSets.read(streamChanges(table, from, to));
  }

  /**
   * As {@link #changes}, of any size: each row once, with a last column {@code _weight}, which
   * gains underscores while one of the table's has its name.
   */
  public Rows streamChanges(String table, long from, long to) {
    return engine.query(ZSets.changes(catalog, table, from, to));
  }

  /**
   * Adds a Z-set to a table, in one commit, and returns the table's version. Its rows have a value
   * for each of the table's columns, in order. If the table lacks a row that the change removes,
   * nothing is written.
   */
  public long apply(String table, ZSet<Row> change) {
    return DeepStack.call(() -> executor.apply(table, change));
  }

  /**
   * Writes the rows of one Parquet file to a table, in one commit, with their names and types as
   * they are.
   */
  public void write(String table, Location parquet, WriteMode mode) {
    DeepStack.run(() -> executor.write(table, parquet, mode));
  }

  /**
   * Makes the lake match a folder of definitions. It checks them all before it changes anything.
   */
  public List<Deployment.Step> deploy(Deployment deployment) {
    return DeepStack.call(() -> executor.deploy(deployment));
  }

  /**
   * Refreshes whatever becomes stale, until this thread is interrupted.
   *
   * @param each hears of each look that refreshed something, or met a new problem
   */
  public void watch(Watch watch, Consumer<Watch.Pass> each) {
    try (LazyEngine own = engine.another()) {
      DeepStack.run(
          () ->
              new Watcher(catalog, own, watch)
                  .run(pass -> DeepStack.onCaller(() -> each.accept(pass))));
    }
  }

  /**
   * Deletes the expired files and log entries of every table that Varve writes, but none that a
   * view or a history of the lake has yet to read.
   *
   * @param retain how long to keep files that were replaced; by default as each table says
   */
  public List<Vacuumed> vacuum(Optional<Duration> retain, boolean dryRun) {
    return DeepStack.call(() -> new Upkeep(catalog).vacuum(retain, dryRun));
  }

  /** Every table, and whether it is stale. Writes nothing. */
  public List<Status> status() {
    return DeepStack.call(() -> new Inspector(catalog, engine).status());
  }

  /** How the next refresh of a view or history would go, and why. Writes nothing. */
  public Explanation explain(String name) {
    return DeepStack.call(() -> new Inspector(catalog, engine).explain(name));
  }

  /**
   * Parses statements without running any, and gives a row for each view or history that they
   * define: its {@code name}, and as {@code action} one of create, rebuild and keep.
   */
  public Rows preview(String statements) {
    return DeepStack.call(() -> executor.preview(statements));
  }

  /** Checks the named views and histories, or all, against their invariants and their sources. */
  public List<Verification> verify(String... names) {
    return DeepStack.call(() -> new Inspector(catalog, engine).verify(List.of(names)));
  }

  @Override
  public void close() {
    engine.close();
  }
}
