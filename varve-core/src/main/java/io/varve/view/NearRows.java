package io.varve.view;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.Row;
import io.varve.Rows;
import io.varve.Type;
import io.varve.engine.Session;
import io.varve.function.Functions;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import io.varve.plan.SortKey;
import io.varve.plan.Types;
import io.varve.plan.Weighted;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/**
 * Compares two bags, and cancels rows that agree in all but the rounding of floating-point columns.
 */
final class NearRows {
  private static final double TOLERANCE = 1e-9;
  private static final double FLOAT_TOLERANCE = 1e-5;

  /** A row that one side has more often than the other. */
  record Unmatched(Row row, boolean isExtra) {}

  private final List<Column> columns;
  private final boolean bounded;

  private NearRows(List<Column> columns, boolean bounded) {
    this.columns = columns;
    this.bounded = bounded;
  }

  /**
   * The first row that near ones do not cancel.
   *
   * @param expected has the actual columns. After them it may have a DOUBLE for each: how far that
   *     value may be off, besides its last digits
   */
  static Optional<Unmatched> firstUnmatched(Plan actual, Plan expected, Session session) {
    int bounds = Positions.width(expected) - Positions.width(actual);
    Plan padded =
        actual.project(
            Positions.concat(
                actual.scope().named(),
                Positions.unnamed(Collections.nCopies(bounds, RoundingErrors.NONE))));
    Plan.Materialized difference =
        session.materialize(Weighted.of(padded).minus(Weighted.of(expected)).consolidate().plan());
    // Rows that differ only by rounding come next to each other: exact columns first.
    List<SortKey> order =
        Positions.refs(actual).stream()
            .sorted(Comparator.comparing((Expr column) -> Types.isFloating(column.type())))
            .map(
                column ->
                    SortKey.ascending(Types.isFloating(column.type()) ? column : column.identity()))
            .toList();
    try (Rows rows = session.query(new Plan.Sort(difference, order, 0, OptionalLong.empty()))) {
      return new NearRows(actual.columns(), bounds > 0).firstUnmatched(rows);
    } finally {
      session.release(difference);
    }
  }

  private Optional<Unmatched> firstUnmatched(Rows weighted) {
    int weight = weighted.columns().size() - 1;
    Map<Row, Long> open = new LinkedHashMap<>();
    for (Row row : weighted) {
      if (!open.isEmpty() && !agreeExactly(open.keySet().iterator().next(), row)) {
        break;
      }
      long left = (Long) requireNonNull(row.get(weight));
      for (Iterator<Map.Entry<Row, Long>> others = open.entrySet().iterator();
          left != 0 && others.hasNext(); ) {
        Map.Entry<Row, Long> other = others.next();
        if (Long.signum(other.getValue()) != Long.signum(left) && areNear(other.getKey(), row)) {
          long sum = other.getValue() + left;
          if (Long.signum(sum) == Long.signum(other.getValue())) {
            other.setValue(sum);
            left = 0;
          } else {
            others.remove();
            left = sum;
          }
        }
      }
      if (left != 0) {
        open.merge(row, left, Long::sum);
      }
    }
    return open.entrySet().stream()
        .findFirst()
        .map(
            first ->
                new Unmatched(
                    Row.of(columns, first.getKey().values().subList(0, columns.size()).toArray()),
                    first.getValue() > 0));
  }

  /** How far a DOUBLE may always be off. */
  static Expr lastDigits(Expr value) {
    return Functions.call(
        "*",
        List.of(Functions.call("abs", List.of(value)), new Expr.Literal(TOLERANCE, Type.DOUBLE)));
  }

  private boolean agreeExactly(Row a, Row b) {
    return IntStream.range(0, columns.size())
        .allMatch(
            i -> Types.isFloating(columns.get(i).type()) || Objects.equals(a.get(i), b.get(i)));
  }

  private boolean areNear(Row a, Row b) {
    return IntStream.range(0, columns.size()).allMatch(i -> areNear(a, b, i));
  }

  private boolean areNear(Row a, Row b, int column) {
    if (Objects.equals(a.get(column), b.get(column))) {
      return true;
    } else if (Types.isFloating(columns.get(column).type())
        && a.get(column) instanceof Number x
        && b.get(column) instanceof Number y) {
      double scale = Math.max(1, Math.min(Math.abs(x.doubleValue()), Math.abs(y.doubleValue())));
      double lastDigits = scale * (x instanceof Float ? FLOAT_TOLERANCE : TOLERANCE);
      double apart = Math.abs(x.doubleValue() - y.doubleValue());
      return Double.isFinite(apart) && apart <= lastDigits + bound(a, column) + bound(b, column);
    }
    return false;
  }

  private double bound(Row row, int column) {
    return bounded ? (Double) requireNonNull(row.get(columns.size() + column)) : 0;
  }
}
