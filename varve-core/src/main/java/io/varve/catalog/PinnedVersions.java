package io.varve.catalog;

import static java.util.Objects.requireNonNull;

import io.varve.VarveException;
import io.varve.function.Constants;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.program.BoundTables;
import io.varve.sql.resolve.HistoryShape;
import io.varve.sql.resolve.Tables;
import io.varve.sql.syntax.PlainView;
import io.varve.table.TableKind;
import io.varve.table.TableVersion;
import io.varve.table.change.Timeline;
import java.time.Instant;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** The one version of each table that a run reads, fixed when the run first looks at it. */
public final class PinnedVersions implements Tables, BoundTables {
  private final Catalog catalog;
  private final Map<String, TableVersion> latest = new HashMap<>();
  private final Map<List<Object>, TableVersion> older = new HashMap<>();

  private final Map<String, Optional<PlainView>> views = new HashMap<>();

  public PinnedVersions(Catalog catalog) {
    this.catalog = catalog.forOneRun();
  }

  /** The catalog as this run sees it. */
  public Catalog catalog() {
    return catalog;
  }

  public TableVersion get(String name) {
    return latest.computeIfAbsent(name, catalog::latest);
  }

  /** Empty if there is no such table, or it cannot be opened. */
  public Optional<TableVersion> readable(String name) {
    try {
      return latest.containsKey(name) || catalog.has(name)
          ? Optional.of(get(name))
          : Optional.empty();
    } catch (VarveException unreadable) {
      return Optional.empty();
    }
  }

  /** Fixes a version that the run itself made or found. */
  public void pin(String name, TableVersion version) {
    latest.put(name, version);
  }

  public TableVersion get(String name, OptionalLong version) {
    if (version.isEmpty() || version.getAsLong() == get(name).version()) {
      return get(name);
    }
    return older.computeIfAbsent(
        List.of(name, version), unused -> get(name).table().at(version.getAsLong()));
  }

  /** Pins at which some tables have earlier versions. */
  public PinnedVersions at(Map<String, Long> versions) {
    PinnedVersions earlier = new PinnedVersions(catalog);
    versions.forEach((name, version) -> earlier.pin(name, get(name, OptionalLong.of(version))));
    return earlier;
  }

  @Override
  public Optional<Plan.Source> find(String name, OptionalLong version) {
    if (!catalog.has(name)) {
      return Optional.empty();
    }
    String canonical = Catalog.canonical(name);
    return Optional.of(new Plan.Source(canonical, version, get(canonical, version).columns()));
  }

  @Override
  public OptionalInt charWidth(Plan.Source table, int column) {
    return get(table.name(), table.version()).charWidth(table.columns().get(column).name());
  }

  /**
   * A stored query was checked for the lake's name when it was defined, so a copy under another
   * name reads it too.
   */
  @Override
  public String resolve(String written) {
    return catalog.local(written);
  }

  @Override
  public Optional<View> view(String name) {
    return views
        .computeIfAbsent(name.toLowerCase(Locale.ROOT), new PlainViews(catalog)::find)
        .map(found -> new View(found, this));
  }

  @Override
  public long versionAt(String name, Expr time) {
    if (Constants.fold(time) instanceof Expr.Literal literal
        && literal.value() instanceof Instant instant) {
      return Timeline.versionAt(get(Catalog.canonical(name)), instant);
    }
    throw VarveException.usage(
        "in a stored query, TIMESTAMP AS OF takes a fixed time",
        "write it as '2026-01-31 09:00:00'");
  }

  @Override
  public Optional<HistoryShape> history(String name) {
    return readable(name.toLowerCase(Locale.ROOT))
        .filter(table -> TableKind.of(table) == TableKind.HISTORY)
        .map(HistoryShapes::of);
  }

  @Override
  public List<String> unreadableColumns(Plan.Source table) {
    return get(table.name(), table.version()).metadata().schema().unreadable();
  }

  @Override
  public List<String> names() {
    return catalog.names();
  }

  /**
   * The plan with a scan for each table. A filter right on a table decides which files are read.
   */
  @Override
  public Plan bind(Plan plan) {
    return bind(plan, new IdentityHashMap<>());
  }

  private Plan bind(Plan plan, IdentityHashMap<Plan, Plan> bound) {
    if (plan instanceof Plan.Source source) {
      return scan(source, Expr.of(true));
    } else if (plan instanceof Plan.Filter filter && filter.input() instanceof Plan.Source source) {
      return scan(source, filter.condition());
    } else if (!bound.containsKey(plan)) {
      bound.put(plan, Plans.mapInputs(plan, input -> bind(input, bound)));
    }
    return requireNonNull(bound.get(plan));
  }

  /** A source may list only some of its table's columns. */
  private Plan scan(Plan.Source source, Expr filter) {
    TableVersion table = get(source.name(), source.version());
    return table.columns().equals(source.columns())
        ? table.scan(filter)
        : table.scan(source.scope().names(), filter).conformTo(source.columns());
  }

  @Override
  public long bytes(Plan.Source table) {
    return get(table.name(), table.version()).size().bytes();
  }
}
