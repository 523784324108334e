package io.varve.table;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.Row;
import io.varve.Type;
import io.varve.engine.Session;
import io.varve.plan.Aggregation;
import io.varve.plan.Aggregation.Kind;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.plan.Types;
import io.varve.plan.Weighted;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The totals of a consolidated change, and where its removed rows lie.
 *
 * @param hotAdded rows, each counted as often as its weight says; likewise the next two
 * @param heaviest the greatest positive weight, or 0
 * @param removedRanges for each column, where the removed rows' values lie
 */
record ChangeSummary(
    long hotAdded, long coldAdded, long removed, long heaviest, Map<String, Range> removedRanges) {

  /** The least and the greatest value are null if there is none, or none is worth knowing. */
  record Range(boolean hasNull, boolean hasValue, @Nullable Object min, @Nullable Object max) {
    /** TRUE of every value in the range. */
    Expr contains(Expr.Ref value) {
      if (!hasValue) {
        return value.isNull();
      }
      Expr within =
          min == null || max == null
              ? value.isNotNull()
              : new Expr.Literal(min, value.type())
                  .atMost(value)
                  .and(value.atMost(new Expr.Literal(max, value.type())));
      return hasNull ? within.or(value.isNull()) : within;
    }
  }

  static ChangeSummary of(Session session, Weighted change, Layout layout) {
    Expr weight = change.weight();
    Expr positive = Expr.of(0).lessThan(weight);
    Expr negative = weight.lessThan(Expr.of(0));
    Expr cold = layout.isCold(change.scope());
    List<Aggregation> calls = new ArrayList<>();
    calls.add(Aggregation.of("(hot)", Kind.SUM, weight).where(positive.and(cold.not())));
    calls.add(Aggregation.of("(cold)", Kind.SUM, weight).where(positive.and(cold)));
    calls.add(Aggregation.of("(heaviest)", Kind.MAX, weight).where(positive));
    Row added = session.only(new Plan.Aggregate(change.plan(), List.of(), calls));

    Row removed = session.only(ranges(change.filter(negative)));
    Map<String, Range> ranges = new HashMap<>();
    for (int i = 0; i < change.columns().size(); i++) {
      Column column = change.columns().get(i);
      long values = number(removed, "(values " + i + ")");
      boolean bounded = isBounded(column.type());
      ranges.put(
          column.name(),
          new Range(
              values < number(removed, "(rows)"),
              values > 0,
              bounded ? removed.get("(min " + i + ")") : null,
              bounded ? removed.get("(max " + i + ")") : null));
    }
    return new ChangeSummary(
        number(added, "(hot)"),
        number(added, "(cold)"),
        Math.negateExact(number(removed, "(weight)")),
        number(added, "(heaviest)"),
        ranges);
  }

  private static Plan ranges(Weighted removed) {
    List<Aggregation> calls = new ArrayList<>();
    calls.add(Aggregation.count("(rows)"));
    calls.add(Aggregation.of("(weight)", Kind.SUM, removed.weight()));
    for (int i = 0; i < removed.columns().size(); i++) {
      Expr value = removed.scope().ref(i);
      calls.add(Aggregation.count("(values " + i + ")", value));
      if (isBounded(value.type())) {
        calls.add(Aggregation.of("(min " + i + ")", Kind.MIN, value));
        calls.add(Aggregation.of("(max " + i + ")", Kind.MAX, value));
      }
    }
    return new Plan.Aggregate(removed.plan(), List.of(), calls);
  }

  /** Files have no bounds for the others, or none that hold NaN. */
  private static boolean isBounded(Type type) {
    return !Types.isNested(type) && !Types.isFloating(type) && !type.equals(Type.BINARY);
  }

  private static long number(Row row, String name) {
    return row.get(name) instanceof Long number ? number : 0;
  }

  long added() {
    return hotAdded + coldAdded;
  }

  Range removedRange(String column) {
    return requireNonNull(removedRanges.get(column));
  }

  /** TRUE of every removed row, judged by the columns of this scope. */
  Expr mayBeRemoved(Scope row) {
    return Expr.all(row.names().stream().map(n -> removedRange(n).contains(row.ref(n))).toList());
  }
}
