package io.varve.function;

import static io.varve.Type.BIGINT;
import static io.varve.Type.DATE;
import static io.varve.Type.INT;
import static io.varve.Type.TIMESTAMP;
import static io.varve.function.FunctionTable.apply;
import static io.varve.function.FunctionTable.integer;
import static io.varve.function.FunctionTable.orNull;
import static io.varve.function.FunctionTable.when;
import static io.varve.plan.Iteration.filter;
import static io.varve.plan.Iteration.let;
import static io.varve.plan.Iteration.transform;

import io.varve.Type;
import io.varve.function.Intervals.Unit;
import io.varve.function.value.IntervalText;
import io.varve.plan.Expr;
import io.varve.plan.LibraryFunction;
import io.varve.plan.Types;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.IntStream;

/** Makes intervals, takes their fields, and steps through time by them. */
final class IntervalFunctions {
  private static final Type.Decimal SECONDS = new Type.Decimal(18, 6);

  private IntervalFunctions() {}

  static void addTo(FunctionTable table) {
    table.implement(LibraryFunction.OWN + "scale", IntervalArithmetic::scale);
    table.implement(LibraryFunction.OWN + "try_scale", orNull(IntervalArithmetic::scale));
    table.add(
        "make_ym_interval",
        0,
        2,
        a -> sum(padded(a, 2), 0, "", INT, 12, 1).castTo(Type.Interval.MONTHS));
    table.add(
        "make_dt_interval",
        0,
        4,
        a ->
            micros(padded(a, 4), 0, "", Unit.DAY.micros, Unit.HOUR.micros, Unit.MINUTE.micros)
                .castTo(Type.Interval.SECONDS));
    table.add("make_interval", 0, 7, a -> calendar(padded(a, 7), ""));
    table.add("try_make_interval", 1, 7, a -> calendar(padded(a, 7), "try_"));
  }

  private static Arguments padded(Arguments a, int size) {
    return a.withDefaults(0, Collections.nCopies(size, integer(0)).toArray(Expr[]::new));
  }

  private static Expr calendar(Arguments a, String mode) {
    return IntervalCasts.calendar(
        List.of(
            sum(a, 0, mode, INT, 12, 1),
            sum(a, 2, mode, INT, 7, 1),
            micros(a, 4, mode, Unit.HOUR.micros, Unit.MINUTE.micros)));
  }

  /** Some operands, each times its size. The mode is {@code try_} if an overflow gives NULL. */
  private static Expr sum(Arguments a, int first, String mode, Type type, long... sizes) {
    return IntStream.range(0, sizes.length)
        .mapToObj(
            i ->
                apply(
                    mode.isEmpty() ? "*" : "try_multiply",
                    a.integer(first + i),
                    Casts.cast(Expr.of(sizes[i]), type, false)))
        .reduce((x, y) -> apply(mode.isEmpty() ? "+" : "try_add", x, y))
        .orElseThrow();
  }

  /** The same, and the seconds that follow them. */
  private static Expr micros(Arguments a, int first, String mode, long... sizes) {
    return apply(
        mode.isEmpty() ? "+" : "try_add",
        sum(a, first, mode, BIGINT, sizes),
        apply("*", a.as(first + sizes.length, SECONDS), integer(1_000_000)).castTo(BIGINT));
  }

  static Expr extract(Arguments a, String name, Expr interval) {
    Type.Interval type = (Type.Interval) interval.type();
    Type.Interval.Field field =
        EnumSet.range(type.from(), type.to()).stream()
            .filter(each -> each.name().equalsIgnoreCase(name))
            .findFirst()
            .orElseThrow(
                () -> a.unsupported("of " + name + " from " + type, "name one of its fields"));
    return let(
        interval,
        value -> {
          List<Expr> parts = IntervalCasts.parts(value);
          Expr count =
              apply(
                  "div",
                  parts.get(field.compareTo(Type.Interval.Field.DAY) < 0 ? 0 : 2),
                  Expr.of(IntervalText.size(field)));
          return switch (field) {
            case YEAR -> count.castTo(INT);
            case DAY -> apply("+", count, parts.get(1)).castTo(INT);
            case MONTH -> apply("%", count, integer(12)).castTo(Type.TINYINT);
            case HOUR -> apply("%", count, integer(24)).castTo(Type.TINYINT);
            case MINUTE -> apply("%", count, integer(60)).castTo(Type.TINYINT);
            case SECOND ->
                IntervalCasts.seconds(apply("%", parts.get(2), Expr.of(Unit.MINUTE.micros)))
                    .castTo(new Type.Decimal(8, 6));
          };
        });
  }

  /**
   * Each element is the start plus a multiple of the step, so the 31st comes back after February.
   */
  static Expr sequence(Arguments a) {
    List<Expr> bounds = a.with(a.get(0), a.get(1)).unifiedStrictly();
    a.require(
        a.size() == 2 || (a.type(2) instanceof Type.Interval && Types.isComparable(a.type(2))));
    return let(
        bounds.get(0),
        bounds.get(1),
        (start, stop) ->
            let(
                a.size() == 3
                    ? a.get(2)
                    : new Expr.If(
                            start.atMost(stop), Expr.of(Unit.DAY.micros), Expr.of(-Unit.DAY.micros))
                        .castTo(Type.Interval.SECONDS),
                step -> sequence(start, stop, step)));
  }

  private static Expr sequence(Expr start, Expr stop, Expr step) {
    Expr size = IntervalCasts.stored(step).castTo(BIGINT);
    boolean months = ((Type.Interval) step.type()).widest().equals(Type.Interval.MONTHS);
    Expr span = apply("timestampdiff", Expr.of(months ? "month" : "microsecond"), start, stop);
    Expr forward = Expr.of(0).lessThan(size);
    Expr least = Expr.of(start.type().equals(DATE) && !months ? Unit.DAY.micros : 1);
    Expr arrives =
        least
            .atMost(apply("abs", size))
            .and(new Expr.If(forward, start.atMost(stop), stop.atMost(start)));
    Expr begin = start.type().equals(DATE) ? Casts.cast(start, TIMESTAMP, false) : start;
    Expr times =
        transform(
            ArrayEdits.positions(apply("+", apply("div", span, size), integer(2)).castTo(INT)),
            i -> IntervalArithmetic.shift(begin, apply("*", step, i)));
    Expr within =
        Casts.cast(
            filter(
                times,
                time -> new Expr.If(forward, apply("<=", time, stop), apply(">=", time, stop))),
            new Type.ArrayOf(start.type()),
            false);
    return when(
        span.isNotNull().and(size.isNotNull()),
        new Expr.If(
            start.equalTo(stop),
            apply("array", start),
            Functions.failUnless(
                arrives, within, "sequence cannot get from its start to its stop by this step")));
  }
}
