package io.varve.history;

import io.varve.Column;
import io.varve.Time;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.SortKey;
import io.varve.plan.Weighted;
import io.varve.plan.WindowCall;
import java.util.ArrayList;
import java.util.List;

/**
 * Maps transitions into versions: each lasts until the next of its key, {@code validto =
 * LEAD(validfrom)}.
 *
 * <p>A stored version is itself two points, its start and its end. To change a history, the stored
 * points at the times compared anew give way to the new transitions, for just the keys that have
 * either.
 */
final class Intervals {
  static final String TIME = "(time)";
  private static final String NEXT = "(next)";

  private final Shape shape;

  Intervals(Shape shape) {
    this.shape = shape;
  }

  /** The versions of a history that has only these transitions. */
  Plan of(Plan transitions) {
    return versions(hashed(transitions));
  }

  /**
   * The stored versions that may change.
   *
   * @param stored the versions that reach the first of the transitions' times
   * @param redone the times already loaded whose transitions are all among the given ones
   */
  Plan touched(Plan stored, Plan transitions, List<Time> redone) {
    List<Plan> keys = new ArrayList<>(List.of(transitions.select(shape.key())));
    if (!redone.isEmpty()) {
      keys.add(at(Plan.Join.Kind.SEMI, points(stored), redone).select(shape.key()));
    }
    return stored.joinMatching(Plan.Join.Kind.SEMI, Plan.union(keys), shape.key());
  }

  /**
   * The change to the touched versions. It is consolidated if no time is redone, because then each
   * of them gets closed.
   */
  Weighted change(Plan touched, Plan transitions, List<Time> redone) {
    Plan kept =
        redone.isEmpty() ? points(touched) : at(Plan.Join.Kind.ANTI, points(touched), redone);
    return Weighted.of(versions(Plan.union(List.of(kept, hashed(transitions)))))
        .minus(Weighted.of(touched));
  }

  private Plan at(Plan.Join.Kind kind, Plan points, List<Time> times) {
    List<List<Expr.Literal>> rows =
        times.stream().map(time -> List.of(shape.literal(time))).toList();
    return points.joinMatching(
        kind, new Plan.Values(List.of(new Column(TIME, shape.timeType())), rows), List.of(TIME));
  }

  private Plan hashed(Plan transitions) {
    Expr hashdiff = shape.hashdiff(transitions.scope());
    return point(transitions, transitions.ref(TIME), transitions.ref(Boundary.IS), hashdiff);
  }

  private Plan points(Plan versions) {
    Expr end = versions.ref(Shape.VALID_TO);
    Expr hashdiff = versions.ref(Shape.HASHDIFF);
    return Plan.union(
        List.of(
            point(versions, versions.ref(Shape.VALID_FROM), Expr.of(true), hashdiff),
            point(versions.filter(end.isNotNull()), end, Expr.of(false), hashdiff)));
  }

  private Plan point(Plan rows, Expr time, Expr opens, Expr hashdiff) {
    List<Named> outputs = new ArrayList<>(rows.scope().named(shape.dataNames()));
    outputs.addAll(List.of(time.as(TIME), opens.as(Boundary.IS), hashdiff.as(Shape.HASHDIFF)));
    return rows.project(outputs);
  }

  private Plan versions(Plan points) {
    // Where one version ends and the next starts, the end comes first.
    List<SortKey> order =
        List.of(SortKey.ascending(points.ref(TIME)), SortKey.ascending(points.ref(Boundary.IS)));
    Plan led = points.window(shape.key(), order, WindowCall.lead(NEXT, points.ref(TIME)));
    List<Named> outputs = new ArrayList<>(led.scope().named(shape.dataNames()));
    outputs.add(led.ref(TIME).as(Shape.VALID_FROM));
    outputs.add(led.ref(NEXT).as(Shape.VALID_TO));
    outputs.add(led.ref(NEXT).isNull().as(Shape.IS_ACTIVE));
    outputs.add(led.ref(Shape.HASHDIFF).as(Shape.HASHDIFF));
    return led.filter(led.ref(Boundary.IS)).project(outputs);
  }
}
