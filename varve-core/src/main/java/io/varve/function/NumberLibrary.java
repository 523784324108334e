package io.varve.function;

import static io.varve.Type.BIGINT;
import static io.varve.Type.BOOLEAN;
import static io.varve.Type.DOUBLE;
import static io.varve.Type.INT;
import static io.varve.Type.STRING;
import static io.varve.function.FunctionTable.call;

import io.varve.Type;
import io.varve.function.value.Numbers;
import io.varve.plan.Expr;
import io.varve.plan.Scalar;
import io.varve.plan.Types;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.LongStream;

/** The functions of numbers that Java computes. */
final class NumberLibrary {
  private static final int GREATEST_FACTORIAL = 20;

  private NumberLibrary() {}

  static void addTo(FunctionTable table) {
    Map.<String, DoubleUnaryOperator>of(
            "sinh",
            Math::sinh,
            "cosh",
            Math::cosh,
            "tanh",
            Math::tanh,
            "asinh",
            Numbers::asinh,
            "acosh",
            Numbers::acosh,
            "atanh",
            x -> 0.5 * (StrictMath.log1p(x) - StrictMath.log1p(-x)),
            "expm1",
            StrictMath::expm1,
            "rint",
            Math::rint)
        .forEach(
            (name, function) ->
                table.add(
                    name, DOUBLE, 1, List.of(DOUBLE), c -> function.applyAsDouble(c.real(0))));
    Map.<String, DoubleUnaryOperator>of("cot", Math::tan, "sec", Math::cos, "csc", Math::sin)
        .forEach(
            (name, function) ->
                table.add(
                    name, DOUBLE, 1, List.of(DOUBLE), c -> 1 / function.applyAsDouble(c.real(0))));
    table.add(
        "log1p",
        DOUBLE,
        1,
        List.of(DOUBLE),
        c -> c.real(0) <= -1 ? null : (Object) StrictMath.log1p(c.real(0)));
    table.add("hypot", DOUBLE, 2, List.of(DOUBLE, DOUBLE), c -> Math.hypot(c.real(0), c.real(1)));
    table.add(
        "factorial",
        BIGINT,
        1,
        List.of(INT),
        c ->
            c.integer(0) < 0 || c.integer(0) > GREATEST_FACTORIAL
                ? null
                : (Object) LongStream.rangeClosed(1, c.integer(0)).reduce(1, (a, b) -> a * b));
    table.add("bin", STRING, 1, List.of(BIGINT), c -> Long.toBinaryString(c.whole(0)));
    table.add(
        "conv",
        STRING,
        3,
        List.of(STRING, INT, INT),
        c -> Numbers.conv(c.text(0), c.integer(1), c.integer(2)));
    Scalar bucket =
        table.implement(
            "width_bucket", c -> Numbers.bucket(c.real(0), c.real(1), c.real(2), c.whole(3)));
    table.add(
        "width_bucket",
        4,
        4,
        a ->
            new Expr.Call(
                bucket,
                (a.type(0) instanceof Type.Interval ? stored(a) : a)
                    .as(DOUBLE, DOUBLE, DOUBLE, BIGINT),
                BIGINT));
    Scalar count = table.implement("bit_count", c -> Long.bitCount(c.whole(0)));
    table.add(
        "bit_count",
        1,
        1,
        a ->
            call(
                count,
                INT,
                integral(a.type(0).equals(BOOLEAN) ? a.with(a.get(0).castTo(INT)) : a)
                    .castTo(BIGINT)));
    Scalar bit =
        table.implement("bit_get", c -> Numbers.bit(c.whole(0), c.types().get(0), c.integer(1)));
    table.add("bit_get getbit", 2, 2, a -> call(bit, Type.TINYINT, integral(a), a.integer(1)));
    Scalar shift =
        table.implement(
            "shiftrightunsigned",
            c ->
                c.get(0) instanceof Long wide
                    ? (Object) (wide >>> c.integer(1))
                    : (Object) (c.integer(0) >>> c.integer(1)));
    table.add("shiftrightunsigned", 2, 2, a -> Arithmetic.shift(shift, a));
    table.add("decimal", 1, 1, a -> Functions.cast(a.get(0), new Type.Decimal(10, 0), false));
  }

  private static Arguments stored(Arguments a) {
    List<Expr> bounds =
        a.with(a.get(0), a.get(1), a.get(2)).unified().stream().map(IntervalCasts::stored).toList();
    return a.with(bounds.get(0), bounds.get(1), bounds.get(2), a.get(3));
  }

  private static Expr integral(Arguments a) {
    a.require(Types.isIntegral(a.type(0)) || a.type(0).equals(Type.VOID));
    return a.type(0).equals(Type.VOID) ? a.integer(0) : a.get(0);
  }
}
