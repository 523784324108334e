package io.varve.history;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.Type;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.plan.SortKey;
import io.varve.plan.Weighted;
import io.varve.plan.WindowCall;
import java.util.ArrayList;
import java.util.List;

/**
 * Maps transitions into versions: each lasts until the next of its key, {@code validto =
 * LEAD(validfrom)}.
 *
 * <p>A stored version is two points, its start and its end. To change a history, the stored points
 * at the times that were compared again are replaced by the new transitions, for just the keys that
 * have either.
 */
final class Intervals {
  /** Whether a point opens a version, rather than deletes its key. */
  static final String OPENS = "(opens)";

  /** The surrogate key that a point's version has already, if any. */
  static final String ID = "(id)";

  static final String HASH = "(hash)";
  static final String NEXT = "(next)";

  private final Shape shape;
  private final Output output;

  Intervals(Shape shape) {
    this.shape = shape;
    this.output = shape.output();
  }

  /** The columns of a transition. A point has these and its {@link #HASH}. */
  static List<Column> transition(Shape shape) {
    List<Column> columns = new ArrayList<>(shape.data());
    columns.add(new Column(Observed.TIME, shape.timeType()));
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
  Plan touched(Plan stored, Plan transitions, Plan redone) {
    Plan keys =
        Plan.union(
            List.of(
                transitions.select(shape.key()),
                at(Plan.Join.Kind.SEMI, points(stored), redone).select(shape.key())));
    return stored.joinMatching(Plan.Join.Kind.SEMI, keys, shape.key());
  }

  /**
   * The change to the touched rows. It is consolidated if no time is redone, because then each of
   * them gets closed.
   */
  Weighted change(Plan touched, Plan transitions, Plan redone) {
    Plan kept = at(Plan.Join.Kind.ANTI, points(touched), redone);
    return Weighted.of(versions(Plan.union(List.of(kept, hashed(transitions)))))
        .minus(Weighted.of(touched));
  }

  private static Plan at(Plan.Join.Kind kind, Plan points, Plan times) {
    return points.joinMatching(kind, times, List.of(Observed.TIME));
  }

  /** Turns transitions into points by adding their hashes. */
  Plan hashed(Plan transitions) {
    Plan rows = transitions.conformTo(transition(shape));
    return rows.extend(shape.hashdiff(rows.scope()).as(HASH));
  }

  /** Turns stored rows into points. With delete markers, every end is another row's start. */
  Plan points(Plan stored) {
    if (output.markers()) {
      return starts(stored);
    }
    Plan closed = stored.filter(stored.ref(output.active()).not());
    return Plan.union(List.of(starts(stored), point(closed, output.to(), Expr.of(false))));
  }

  Plan starts(Plan stored) {
    return point(stored, output.from(), output.isVersion(stored.scope()));
  }

  private Plan point(Plan stored, String time, Expr opens) {
    List<Named> outputs = new ArrayList<>(stored.scope().named(shape.dataNames()));
    outputs.add(stored.ref(time).as(Observed.TIME));
    outputs.add(opens.as(OPENS));
    boolean hasId = output.id() != null && time.equals(output.from());
    outputs.add(
        (hasId ? stored.ref(requireNonNull(output.id())) : Expr.nullOf(Type.STRING)).as(ID));
    outputs.add(stored.ref(output.hash()).as(HASH));
    return stored.project(outputs);
  }

  /** The rows of a history that has just these points. */
  Plan versions(Plan points) {
    // Where one version ends and the next starts, the end comes first.
    List<SortKey> order =
        List.of(SortKey.ascending(points.ref(Observed.TIME)), SortKey.ascending(points.ref(OPENS)));
    Plan led = points.window(shape.key(), order, WindowCall.lead(NEXT, points.ref(Observed.TIME)));
    Expr opens = led.ref(OPENS);
    Expr lasts = led.ref(NEXT).matches(led.ref(Observed.TIME)).not();
    return stored(led.filter(output.markers() ? opens.or(lasts) : opens), led.ref(NEXT));
  }

  /**
   * The columns of a version that is being closed: its transition, and its end as {@link #NEXT}.
   */
  static List<Column> closing(Shape shape) {
    List<Column> columns = transition(shape);
    columns.add(new Column(NEXT, shape.timeType()));
    return columns;
  }

  /**
   * The rows that one later snapshot writes: the versions that it opens, and those that it closes.
   */
  Plan appended(Plan opening, Plan closing) {
    Plan closed = closing.extend(shape.hashdiff(closing.scope()).as(HASH));
    return Plan.union(
        List.of(
            stored(hashed(opening), Expr.nullOf(shape.timeType())),
            stored(closed, closed.ref(NEXT))));
  }

  private Plan stored(Plan points, Expr next) {
    Scope point = points.scope();
    Expr opens = point.ref(OPENS);
    Expr from = point.ref(Observed.TIME);
    List<Named> outputs = new ArrayList<>();
    for (Column column : shape.data()) {
      Expr value = point.ref(column.name());
      boolean kept = !output.markers() || shape.key().contains(column.name());
      outputs.add(
          (kept ? value : new Expr.If(opens, value, Expr.nullOf(column.type()))).as(column.name()));
    }
    outputs.add(from.as(output.from()));
    outputs.add(
        (output.openEnd() == null ? next : next.orElse(shape.literal(output.openEnd())))
            .as(output.to()));
    outputs.add(next.isNull().as(output.active()));
    Expr hash = point.ref(HASH);
    outputs.add(
        (output.markers() ? new Expr.If(opens, hash, Shape.hash(List.of())) : hash)
            .as(output.hash()));
    if (output.id() != null) {
      outputs.add(point.ref(ID).orElse(shape.id(point, from)).as(output.id()));
    }
    if (output.markers()) {
      outputs.add(opens.not().as(Output.DELETED));
    }
    return points.project(outputs);
  }
}
