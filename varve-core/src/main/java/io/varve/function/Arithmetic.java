package io.varve.function;

import static io.varve.function.FunctionTable.call;
import static io.varve.function.FunctionTable.integer;

import io.varve.Type;
import io.varve.function.value.TextValues;
import io.varve.plan.Expr;
import io.varve.plan.NumberFunction;
import io.varve.plan.Operator;
import io.varve.plan.Scalar;
import io.varve.plan.Types;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/** The arithmetic and bitwise operators. */
final class Arithmetic {
  private Arithmetic() {}

  static void addTo(FunctionTable table) {
    withIntervals(table, "+", 2, Arithmetic::plus);
    withIntervals(table, "-", 2, Arithmetic::minus);
    withIntervals(table, "*", 2, a -> binary(Operator.MULTIPLY, a, Decimals::product));
    withIntervals(table, "/", 2, a -> divide(NumberFunction.DIVIDE, a));
    table.add("% mod", 2, 2, a -> binary(NumberFunction.REMAINDER, a, Decimals::remainder));
    table.add("pmod", 2, 2, a -> binary(NumberFunction.PMOD, a, Decimals::remainder));
    withIntervals(table, "div", 2, Arithmetic::quotient);
    withIntervals(table, "try_add", 2, a -> binary(NumberFunction.TRY_ADD, a, Decimals::sum));
    withIntervals(
        table, "try_subtract", 2, a -> binary(NumberFunction.TRY_SUBTRACT, a, Decimals::sum));
    withIntervals(
        table, "try_multiply", 2, a -> binary(NumberFunction.TRY_MULTIPLY, a, Decimals::product));
    withIntervals(table, "try_divide", 2, a -> divide(NumberFunction.TRY_DIVIDE, a));
    table.add("try_mod", 2, 2, Arithmetic::tryRemainder);
    withIntervals(table, "negative", 1, a -> negative(a.number(0)));
    withIntervals(table, "positive", 1, a -> a.number(0));
    table.add("&", 2, 2, a -> bitwise(NumberFunction.BIT_AND, a));
    table.add("|", 2, 2, a -> bitwise(NumberFunction.BIT_OR, a));
    table.add("^", 2, 2, a -> bitwise(NumberFunction.BIT_XOR, a));
    table.add("~", 1, 1, a -> bitwise(NumberFunction.BIT_NOT, a));
    table.add("shiftleft", 2, 2, a -> shift(NumberFunction.SHIFT_LEFT, a));
    table.add("shiftright", 2, 2, a -> shift(NumberFunction.SHIFT_RIGHT, a));
  }

  private static void withIntervals(
      FunctionTable table, String name, int operands, Function<Arguments, Expr> rule) {
    table.add(
        name,
        operands,
        operands,
        a -> IntervalArithmetic.applies(a) ? IntervalArithmetic.of(a) : rule.apply(a));
  }

  private static Expr plus(Arguments a) {
    Type other = a.type(a.type(0).equals(Type.VOID) ? 1 : 0);
    if (Types.isTime(other) && (a.type(0).equals(Type.VOID) || a.type(1).equals(Type.VOID))) {
      // Spark takes the NULL for an interval of days and seconds, which makes a DATE a TIMESTAMP.
      return Expr.nullOf(other.equals(Type.DATE) ? Type.TIMESTAMP : other);
    } else if (a.type(0).equals(Type.DATE)) {
      return Intervals.addDays(a.get(0), Intervals.days(a, 1));
    } else if (a.type(1).equals(Type.DATE)) {
      return Intervals.addDays(a.get(1), Intervals.days(a, 0));
    }
    return binary(Operator.ADD, a, Decimals::sum);
  }

  private static Expr minus(Arguments a) {
    // After a time, Spark takes text or a bare NULL for another time.
    boolean untyped = a.type(1).equals(Type.STRING) || a.type(1).equals(Type.VOID);
    if (Types.isTime(a.type(1)) || (Types.isTime(a.type(0)) && untyped)) {
      return IntervalArithmetic.between(a);
    } else if (a.type(0).equals(Type.DATE)) {
      return Intervals.addDays(a.get(0), negative(Intervals.days(a, 1)));
    }
    return binary(Operator.SUBTRACT, a, Decimals::sum);
  }

  static Expr negative(Expr number) {
    if (number instanceof Expr.Literal literal && literal.value() instanceof Number value) {
      String text =
          value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
      Object negated =
          TextValues.read(text.startsWith("-") ? text.substring(1) : "-" + text, number.type());
      if (negated != null) {
        return new Expr.Literal(negated, number.type());
      }
    }
    return number.negate();
  }

  private static Expr binary(Scalar function, Arguments a, BinaryOperator<Type.Decimal> decimal) {
    List<Expr> both = numbers(a);
    Type type = both.get(0).type();
    return new Expr.Call(
        function,
        both,
        type instanceof Type.Decimal left
            ? decimal.apply(left, Decimals.of(both.get(1).type()))
            : type);
  }

  /** Two decimals, or two numbers of one type. */
  private static List<Expr> numbers(Arguments a) {
    Type common = CommonTypes.of(a.type(0), a.type(1)).orElseThrow(a::mismatch);
    if (common.equals(Type.VOID)) {
      return a.all(Type.DOUBLE);
    }
    a.require(Types.isNumeric(common));
    if (!(common instanceof Type.Decimal)
        || a.operands().stream().anyMatch(e -> e.type().equals(Type.VOID))) {
      return a.all(common);
    }
    return a.operands().stream()
        .map(operand -> Decimals.narrowed(operand, common))
        .map(operand -> Casts.cast(operand, Decimals.of(operand.type()), false))
        .toList();
  }

  private static Expr divide(Scalar function, Arguments a) {
    List<Expr> both = numbers(a);
    return both.get(0).type() instanceof Type.Decimal && !a.type(0).equals(Type.VOID)
        ? binary(function, a, Decimals::ratio)
        : new Expr.Call(function, new Arguments(a.function(), both).all(Type.DOUBLE), Type.DOUBLE);
  }

  private static Expr quotient(Arguments a) {
    boolean untyped = a.type(0).equals(Type.VOID) && a.type(1).equals(Type.VOID);
    Arguments both = new Arguments(a.function(), untyped ? a.all(Type.BIGINT) : numbers(a));
    a.require(!Types.isFloating(both.type(0)));
    return new Expr.Call(
        NumberFunction.QUOTIENT,
        Types.isIntegral(both.type(0)) ? both.all(Type.BIGINT) : both.operands(),
        Type.BIGINT);
  }

  private static Expr tryRemainder(Arguments a) {
    List<Expr> both = numbers(a);
    Expr divisor = Functions.call("nullif", List.of(both.get(1), integer(0)));
    return binary(NumberFunction.REMAINDER, a.with(both.get(0), divisor), Decimals::remainder);
  }

  private static Expr bitwise(Scalar function, Arguments a) {
    Type type = a.unified().get(0).type();
    Type integral = type.equals(Type.VOID) ? Type.INT : type;
    a.require(Types.isIntegral(integral));
    return new Expr.Call(function, a.all(integral), integral);
  }

  static Expr shift(Scalar function, Arguments a) {
    Type type = a.type(0).equals(Type.BIGINT) ? Type.BIGINT : Type.INT;
    return call(function, type, a.as(0, type), a.integer(1));
  }
}
