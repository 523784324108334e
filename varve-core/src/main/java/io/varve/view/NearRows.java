package io.varve.view;

import static java.util.Objects.requireNonNull;

import io.varve.Row;
import io.varve.Rows;
import io.varve.plan.Types;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Cancels rows that agree in all but the last digits of their floating-point columns. */
final class NearRows {
  private static final double TOLERANCE = 1e-9;
  private static final double FLOAT_TOLERANCE = 1e-5;

  private NearRows() {}

  /**
   * The first row that near ones do not cancel, with the weight that is left.
   *
   * @param rows with their weights last, and sorted by their exact columns first
   */
  static Optional<Map.Entry<Row, Long>> firstUnmatched(Rows rows) {
    int width = rows.columns().size() - 1;
    Map<Row, Long> open = new LinkedHashMap<>();
    for (Row weighted : rows) {
      Row row =
          Row.of(rows.columns().subList(0, width), weighted.values().subList(0, width).toArray());
      if (open.keySet().stream()
          .findFirst()
          .filter(first -> !isNear(first, row, Double.POSITIVE_INFINITY))
          .isPresent()) {
        break;
      }
      Row partner =
          open.keySet().stream().filter(other -> isNear(other, row, 1)).findFirst().orElse(row);
      open.merge(
          partner, (Long) requireNonNull(weighted.get(width)), (a, b) -> a + b == 0 ? null : a + b);
    }
    return open.entrySet().stream().findFirst();
  }

  private static boolean isNear(Row a, Row b, double slack) {
    for (int i = 0; i < a.columns().size(); i++) {
      boolean floating = Types.isFloating(a.columns().get(i).type());
      if (Objects.equals(a.get(i), b.get(i)) || (floating && Double.isInfinite(slack))) {
        continue;
      }
      if (!(floating && a.get(i) instanceof Number x && b.get(i) instanceof Number y)) {
        return false;
      }
      double scale = Math.max(1, Math.min(Math.abs(x.doubleValue()), Math.abs(y.doubleValue())));
      if (!(Math.abs(x.doubleValue() - y.doubleValue())
          <= scale * (x instanceof Float ? FLOAT_TOLERANCE : TOLERANCE))) {
        return false;
      }
    }
    return true;
  }
}
