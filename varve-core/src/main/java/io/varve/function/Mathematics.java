package io.varve.function;

import static io.varve.Type.DOUBLE;
import static io.varve.function.FunctionTable.call;
import static io.varve.function.FunctionTable.integer;

import io.varve.Type;
import io.varve.function.value.Invocation;
import io.varve.plan.Expr;
import io.varve.plan.NumberFunction;
import io.varve.plan.Operator;
import io.varve.plan.Scalar;
import io.varve.plan.VolatileFunction;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Rounding, powers and angles. */
final class Mathematics {
  private static final int MOST_PLACES = 37;

  private Mathematics() {}

  static void addTo(FunctionTable table) {
    table.add(
        "abs",
        1,
        1,
        a ->
            a.type(0) instanceof Type.Interval
                ? IntervalArithmetic.of(a)
                : call(NumberFunction.ABS, a.number(0).type(), a.number(0)));
    table.add(
        "sign signum",
        1,
        1,
        a ->
            call(
                NumberFunction.SIGN, DOUBLE, a.with(IntervalCasts.stored(a.get(0))).as(0, DOUBLE)));
    Scalar down = table.implement("floor", c -> scaled(c, RoundingMode.FLOOR));
    table.add(
        "floor",
        1,
        2,
        a ->
            a.size() == 1
                ? whole(NumberFunction.FLOOR, a.number(0))
                : round(down, a.with(a.decimal(0), a.get(1))));
    Scalar up = table.implement("ceil", c -> scaled(c, RoundingMode.CEILING));
    table.add(
        "ceil ceiling",
        1,
        2,
        a ->
            a.size() == 1
                ? whole(NumberFunction.CEIL, a.number(0))
                : round(up, a.with(a.decimal(0), a.get(1))));
    table.add("round", 1, 2, a -> round(NumberFunction.ROUND, a));
    table.add("bround", 1, 2, a -> round(NumberFunction.BROUND, a));
    table.add("sqrt", NumberFunction.SQRT, DOUBLE, DOUBLE);
    table.add("cbrt", NumberFunction.CBRT, DOUBLE, DOUBLE);
    table.add("power pow", NumberFunction.POWER, DOUBLE, DOUBLE, DOUBLE);
    table.add("exp", NumberFunction.EXP, DOUBLE, DOUBLE);
    table.add("ln", NumberFunction.LN, DOUBLE, DOUBLE);
    table.add("log10", NumberFunction.LOG10, DOUBLE, DOUBLE);
    table.add("log2", 1, 1, a -> log(a.with(integer(2), a.get(0))));
    table.add("log", 1, 2, a -> a.size() == 1 ? ln(a, 0) : log(a));
    table.add("sin", NumberFunction.SIN, DOUBLE, DOUBLE);
    table.add("cos", NumberFunction.COS, DOUBLE, DOUBLE);
    table.add("tan", NumberFunction.TAN, DOUBLE, DOUBLE);
    table.add("asin", NumberFunction.ASIN, DOUBLE, DOUBLE);
    table.add("acos", NumberFunction.ACOS, DOUBLE, DOUBLE);
    table.add("atan", NumberFunction.ATAN, DOUBLE, DOUBLE);
    table.add("atan2", NumberFunction.ATAN2, DOUBLE, DOUBLE, DOUBLE);
    table.add("degrees", 1, 1, a -> times(a, Math.toDegrees(1)));
    table.add("radians", 1, 1, a -> times(a, Math.toRadians(1)));
    table.add("pi", 0, 0, a -> new Expr.Literal(Math.PI, DOUBLE));
    table.add("e", 0, 0, a -> new Expr.Literal(Math.E, DOUBLE));
    table.add("rand random", 0, 1, Mathematics::random);
  }

  private static BigDecimal scaled(Invocation call, RoundingMode mode) {
    int scale = ((Type.Decimal) call.result()).scale();
    return call.decimal(0).setScale(Math.min(scale, call.integer(1)), mode).setScale(scale);
  }

  private static Expr whole(Scalar function, Expr number) {
    if (number.type() instanceof Type.Decimal type) {
      return type.scale() == 0 ? number : call(function, Decimals.rounded(type, 0), number);
    } else if (number.type().equals(Type.BIGINT)) {
      return number;
    }
    return call(function, Type.BIGINT, number.castTo(DOUBLE));
  }

  private static Expr round(Scalar function, Arguments a) {
    Expr number = a.number(0);
    int places = a.size() > 1 ? (Integer) a.constant(1, Type.INT) : 0;
    if (places < -MOST_PLACES) {
      throw a.unsupported("to " + places + " places", "round to at least -" + MOST_PLACES);
    }
    Type type =
        number.type() instanceof Type.Decimal decimal
            ? Decimals.rounded(decimal, places)
            : number.type();
    return call(function, type, number, integer(places));
  }

  private static Expr ln(Arguments a, int i) {
    return call(NumberFunction.LN, DOUBLE, a.as(i, DOUBLE));
  }

  private static Expr log(Arguments a) {
    return call(NumberFunction.LOG, DOUBLE, a.as(0, DOUBLE), a.as(1, DOUBLE));
  }

  private static Expr times(Arguments a, double factor) {
    return call(Operator.MULTIPLY, DOUBLE, a.as(0, DOUBLE), new Expr.Literal(factor, DOUBLE));
  }

  private static Expr random(Arguments a) {
    if (a.size() > 0) {
      throw a.unsupported(
          "with a seed", "leave the seed out, or use crc32 of a key for a stable sample");
    }
    return call(VolatileFunction.RAND, DOUBLE);
  }
}
