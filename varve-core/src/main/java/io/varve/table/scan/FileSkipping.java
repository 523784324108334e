package io.varve.table.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.plan.Expr;
import io.varve.plan.Operator;
import io.varve.plan.Scalar;
import io.varve.table.format.Statistics;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides from a file's statistics whether a row of it may meet a condition. In doubt, the file is
 * read.
 *
 * @param columns under their stored names
 * @param constants the file's partition values
 */
record FileSkipping(List<Column> columns, Statistics file, Map<String, Expr.Literal> constants) {
  /** Whether a column may have a value below a constant, equal to it, and above it. */
  private record Reach(boolean below, boolean at, boolean above) {
    Reach mirrored() {
      return new Reach(/* below= */ above, at, /* above= */ below);
    }
  }

  boolean mayMatch(Expr condition) {
    return mayBe(true, condition);
  }

  /** A condition has three values, so "may be FALSE" is not the opposite of "may be TRUE". */
  private boolean mayBe(boolean truth, Expr condition) {
    if (condition instanceof Expr.Literal literal) {
      return Objects.equals(literal.value(), truth);
    } else if (condition instanceof Expr.Ref) {
      return mayBe(truth, condition.equalTo(Expr.of(true)));
    }
    if (!(condition instanceof Expr.Call call)) {
      return true;
    }
    Scalar function = call.function();
    List<Expr> operands = call.operands();
    if (function == Operator.AND || function == Operator.OR) {
      return truth == (function == Operator.AND)
          ? operands.stream().allMatch(operand -> mayBe(truth, operand))
          : operands.stream().anyMatch(operand -> mayBe(truth, operand));
    } else if (function == Operator.NOT) {
      return mayBe(!truth, operands.get(0));
    } else if (function == Operator.IS_NULL && operands.get(0) instanceof Expr.Ref ref) {
      return nullMayBe(truth, columns.get(ref.index()));
    } else if (operands.size() != 2) {
      return true;
    } else if (operands.get(0) instanceof Expr.Ref ref
        && operands.get(1) instanceof Expr.Literal literal) {
      return comparisonMayBe(truth, function, columns.get(ref.index()), literal, false);
    } else if (operands.get(1) instanceof Expr.Ref ref
        && operands.get(0) instanceof Expr.Literal literal) {
      return comparisonMayBe(truth, function, columns.get(ref.index()), literal, true);
    }
    return true;
  }

  private boolean nullMayBe(boolean truth, Column column) {
    Expr.Literal constant = constants.get(column.name());
    if (constant != null) {
      return truth == (constant.value() == null);
    }
    return truth ? file.mayHaveNull(column) : file.mayHaveValue(column);
  }

  private boolean comparisonMayBe(
      boolean truth, Scalar function, Column column, Expr.Literal literal, boolean literalFirst) {
    Object value = literal.value();
    Reach reach = literalFirst ? reach(column, value).mirrored() : reach(column, value);
    if (function == Operator.EQUAL) {
      return truth ? reach.at : reach.below || reach.above;
    } else if (function == Operator.LESS) {
      return truth ? reach.below : reach.at || reach.above;
    } else if (function == Operator.LESS_OR_EQUAL) {
      return truth ? reach.below || reach.at : reach.above;
    } else if (function != Operator.NULL_SAFE_EQUAL) {
      return true;
    } else if (value == null) {
      return nullMayBe(truth, column);
    }
    return truth ? reach.at : reach.below || reach.above || nullMayBe(true, column);
  }

  private Reach reach(Column column, @Nullable Object value) {
    if (value == null || !nullMayBe(false, column)) {
      return new Reach(false, false, false);
    }
    Expr.Literal constant = constants.get(column.name());
    if (constant != null) {
      return compare(requireNonNull(constant.value()), value)
          .map(order -> new Reach(order < 0, order == 0, order > 0))
          .orElse(new Reach(true, true, true));
    }
    int lower = file.lower(column).flatMap(bound -> compare(bound, value)).orElse(-1);
    int upper =
        file.upper(column)
            .filter(bound -> !mayBeCutFrom(bound, value))
            .flatMap(bound -> compare(bound, value))
            .orElse(1);
    return new Reach(lower < 0, lower <= 0 && upper >= 0, upper > 0);
  }

  /** The protocol lets a writer keep just the start of the greatest text. */
  private static boolean mayBeCutFrom(Object bound, Object value) {
    return bound instanceof String start && value instanceof String text && text.startsWith(start);
  }

  /** SQL's order, or empty for values of different kinds. */
  private static Optional<Integer> compare(Object bound, Object value) {
    if (bound instanceof Number a
        && !isFloating(a)
        && value instanceof Number b
        && !isFloating(b)) {
      return Optional.of(new BigDecimal(a.toString()).compareTo(new BigDecimal(b.toString())));
    } else if (bound instanceof Number a
        && isFloating(a)
        && value instanceof Number b
        && isFloating(b)) {
      // Adding 0.0 makes −0.0 equal to it.
      return Optional.of(Double.compare(a.doubleValue() + 0.0, b.doubleValue() + 0.0));
    } else if (bound instanceof String a && value instanceof String b) {
      // String.compareTo would put U+FFFF above an emoji.
      return Optional.of(Arrays.compareUnsigned(a.getBytes(UTF_8), b.getBytes(UTF_8)));
    } else if (bound instanceof Boolean a && value instanceof Boolean b) {
      return Optional.of(a.compareTo(b));
    } else if (bound instanceof LocalDate a && value instanceof LocalDate b) {
      return Optional.of(a.compareTo(b));
    } else if (bound instanceof Instant a && value instanceof Instant b) {
      return Optional.of(a.compareTo(b));
    } else if (bound instanceof LocalDateTime a && value instanceof LocalDateTime b) {
      return Optional.of(a.compareTo(b));
    }
    return Optional.empty();
  }

  private static boolean isFloating(Number number) {
    return number instanceof Float || number instanceof Double;
  }
}
