package io.varve.duckdb.function;

import io.varve.Type;
import io.varve.Type.Decimal;
import io.varve.duckdb.callback.Callback;
import io.varve.duckdb.syntax.Literals;
import io.varve.duckdb.syntax.Sql;
import io.varve.plan.Types;
import java.math.BigDecimal;
import java.util.List;

/**
 * Exact decimal arithmetic, rounded half up. DuckDB does it where every step fits 38 digits, and
 * Java for the values where one would not.
 */
final class DecimalSql {
  private static final int MOST = Decimal.MAX_PRECISION;

  /** The digits that DuckDB keeps in 64 bits. It does not widen a result beyond them by itself. */
  private static final int NARROW = 18;

  private final Decimal left;
  private final Decimal right;
  private final Type result;
  private final int scale;

  DecimalSql(Type left, Type right, Type result) {
    this.left = Types.asDecimal(left).orElseThrow();
    this.right = Types.asDecimal(right).orElseThrow();
    this.result = result;
    this.scale = Types.asDecimal(result).orElseThrow().scale();
  }

  String toSql(String operator, List<String> operands) {
    String template =
        switch (operator) {
          case "+", "-" -> sum(operator);
          case "*" -> product();
          case "/" -> ratio();
          case "%" -> alignedDigits() <= MOST ? cast("$0 % $1") : inJava(operator);
          default -> inJava(operator);
        };
    return Sql.fill(template, operands);
  }

  private String sum(String operator) {
    int exact = Math.max(left.scale(), right.scale());
    Decimal both = new Decimal(Math.min(MOST, alignedDigits() + 1), exact);
    String sum = cast(Sql.cast("$0", both) + " " + operator + " " + Sql.cast("$1", both));
    if (alignedDigits() < MOST || (left.scale() == scale && right.scale() == scale)) {
      return sum;
    }
    return either(
        below("$0", MOST - 1 - exact) + " AND " + below("$1", MOST - 1 - exact), sum, operator);
  }

  private String product() {
    int exact = left.scale() + right.scale();
    int digits = left.precision() + right.precision();
    if (exact >= MOST) {
      return inJava("*");
    }
    boolean widen = digits > NARROW && Math.max(left.precision(), right.precision()) <= NARROW;
    String product =
        cast((widen ? Sql.cast("$0", new Decimal(NARROW + 1, left.scale())) : "$0") + " * $1");
    if (digits <= MOST || exact == scale) {
      return product;
    }
    return either(
        "abs(CAST($0 AS DOUBLE) * CAST($1 AS DOUBLE)) < 1e" + (MOST - 1 - exact), product, "*");
  }

  /** Truncates the quotient of the unscaled values a digit late, and lets the cast round it. */
  private String ratio() {
    int shift = scale + 1 + right.scale() - left.scale();
    int room = MOST - 1 - left.scale() - Math.max(left.scale(), shift);
    if (shift < 0 || room < 1 || 2 * right.scale() >= MOST - 1 || scale + 1 >= MOST) {
      return inJava("/");
    }
    String quotient =
        unscaled("$0", left)
            + " * CAST('1"
            + "0".repeat(shift)
            + "' AS HUGEINT) // "
            + unscaled("$1", right);
    String unit =
        Literals.toSql(BigDecimal.ONE.movePointLeft(scale + 1), new Decimal(MOST, scale + 1));
    return either(
        below("$0", room) + " AND " + below("$1", MOST - 1 - 2 * right.scale()),
        cast("CAST(" + quotient + " AS DECIMAL(38,0)) * " + unit),
        "/");
  }

  private static String unscaled(String value, Decimal type) {
    String factor =
        Literals.toSql(BigDecimal.ONE.movePointRight(type.scale()), new Decimal(MOST, 0));
    return "CAST(" + (type.scale() == 0 ? value : value + " * " + factor) + " AS HUGEINT)";
  }

  private int alignedDigits() {
    return Math.max(left.precision() - left.scale(), right.precision() - right.scale())
        + Math.max(left.scale(), right.scale());
  }

  private static String below(String value, int digits) {
    return "abs(CAST(" + value + " AS DOUBLE)) < 1e" + digits;
  }

  private String either(String fits, String inDuckDb, String operator) {
    return "CASE WHEN " + fits + " THEN " + inDuckDb + " ELSE " + inJava(operator) + " END";
  }

  private String inJava(String operator) {
    return cast(Callback.DECIMAL.sql("'" + operator + "'", "$0", "$1", "" + scale));
  }

  private String cast(String value) {
    return Sql.cast(value, result);
  }
}
