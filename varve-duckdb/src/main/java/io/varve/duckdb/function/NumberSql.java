package io.varve.duckdb.function;

import io.varve.Type;
import io.varve.duckdb.callback.Callback;
import io.varve.duckdb.callback.MathCallback;
import io.varve.duckdb.syntax.Sql;
import io.varve.plan.Expr;
import io.varve.plan.NumberFunction;
import io.varve.plan.Types;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;

/** Writes the SQL for each {@link NumberFunction}. */
public final class NumberSql {
  private NumberSql() {}

  public static String toSql(NumberFunction function, Expr.Call call, List<String> operands) {
    return switch (function) {
      case DIVIDE -> dividing("/", call, operands);
      case QUOTIENT -> dividing("div", call, operands);
      case REMAINDER -> dividing("%", call, operands);
      case PMOD -> dividing("pmod", call, operands);
      case TRY_ADD -> tried("+", call, operands);
      case TRY_SUBTRACT -> tried("-", call, operands);
      case TRY_MULTIPLY -> tried("*", call, operands);
      case TRY_DIVIDE ->
          Sql.let(
              operands,
              v ->
                  "CASE WHEN " + v.get(1) + " <> 0 THEN TRY(" + arithmetic("/", call, v) + ") END");
      case ABS -> Sql.function("abs", operands);
      case SIGN ->
          Sql.fill(
              "CASE WHEN $0 = 0 OR isnan($0) THEN $0 ELSE CAST(sign($0) AS DOUBLE) END", operands);
      case IS_NAN -> Sql.fill("coalesce(isnan($0), FALSE)", operands);
      case FLOOR -> whole(Sql.function("floor", operands), call.type());
      case CEIL -> whole(Sql.function("ceil", operands), call.type());
      case ROUND -> round("round", RoundingMode.HALF_UP, call, operands.get(0));
      case BROUND -> round("round_even", RoundingMode.HALF_EVEN, call, operands.get(0));
      case BIT_AND -> Sql.infix("&", operands);
      case BIT_OR -> Sql.infix("|", operands);
      case BIT_XOR -> Sql.function("xor", operands);
      case BIT_NOT -> "(~ " + operands.get(0) + ")";
      case SHIFT_LEFT -> shiftLeft(call.type(), operands);
      case SHIFT_RIGHT -> Sql.fill("($0 >> ($1 & " + (bits(call.type()) - 1) + "))", operands);
      case SQRT -> Sql.function("sqrt", operands);
      case CBRT -> MathCallback.CBRT.sql(operands);
      case POWER -> MathCallback.POWER.sql(operands);
      case EXP -> MathCallback.EXP.sql(operands);
      case LN -> logarithm(MathCallback.LN, operands.get(0));
      case LOG10 -> logarithm(MathCallback.LOG10, operands.get(0));
      case LOG ->
          "("
              + logarithm(MathCallback.LN, operands.get(1))
              + " / "
              + logarithm(MathCallback.LN, operands.get(0))
              + ")";
      case SIN -> MathCallback.SIN.sql(operands);
      case COS -> MathCallback.COS.sql(operands);
      case TAN -> MathCallback.TAN.sql(operands);
      case ASIN -> MathCallback.ASIN.sql(operands);
      case ACOS -> MathCallback.ACOS.sql(operands);
      case ATAN -> MathCallback.ATAN.sql(operands);
      case ATAN2 -> MathCallback.ATAN2.sql(operands);
    };
  }

  /** For a divisor that is not zero. */
  static String arithmetic(String operator, Expr.Call call, List<String> operands) {
    Type left = call.operands().get(0).type();
    Type right = call.operands().get(1).type();
    if (left instanceof Type.Decimal || right instanceof Type.Decimal) {
      return new DecimalSql(left, right, call.type()).toSql(operator, operands);
    }
    // DuckDB takes the least integer modulo -1 for an overflow.
    String remainder =
        Types.isIntegral(left) ? "($0 % CASE WHEN $1 = -1 THEN 1 ELSE $1 END)" : "($0 % $1)";
    return switch (operator) {
      case "div" -> Sql.infix("//", operands);
      case "%" -> Sql.fill(remainder, operands);
      case "pmod" -> positive(Sql.fill(remainder, operands), operands.get(1), left);
      default -> Sql.infix(operator, operands);
    };
  }

  private static String dividing(String operator, Expr.Call call, List<String> operands) {
    if (call.operands().get(1) instanceof Expr.Literal divisor
        && divisor.value() instanceof Number number
        && number.doubleValue() != 0) {
      return arithmetic(operator, call, operands);
    }
    return Sql.let(
        operands,
        v ->
            "CASE WHEN %s <> 0 THEN %s WHEN %s = 0 AND %s IS NOT NULL THEN error('division by zero; try_divide and try_mod would give NULL') END"
                .formatted(v.get(1), arithmetic(operator, call, v), v.get(1), v.get(0)));
  }

  /** A failure of an operand is not caught. */
  private static String tried(String operator, Expr.Call call, List<String> operands) {
    return Sql.let(operands, v -> "TRY(" + arithmetic(operator, call, v) + ")");
  }

  /** A double beyond BIGINT becomes the nearest one, and NaN 0. */
  private static String whole(String value, Type type) {
    return type instanceof Type.Decimal
        ? Sql.cast(value, type)
        : Sql.fill(
            "coalesce(TRY_CAST($0 AS BIGINT), CASE WHEN isnan($0) THEN 0 WHEN $0 > 0 THEN 9223372036854775807 WHEN $0 < 0 THEN -9223372036854775807 - 1 END)",
            value);
  }

  private static String round(String function, RoundingMode mode, Expr.Call call, String value) {
    int places = (Integer) Sql.constant(call, 1);
    Type type = call.operands().get(0).type();
    if (!Types.isFloating(type)) {
      int scale = Types.asDecimal(type).orElseThrow().scale();
      String wide =
          places < 0 ? Sql.cast(value, new Type.Decimal(Type.Decimal.MAX_PRECISION, scale)) : value;
      return Sql.cast(
          places >= scale ? value : function + "(" + wide + ", " + places + ")", call.type());
    }
    String template =
        "CAST(" + Callback.ROUND.sql("$0", "" + places, "'" + mode + "'") + " AS DOUBLE)";
    if (places >= 0 && places <= 12) {
      // Away from a tie, the error of the product cannot change the result. Adding 0 unsigns zero.
      template =
          "CASE WHEN abs(%1$s) < 1e12 AND abs(%1$s - round(%1$s)) < 0.499e0 THEN CAST(round(%1$s) AS BIGINT) / 1e%2$s ELSE %3$s END"
              .formatted("$0 * 1e" + places, places, template);
    }
    return CastSql.of(Sql.fill(template, CastSql.of(value, type, Type.DOUBLE)), Type.DOUBLE, type);
  }

  private static String shiftLeft(Type type, List<String> operands) {
    String product =
        "CAST($0 AS HUGEINT) * (CAST(1 AS HUGEINT) << ($1 & " + (bits(type) - 1) + "))";
    return Sql.fill(wrapped(product, type), operands);
  }

  /** Spark adds the divisor to a negative remainder without checking for overflow. */
  private static String positive(String remainder, String divisor, Type type) {
    String sum = Types.isFloating(type) ? "($0 + $1)" : wrapped("CAST($0 AS HUGEINT) + $1", type);
    return Sql.cast(
        Sql.fill("CASE WHEN $0 < 0 THEN " + sum + " % $1 ELSE $0 END", remainder, divisor), type);
  }

  /** A HUGEINT as an INT or BIGINT whose bits fall off the end, as in Java. */
  private static String wrapped(String value, Type type) {
    BigInteger half = BigInteger.ONE.shiftLeft(bits(type) - 1);
    BigInteger mask = half.shiftLeft(1).subtract(BigInteger.ONE);
    return Sql.cast(
        "((%s + %s) & %s) - %s".formatted(value, half, mask, half),
        type.equals(Type.BIGINT) ? type : Type.INT);
  }

  private static int bits(Type type) {
    return type.equals(Type.BIGINT) ? Long.SIZE : Integer.SIZE;
  }

  private static String logarithm(MathCallback function, String value) {
    return Sql.fill("CASE WHEN $0 > 0 THEN " + function.sql(List.of("$0")) + " END", value);
  }
}
