package io.varve.function;

import static io.varve.Type.DATE;
import static io.varve.Type.INT;
import static io.varve.function.FunctionTable.call;
import static io.varve.function.FunctionTable.integer;

import io.varve.Type;
import io.varve.plan.Expr;
import io.varve.plan.NumberFunction;
import io.varve.plan.Operator;
import io.varve.plan.TimeFunction;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The parts of dates and times, and cutting them off. */
final class TimeFields {
  /** Spark's names for units, other than the plain ones. */
  private static final Map<String, String> SYNONYMS = new HashMap<>();

  static {
    Stream.of(
            "year y years yr yrs",
            "quarter qtr",
            "month mon mons months",
            "week w weeks",
            "day d days",
            "dayofweek dow",
            "dayofweek_iso dow_iso",
            "hour h hours hr hrs",
            "minute m min mins minutes",
            "second s sec secs seconds")
        .map(names -> List.of(names.split(" ", -1)))
        .forEach(names -> names.forEach(name -> SYNONYMS.put(name, names.get(0))));
  }

  private TimeFields() {}

  static void addTo(FunctionTable table) {
    table.add("year", TimeFunction.YEAR, INT, DATE);
    table.add("quarter", TimeFunction.QUARTER, INT, DATE);
    table.add("month", TimeFunction.MONTH, INT, DATE);
    table.add("day dayofmonth", TimeFunction.DAY, INT, DATE);
    table.add("dayofyear", TimeFunction.DAY_OF_YEAR, INT, DATE);
    table.add("weekofyear", TimeFunction.ISO_WEEK, INT, DATE);
    table.add(
        "dayofweek",
        1,
        1,
        a ->
            call(
                Operator.ADD,
                INT,
                call(NumberFunction.REMAINDER, INT, isoDay(a), integer(7)),
                integer(1)));
    table.add("weekday", 1, 1, a -> call(Operator.SUBTRACT, INT, isoDay(a), integer(1)));
    table.add("hour", 1, 1, a -> call(TimeFunction.HOUR, INT, a.time(0)));
    table.add("minute", 1, 1, a -> call(TimeFunction.MINUTE, INT, a.time(0)));
    table.add("second", 1, 1, a -> call(TimeFunction.SECOND, INT, a.time(0)));
    table.add("extract date_part datepart", 2, 2, TimeFields::extract);
    table.add("last_day", TimeFunction.LAST_DAY, DATE, DATE);
    table.add("trunc", 2, 2, a -> truncate(a, a.as(0, DATE), a.constantText(1)));
    table.add(
        "date_trunc", 2, 2, a -> truncate(a, a.time(1), a.constantText(0)).castTo(Type.TIMESTAMP));
  }

  static Expr isoDay(Arguments a) {
    return call(TimeFunction.ISO_DAY, INT, a.as(0, DATE));
  }

  private static Expr extract(Arguments a) {
    String name = a.constantText(0).toLowerCase(Locale.ROOT);
    String field = SYNONYMS.getOrDefault(name, name);
    Arguments source = a.from(1);
    if (a.type(1) instanceof Type.Interval) {
      return IntervalFunctions.extract(a, field, a.get(1));
    }
    return switch (field) {
      case "year", "quarter", "month", "day", "dayofweek", "hour", "minute" ->
          Functions.call(field, source.operands());
      case "week" -> call(TimeFunction.ISO_WEEK, INT, source.as(0, DATE));
      case "yearofweek" -> call(TimeFunction.ISO_YEAR, INT, source.as(0, DATE));
      case "doy" -> call(TimeFunction.DAY_OF_YEAR, INT, source.as(0, DATE));
      case "dayofweek_iso" -> isoDay(source);
      case "second" -> call(TimeFunction.EXACT_SECOND, new Type.Decimal(8, 6), source.time(0));
      default -> throw a.unsupported("of " + name, "see docs/functions.md for the fields");
    };
  }

  /** Spark gives NULL for a unit that it does not know, which is never what was meant. */
  private static Expr truncate(Arguments a, Expr time, String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    String unit =
        switch (lower) {
          case "yyyy", "yy" -> "year";
          case "mm", "mon" -> "month";
          case "dd" -> "day";
          default -> lower;
        };
    List<String> units =
        List.of(
            "year",
            "quarter",
            "month",
            "week",
            "day",
            "hour",
            "minute",
            "second",
            "millisecond",
            "microsecond");
    List<String> allowed =
        time.type().equals(DATE) ? units.subList(0, units.indexOf("day")) : units;
    if (!allowed.contains(unit)) {
      throw a.unsupported("to '" + name + "'", "use one of " + allowed);
    }
    return call(TimeFunction.TRUNCATE, time.type(), time, Expr.of(unit));
  }
}
