package io.varve.history.algebra;

import io.varve.history.definition.HistorySchema;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.SortKey;
import io.varve.plan.WindowCall;
import java.util.List;
import java.util.stream.Stream;

/** {@code C = { x ∈ W | pred(x) does not exist or state(x) ≠ state(pred(x)) }}, by LAG. */
public final class Squash {
  private static final String KEPT = "(kept)";
  private static final String BEFORE = "(before)";

  private Squash() {}

  /**
   * The points at which a key's state changes. A key starts out deleted.
   *
   * @param boundary for each key, the stored row that began before the first event, if one did
   * @param events one for each key and time, in the columns of {@link ObservationColumns#logged}
   */
  public static Plan points(Plan boundary, Plan events, HistorySchema schema) {
    VersionIntervals intervals = new VersionIntervals(schema);
    Plan observed =
        events.extend(ObservationColumns.Kind.SEEN.of(events.scope()).as(VersionIntervals.OPENS));
    Plan stored = intervals.starts(boundary);
    List<String> point = stored.scope().names();
    Plan hashed =
        observed.extend(
            schema.hashdiff(observed.scope()).as(VersionIntervals.HASH),
            observed.ref(ObservationColumns.ADOPTED).isNotNull().as(KEPT));
    Plan all =
        Plan.union(
            List.of(
                stored.extend(Expr.of(true).as(KEPT)),
                hashed.select(Stream.concat(point.stream(), Stream.of(KEPT)).toList())));
    Expr deleted = Expr.of("");
    Expr state =
        new Expr.If(all.ref(VersionIntervals.OPENS), all.ref(VersionIntervals.HASH), deleted);
    Plan lagged =
        all.window(
            schema.key(),
            List.of(SortKey.ascending(all.ref(ObservationColumns.TIME))),
            WindowCall.lag(BEFORE, state));
    return lagged
        .filter(lagged.ref(KEPT).or(lagged.ref(BEFORE).orElse(deleted).equalTo(state).not()))
        .select(point);
  }

  /** The whole history of some events. */
  public static Plan versions(Plan events, HistorySchema schema) {
    return new VersionIntervals(schema)
        .versions(points(Plan.empty(schema.columns()), events, schema));
  }

  /** Adopted versions as the events that would give them. */
  public static Plan events(Plan versions, HistorySchema schema) {
    Plan points = new VersionIntervals(schema).points(versions);
    Plan starts = points.filter(points.ref(VersionIntervals.OPENS));
    List<String> place = schema.keyAnd(ObservationColumns.TIME);
    Plan gaps =
        points
            .filter(points.ref(VersionIntervals.OPENS).not())
            .select(place)
            .joinMatching(Plan.Join.Kind.ANTI, starts, place);
    Named adopted = Expr.of(true).as(ObservationColumns.ADOPTED);
    return Plan.union(
        List.of(
            starts
                .extend(ObservationColumns.Kind.SEEN.literal().as(ObservationColumns.KIND), adopted)
                .conformTo(ObservationColumns.logged(schema)),
            gaps.extend(
                    ObservationColumns.Kind.DELETED.literal().as(ObservationColumns.KIND), adopted)
                .conformTo(ObservationColumns.logged(schema))));
  }
}
