package io.varve.history.algebra;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.Type;
import io.varve.history.definition.HistorySchema;
import io.varve.history.definition.SystemColumns;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.plan.SortKey;
import io.varve.plan.Weighted;
import io.varve.plan.WindowCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Maps transitions into versions: each lasts until the next of its key, {@code validto =
 * LEAD(validfrom)}.
 *
 * <p>A stored version is two points, its start and its end. To change a history, the stored points
 * at the times that were compared again are replaced by the new transitions, for just the keys that
 * have either.
 */
public final class VersionIntervals {
  /** Whether a point opens a version, rather than deletes its key. */
  public static final String OPENS = "(opens)";

  /** The surrogate key that a point's version has already, if any. */
  public static final String ID = "(id)";

  static final String HASH = "(hash)";
  static final String NEXT = "(next)";

  private final HistorySchema schema;
  private final SystemColumns systemColumns;

  public VersionIntervals(HistorySchema schema) {
    this.schema = schema;
    this.systemColumns = schema.systemColumns();
  }

  /** The columns of a transition. A point has these and its {@link #HASH}. */
  public static List<Column> transition(HistorySchema schema) {
    List<Column> columns = new ArrayList<>(schema.data());
    columns.add(new Column(ObservationColumns.TIME, schema.timeType()));
    columns.add(new Column(OPENS, Type.BOOLEAN));
    columns.add(new Column(ID, Type.STRING));
    return columns;
  }

  /**
   * The stored rows that may change.
   *
   * @param stored those that reach the first of the transitions' times
   * @param redone the times already loaded whose transitions are all among the given ones
   */
  public Plan touched(Plan stored, Plan transitions, Plan redone) {
    Plan keys =
        Plan.union(
            List.of(
                transitions.select(schema.key()),
                at(Plan.Join.Kind.SEMI, points(stored), redone).select(schema.key())));
    return stored.joinMatching(Plan.Join.Kind.SEMI, keys, schema.key());
  }

  /**
   * The change to the touched rows. It is consolidated if no time is redone, because then each of
   * them gets closed.
   */
  public Weighted change(Plan touched, Plan transitions, Plan redone) {
    Plan kept = at(Plan.Join.Kind.ANTI, points(touched), redone);
    return Weighted.of(versions(Plan.union(List.of(kept, hashed(transitions)))))
        .minus(Weighted.of(touched));
  }

  private static Plan at(Plan.Join.Kind kind, Plan points, Plan times) {
    return points.joinMatching(kind, times, List.of(ObservationColumns.TIME));
  }

  /** Turns transitions into points by adding their hashes. */
  public Plan hashed(Plan transitions) {
    Plan rows = transitions.conformTo(transition(schema));
    return rows.extend(schema.hashdiff(rows.scope()).as(HASH));
  }

  /** Turns stored rows into points. With delete markers, every end is another row's start. */
  public Plan points(Plan stored) {
    if (systemColumns.markers()) {
      return starts(stored);
    }
    Plan closed = stored.filter(stored.ref(systemColumns.active()).not());
    return Plan.union(List.of(starts(stored), point(closed, systemColumns.to(), Expr.of(false))));
  }

  Plan starts(Plan stored) {
    return point(stored, systemColumns.from(), systemColumns.isVersion(stored.scope()));
  }

  private Plan point(Plan stored, String time, Expr opens) {
    List<Named> outputs = new ArrayList<>(stored.scope().named(schema.dataNames()));
    outputs.add(stored.ref(time).as(ObservationColumns.TIME));
    outputs.add(opens.as(OPENS));
    boolean hasId = systemColumns.id() != null && time.equals(systemColumns.from());
    outputs.add(
        (hasId ? stored.ref(requireNonNull(systemColumns.id())) : Expr.nullOf(Type.STRING)).as(ID));
    outputs.add(stored.ref(systemColumns.hash()).as(HASH));
    return stored.project(outputs);
  }

  /** The rows of a history that has just these points. */
  public Plan versions(Plan points) {
    // Where one version ends and the next starts, the end comes first.
    List<SortKey> order =
        List.of(
            SortKey.ascending(points.ref(ObservationColumns.TIME)),
            SortKey.ascending(points.ref(OPENS)));
    Plan led =
        points.window(
            schema.key(), order, WindowCall.lead(NEXT, points.ref(ObservationColumns.TIME)));
    Expr opens = led.ref(OPENS);
    Expr lasts = led.ref(NEXT).matches(led.ref(ObservationColumns.TIME)).not();
    return stored(led.filter(systemColumns.markers() ? opens.or(lasts) : opens), led.ref(NEXT));
  }

  /**
   * The columns of a version that is being closed: its transition, and its end as {@link #NEXT}.
   */
  public static List<Column> closing(HistorySchema schema) {
    List<Column> columns = transition(schema);
    columns.add(new Column(NEXT, schema.timeType()));
    return columns;
  }

  /**
   * The rows that one later snapshot writes: the versions that it opens, and those that it closes.
   */
  public Plan appended(Plan opening, Plan closing) {
    Plan closed = closing.extend(schema.hashdiff(closing.scope()).as(HASH));
    return Plan.union(
        List.of(
            stored(hashed(opening), Expr.nullOf(schema.timeType())),
            stored(closed, closed.ref(NEXT))));
  }

  private Plan stored(Plan points, Expr next) {
    Scope point = points.scope();
    Expr opens = point.ref(OPENS);
    Expr from = point.ref(ObservationColumns.TIME);
    List<Named> outputs = new ArrayList<>();
    for (Column column : schema.data()) {
      Expr value = point.ref(column.name());
      boolean kept = !systemColumns.markers() || schema.key().contains(column.name());
      outputs.add(
          (kept ? value : new Expr.If(opens, value, Expr.nullOf(column.type()))).as(column.name()));
    }
    outputs.add(from.as(systemColumns.from()));
    outputs.add(
        (systemColumns.openEnd() == null
                ? next
                : next.orElse(schema.literal(systemColumns.openEnd())))
            .as(systemColumns.to()));
    outputs.add(next.isNull().as(systemColumns.active()));
    Expr hash = point.ref(HASH);
    outputs.add(
        (systemColumns.markers() ? new Expr.If(opens, hash, HistorySchema.hash(List.of())) : hash)
            .as(systemColumns.hash()));
    if (systemColumns.id() != null) {
      outputs.add(point.ref(ID).orElse(schema.id(point, from)).as(systemColumns.id()));
    }
    if (systemColumns.markers()) {
      outputs.add(opens.not().as(SystemColumns.DELETED));
    }
    return points.project(outputs);
  }

  /** The closed versions among some rows, as they were stored while they were open. */
  Plan beforeClosing(Plan rows) {
    Expr end =
        systemColumns.openEnd() == null
            ? Expr.nullOf(schema.timeType())
            : schema.literal(systemColumns.openEnd());
    Map<String, Expr> open = Map.of(systemColumns.to(), end, systemColumns.active(), Expr.of(true));
    return rows.filter(rows.ref(systemColumns.active()).not())
        .project(
            rows.scope().named().stream()
                .map(column -> open.getOrDefault(column.name(), column.value()).as(column.name()))
                .toList());
  }
}
