package io.varve.function;

import static io.varve.Type.BIGINT;
import static io.varve.Type.DATE;
import static io.varve.Type.INT;
import static io.varve.function.FunctionTable.call;
import static io.varve.function.FunctionTable.integer;

import io.varve.Type;
import io.varve.function.Intervals.Unit;
import io.varve.plan.Expr;
import io.varve.plan.NumberFunction;
import io.varve.plan.Operator;
import io.varve.plan.Scalar;
import io.varve.plan.TimeFunction;
import java.time.DayOfWeek;
import java.util.Locale;
import java.util.stream.Stream;

/** Moves dates and times, and measures between them. */
final class TimeArithmetic {
  private TimeArithmetic() {}

  static void addTo(FunctionTable table) {
    table.add(
        "date_add dateadd",
        2,
        3,
        a -> a.size() == 3 ? add(a) : Intervals.addDays(a.as(0, DATE), days(a)));
    table.add(
        "date_sub", 2, 2, a -> Intervals.addDays(a.as(0, DATE), Arithmetic.negative(days(a))));
    table.add("add_months", 2, 2, a -> Intervals.add(a.as(0, DATE), a.integer(1), Unit.MONTH));
    table.add("next_day", 2, 2, TimeArithmetic::nextDay);
    table.add("timestampadd", 3, 3, TimeArithmetic::add);
    table.add(
        "datediff date_diff",
        2,
        3,
        a ->
            a.size() == 3 ? difference(a) : new Expr.Call(TimeFunction.DATEDIFF, a.all(DATE), INT));
    table.add("timestampdiff", 3, 3, TimeArithmetic::difference);
    table.add(
        "months_between",
        2,
        3,
        a ->
            call(
                TimeFunction.MONTHS_BETWEEN,
                Type.DOUBLE,
                a.time(0),
                a.time(1),
                a.withDefaults(2, Expr.of(true)).as(2, Type.BOOLEAN)));
    table.add("from_utc_timestamp", 2, 2, a -> move(TimeFunction.FROM_UTC, a));
    table.add("to_utc_timestamp", 2, 2, a -> move(TimeFunction.TO_UTC, a));
  }

  private static Expr days(Arguments a) {
    return a.type(1).equals(Type.STRING) ? a.integer(1) : Intervals.days(a, 1);
  }

  private static Expr add(Arguments a) {
    return Intervals.add(a.timestamp(2), a.as(1, BIGINT), Unit.of(a, a.constantText(0)));
  }

  private static Expr difference(Arguments a) {
    Unit unit = Unit.of(a, a.constantText(0));
    Expr length =
        unit.months > 0
            ? call(TimeFunction.WHOLE_MONTHS, BIGINT, a.time(1), a.time(2))
            : call(
                Operator.SUBTRACT,
                BIGINT,
                TimeConversions.micros(a, 2),
                TimeConversions.micros(a, 1));
    return call(NumberFunction.QUOTIENT, BIGINT, length, Expr.of(unit.months + unit.micros));
  }

  /** The date a week on, cut back to that weekday. */
  private static Expr nextDay(Arguments a) {
    String name = a.constantText(1).toUpperCase(Locale.ROOT);
    int sinceMonday =
        Stream.of(DayOfWeek.values())
                .filter(
                    day ->
                        day.name().equals(name)
                            || (day.name().startsWith(name)
                                && (name.length() == 2 || name.length() == 3)))
                .findFirst()
                .orElseThrow(() -> a.unsupported("of '" + name + "'", "name a day of the week"))
                .getValue()
            - 1;
    Expr monday =
        call(
            TimeFunction.TRUNCATE,
            DATE,
            Intervals.addDays(a.as(0, DATE), integer(7 - sinceMonday)),
            Expr.of("week"));
    return Intervals.addDays(monday, integer(sinceMonday));
  }

  private static Expr move(Scalar function, Arguments a) {
    return call(function, Type.TIMESTAMP_NTZ, a.time(0), a.text(1)).castTo(Type.TIMESTAMP);
  }
}
