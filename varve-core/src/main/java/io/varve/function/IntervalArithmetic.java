package io.varve.function;

import static io.varve.Type.DATE;
import static io.varve.Type.DOUBLE;
import static io.varve.Type.INT;
import static io.varve.Type.STRING;
import static io.varve.Type.TIMESTAMP;
import static io.varve.function.FunctionTable.apply;
import static io.varve.plan.Iteration.let;

import io.varve.IntervalValue;
import io.varve.Type;
import io.varve.function.value.IntervalText;
import io.varve.function.value.Invocation;
import io.varve.plan.Expr;
import io.varve.plan.IntervalStorage;
import io.varve.plan.Types;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;

/** The operators that take or give an interval. */
record IntervalArithmetic(Arguments a, boolean orNull) {
  private static final Type.Interval DAYS =
      new Type.Interval(Type.Interval.Field.DAY, Type.Interval.Field.DAY);

  static boolean applies(Arguments a) {
    return a.operands().stream().anyMatch(operand -> operand.type() instanceof Type.Interval);
  }

  static Expr of(Arguments a) {
    IntervalArithmetic call = new IntervalArithmetic(a, a.function().startsWith("try_"));
    return switch (a.function()) {
      case "+", "try_add" ->
          a.type(0) instanceof Type.Interval && isStart(a.type(1))
              ? shift(a.get(1), a.get(0))
              : isStart(a.type(0)) ? shift(a.get(0), a.get(1)) : call.partwise(a.unified());
      case "-", "try_subtract" ->
          isStart(a.type(0))
              ? shift(a.get(0), apply("negative", a.get(1)))
              : call.partwise(a.unified());
      case "negative" -> call.partwise(a.operands());
      case "abs" -> call.partwise(call.ordered());
      case "positive" -> a.get(0);
      case "*", "try_multiply" ->
          a.type(0) instanceof Type.Interval ? call.scaled(0, false) : call.scaled(1, false);
      case "/", "try_divide" -> call.scaled(0, true);
      case "div" ->
          Functions.call("div", call.ordered().stream().map(IntervalCasts::stored).toList());
      default -> throw a.mismatch();
    };
  }

  private static boolean isStart(Type type) {
    return Types.isTime(type) || type.equals(STRING);
  }

  private List<Expr> ordered() {
    List<Expr> operands = a.unified();
    a.require(Types.isComparable(operands.get(0).type()));
    return operands;
  }

  private Expr partwise(List<Expr> operands) {
    Type type = operands.get(0).type();
    if (!type.equals(Type.Interval.CALENDAR)) {
      return Functions.call(a.function(), operands.stream().map(IntervalCasts::stored).toList())
          .castTo(type);
    }
    return let(
        apply("struct", operands.toArray(Expr[]::new)),
        all ->
            IntervalCasts.calendar(
                IntStream.range(0, 3)
                    .mapToObj(
                        i ->
                            Functions.call(
                                a.function(),
                                IntStream.range(0, operands.size())
                                    .mapToObj(
                                        n -> IntervalCasts.parts(ArrayEdits.part(all, n)).get(i))
                                    .toList()))
                    .toList()));
  }

  private Expr scaled(int side, boolean divide) {
    a.require(a.type(side) instanceof Type.Interval);
    Type.Interval type = ((Type.Interval) a.type(side)).widest();
    Expr by = a.number(1 - side);
    if (Types.isIntegral(by.type()) && !divide && !type.equals(Type.Interval.CALENDAR)) {
      return Casts.cast(
              apply(orNull ? "try_multiply" : "*", IntervalCasts.stored(a.get(side)), by),
              IntervalStorage.of(type),
              orNull)
          .castTo(type);
    }
    boolean floating = Types.isFloating(by.type()) || type.equals(Type.Interval.CALENDAR);
    return IntervalCasts.unpacked(
        IntervalCasts.withParts(
            orNull ? "try_scale" : "scale",
            a.get(side),
            Expr.of(divide),
            Expr.of(floating),
            floating ? by.castTo(DOUBLE) : by),
        type);
  }

  /** What {@link #scaled} has Java compute. */
  static String scale(Invocation call) {
    IntervalValue value = IntervalCasts.value(call);
    boolean divide = Boolean.parseBoolean(call.text(4));
    Number by =
        Boolean.parseBoolean(call.text(5))
            ? (Number) Double.valueOf(call.text(6))
            : new BigDecimal(call.text(6));
    return value.type().equals(Type.Interval.CALENDAR)
        ? IntervalCasts.packed(IntervalText.scaled(value, divide, by.doubleValue()))
        : String.valueOf(
            IntervalText.scaled(value.months() + value.micros(), value.type(), divide, by));
  }

  /** A time that is an interval later. Text is read as a timestamp, and stays text. */
  static Expr shift(Expr time, Expr interval) {
    Type.Interval type = (Type.Interval) interval.type();
    Expr stored = IntervalCasts.stored(interval);
    if (type.widest().equals(Type.Interval.MONTHS)) {
      new Arguments("+", List.of(time, interval)).require(Types.isTime(time.type()));
      return Intervals.add(time, stored, Intervals.Unit.MONTH);
    } else if (time.type().equals(STRING)) {
      return Casts.cast(shift(Casts.cast(time, TIMESTAMP, false), interval), STRING, false);
    } else if (type.equals(Type.Interval.CALENDAR)) {
      return let(
          interval,
          value -> {
            List<Expr> parts = IntervalCasts.parts(value);
            Expr days =
                Intervals.add(
                    Intervals.add(time, parts.get(0), Intervals.Unit.MONTH),
                    parts.get(1),
                    Intervals.Unit.DAY);
            return time.type().equals(DATE)
                ? Functions.failUnless(
                    parts.get(2).orElse(Expr.of(0)).equalTo(Expr.of(0)),
                    days,
                    "hours, minutes and seconds cannot be added to a DATE")
                : Intervals.add(days, parts.get(2), Intervals.Unit.MICROSECOND);
          });
    }
    return time.type().equals(DATE) && type.equals(DAYS)
        ? Intervals.addDays(time, Casts.cast(interval, INT, false))
        : Intervals.add(
            time.type().equals(DATE) ? Casts.cast(time, TIMESTAMP, false) : time,
            stored,
            Intervals.Unit.MICROSECOND);
  }

  /** The first time less the second. Text or a bare NULL is taken for another time. */
  static Expr between(Arguments given) {
    Arguments a = new Arguments(given.function(), given.unified());
    a.require(Types.isTime(a.type(0)));
    return a.type(0).equals(DATE)
        ? Casts.cast(apply("datediff", a.get(0), a.get(1)), DAYS, false)
        : apply("-", TimeConversions.micros(a, 0), TimeConversions.micros(a, 1))
            .castTo(Type.Interval.SECONDS);
  }
}
