package io.varve.history.inspect;

import io.varve.history.algebra.ObservationColumns;
import io.varve.history.algebra.VersionIntervals;
import io.varve.history.definition.HistorySchema;
import io.varve.history.definition.SystemColumns;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.SortKey;
import io.varve.plan.WindowCall;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;

/** The plans that sum a history up: how its keys came, changed and went, and which changed most. */
record Turnover(HistorySchema schema, Plan versions) {
  private static final String STARTS = "(starts)";
  private static final String ENDS = "(ends)";
  private static final String COUNT = "(count)";

  /** A key changes where one of its versions ends and the next starts. */
  Plan byTime() {
    SystemColumns systemColumns = schema.systemColumns();
    Plan closed = versions.filter(versions.ref(systemColumns.active()).not());
    Plan points =
        Plan.union(
            List.of(
                points(versions, systemColumns.from(), true),
                points(closed, systemColumns.to(), false)));
    Expr opens = points.ref(VersionIntervals.OPENS);
    Plan keys =
        points.groupBy(
            schema.keyAnd(ObservationColumns.TIME),
            Aggregation.count(STARTS).where(opens),
            Aggregation.count(ENDS).where(opens.not()));
    Expr starts = Expr.of(0).lessThan(keys.ref(STARTS));
    Expr ends = Expr.of(0).lessThan(keys.ref(ENDS));
    return new Plan.Aggregate(
            keys,
            List.of(keys.ref(ObservationColumns.TIME).as("as_of")),
            List.of(
                Aggregation.count("added").where(ends.not()),
                Aggregation.count("changed").where(starts.and(ends)),
                Aggregation.count("deleted").where(starts.not())))
        .sortBy(List.of("as_of"));
  }

  private Plan points(Plan rows, String time, boolean opens) {
    List<Named> outputs = new ArrayList<>(rows.scope().named(schema.key()));
    outputs.add(rows.ref(time).as(ObservationColumns.TIME));
    outputs.add(Expr.of(opens).as(VersionIntervals.OPENS));
    return rows.project(outputs);
  }

  /** The data columns and the interval, whose end is NULL while it is open. */
  Plan mostChanged(int keys, int latest) {
    SystemColumns systemColumns = schema.systemColumns();
    Plan counted = versions.groupBy(schema.key(), Aggregation.count(COUNT));
    List<SortKey> order = new ArrayList<>(List.of(SortKey.descending(counted.ref(COUNT))));
    counted.scope().refs(schema.key()).forEach(key -> order.add(SortKey.ascending(key)));
    Plan chosen = new Plan.Sort(counted, order, 0, OptionalLong.of(keys));
    // A shared plan would be computed whole, where the count needs only the key.
    Plan theirs =
        Plans.rewrite(versions, UnaryOperator.identity())
            .joinMatching(Plan.Join.Kind.SEMI, chosen, schema.key());
    Plan numbered =
        theirs.window(
            schema.key(),
            List.of(SortKey.descending(theirs.ref(systemColumns.from()))),
            WindowCall.rowNumber(COUNT));
    List<Named> outputs =
        new ArrayList<>(numbered.scope().named(schema.dataAnd(systemColumns.from())));
    outputs.add(
        new Expr.If(
                numbered.ref(systemColumns.active()),
                Expr.nullOf(schema.timeType()),
                numbered.ref(systemColumns.to()))
            .as(systemColumns.to()));
    return numbered
        .filter(numbered.ref(COUNT).atMost(Expr.of(latest)))
        .sortBy(schema.keyAnd(systemColumns.from()))
        .project(outputs);
  }
}
