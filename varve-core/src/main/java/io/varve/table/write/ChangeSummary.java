package io.varve.table.write;

import io.varve.Row;
import io.varve.engine.Session;
import io.varve.plan.Aggregation;
import io.varve.plan.Aggregation.Kind;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.plan.ValueRange;
import io.varve.plan.Weighted;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The totals of a consolidated change, and where its removed rows lie.
 *
 * @param added rows, each counted as often as its weight says; likewise {@code removed}
 * @param heaviest the greatest positive weight, or 0
 * @param removedRanges for some columns, where the removed rows' values lie
 */
record ChangeSummary(
    long added, long removed, long heaviest, Map<String, ValueRange> removedRanges) {

  /** With the ranges of the named columns. */
  static ChangeSummary of(Session session, Weighted change, List<String> ranged) {
    Expr weight = change.weight();
    Expr positive = Expr.of(0).lessThan(weight);
    Expr negative = weight.lessThan(Expr.of(0));
    List<Aggregation> calls = new ArrayList<>();
    calls.add(Aggregation.of("(added)", Kind.SUM, weight).where(positive));
    calls.add(Aggregation.of("(removed)", Kind.SUM, weight).where(negative));
    calls.add(Aggregation.of("(heaviest)", Kind.MAX, weight).where(positive));
    int totals = calls.size();
    for (String name : ranged) {
      calls.addAll(ValueRange.measures(change.scope().ref(name), negative));
    }
    Row row = session.only(new Plan.Aggregate(change.plan(), List.of(), calls));
    List<ValueRange> found = ValueRange.read(row, totals);
    Map<String, ValueRange> ranges = new HashMap<>();
    for (int i = 0; i < ranged.size(); i++) {
      ranges.put(ranged.get(i), found.get(i));
    }
    return new ChangeSummary(
        number(row, 0), Math.negateExact(number(row, 1)), number(row, 2), ranges);
  }

  private static long number(Row row, int position) {
    return row.get(position) instanceof Long number ? number : 0;
  }

  ValueRange removedRange(String column) {
    return removedRanges.getOrDefault(column, ValueRange.UNKNOWN);
  }

  /** TRUE of every removed row, judged by these of its columns. */
  Expr mayBeRemoved(Scope row, List<String> names) {
    return Expr.all(
        names.stream().map(name -> removedRange(name).contains(row.ref(name))).toList());
  }
}
