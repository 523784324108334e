package io.varve.function;

import static io.varve.Type.BIGINT;
import static io.varve.Type.DATE;
import static io.varve.Type.INT;
import static io.varve.Type.STRING;
import static io.varve.Type.TIMESTAMP;
import static io.varve.Type.TIMESTAMP_NTZ;
import static io.varve.function.FunctionTable.call;

import io.varve.Type;
import io.varve.function.value.TimePattern;
import io.varve.plan.Expr;
import io.varve.plan.Iteration;
import io.varve.plan.NumberFunction;
import io.varve.plan.Operator;
import io.varve.plan.TimeFunction;
import io.varve.plan.Types;
import io.varve.plan.VolatileFunction;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;

/** Dates and times from text, numbers and the clock, and back. */
final class TimeConversions {
  private static final Expr EPOCH = new Expr.Literal(LocalDate.EPOCH, DATE);
  private static final Expr PATTERN = Expr.of("yyyy-MM-dd HH:mm:ss");
  private static final long MICROS_PER_SECOND = 1_000_000;

  private TimeConversions() {}

  static void addTo(FunctionTable table) {
    table.add("current_date curdate", VolatileFunction.CURRENT_DATE, DATE);
    table.add("current_timestamp now", VolatileFunction.CURRENT_TIMESTAMP, TIMESTAMP);
    table.add("make_date", TimeFunction.MAKE_DATE, DATE, INT, INT, INT);
    table.add("to_date", 1, 2, a -> read(a, DATE, false));
    table.add("try_to_date", 1, 2, a -> read(a, DATE, true));
    table.add("to_timestamp to_timestamp_ltz", 1, 2, a -> read(a, TIMESTAMP, false));
    table.add("try_to_timestamp", 1, 2, a -> read(a, TIMESTAMP, true));
    table.add("to_timestamp_ntz", 1, 2, a -> read(a, TIMESTAMP_NTZ, false));
    table.add("date_format", 2, 2, a -> format(a, a.time(0)));
    table.add("dayname", 1, 1, a -> name(a, "EEE"));
    table.add("monthname", 1, 1, a -> name(a, "MMM"));
    table.add(
        "from_unixtime",
        1,
        2,
        a -> format(a.withDefaults(1, PATTERN), ofCount(a.as(0, BIGINT), MICROS_PER_SECOND)));
    table.add("unix_timestamp", 0, 2, TimeConversions::unixTime);
    table.add("to_unix_timestamp", 1, 2, TimeConversions::unixTime);
    table.add(
        "unix_date", 1, 1, a -> call(TimeFunction.DATEDIFF, INT, exactly(a, DATE).get(0), EPOCH));
    table.add("unix_seconds", 1, 1, a -> exactly(a, TIMESTAMP).get(0).castTo(BIGINT));
    table.add(
        "unix_millis", 1, 1, a -> call(TimeFunction.MILLIS, BIGINT, exactly(a, TIMESTAMP).time(0)));
    table.add("unix_micros", 1, 1, a -> micros(exactly(a, TIMESTAMP), 0));
    table.add("date_from_unix_date", 1, 1, a -> Intervals.addDays(EPOCH, a.integer(0)));
    table.add("timestamp_seconds", 1, 1, a -> sinceEpoch(a, MICROS_PER_SECOND));
    table.add("timestamp_millis", 1, 1, a -> sinceEpoch(a, 1000));
    table.add("timestamp_micros", 1, 1, a -> sinceEpoch(a, 1));
    for (Type type :
        List.of(
            Type.BOOLEAN,
            Type.TINYINT,
            Type.SMALLINT,
            INT,
            BIGINT,
            Type.FLOAT,
            Type.DOUBLE,
            STRING,
            Type.BINARY,
            DATE,
            TIMESTAMP)) {
      table.add(
          type.toString().toLowerCase(Locale.ROOT),
          1,
          1,
          a -> Functions.cast(a.get(0), type, false));
    }
  }

  static Expr micros(Arguments a, int i) {
    return call(TimeFunction.MICROS, BIGINT, a.time(i));
  }

  private static Arguments exactly(Arguments a, Type type) {
    a.require(a.type(0).equals(type) || a.type(0).equals(Type.VOID));
    return a.with(a.as(0, type));
  }

  private static Expr read(Arguments a, Type type, boolean orNull) {
    if (Types.isTime(a.type(0))
        || (a.size() == 1 && type.equals(TIMESTAMP) && Types.isNumeric(a.type(0)))) {
      return Casts.cast(a.get(0), type, orNull);
    } else if (a.size() == 1) {
      return Casts.cast(a.text(0), type, orNull);
    } else if (a.function().endsWith("ntz")
        && TimePattern.of(a.constantText(1)).parts().stream()
            .anyMatch(part -> part.matches("[XxZzVO]+"))) {
      throw a.unsupported("with a zone in its pattern", "use to_timestamp");
    } else if (!TimePattern.of(a.constantText(1)).canParse()) {
      throw a.unsupported(
          "with E, F, Q or q in its pattern", "take that part out of the text first");
    }
    return call(
            orNull ? TimeFunction.TRY_PARSE : TimeFunction.PARSE,
            TIMESTAMP_NTZ,
            a.text(0),
            Expr.of(a.constantText(1)))
        .castTo(type);
  }

  private static Expr format(Arguments a, Expr time) {
    TimePattern unused = TimePattern.of(a.constantText(1));
    return call(TimeFunction.FORMAT, STRING, time, Expr.of(a.constantText(1)));
  }

  private static Expr name(Arguments a, String pattern) {
    return call(TimeFunction.FORMAT, STRING, a.as(0, DATE).castTo(TIMESTAMP_NTZ), Expr.of(pattern));
  }

  private static Expr unixTime(Arguments given) {
    Arguments a =
        given.withDefaults(0, call(VolatileFunction.CURRENT_TIMESTAMP, TIMESTAMP), PATTERN);
    a.require(!Types.isNumeric(a.type(0)));
    return call(
        NumberFunction.QUOTIENT,
        BIGINT,
        micros(a.with(read(a, TIMESTAMP_NTZ, false)), 0),
        Expr.of(MICROS_PER_SECOND));
  }

  private static Expr sinceEpoch(Arguments a, long micros) {
    if (micros == MICROS_PER_SECOND
        && (Types.isFloating(a.type(0))
            || (a.type(0) instanceof Type.Decimal type && type.scale() <= 6))) {
      return Types.isFloating(a.type(0))
          ? Iteration.let(
              a.as(0, Type.DOUBLE),
              x ->
                  FunctionTable.when(
                          FunctionTable.apply("abs", x)
                              .atMost(new Expr.Literal(Double.MAX_VALUE, Type.DOUBLE)),
                          x)
                      .castTo(TIMESTAMP))
          : a.get(0).castTo(TIMESTAMP);
    }
    a.require(Types.isIntegral(a.type(0)) || a.type(0).equals(Type.VOID));
    return ofCount(a.as(0, BIGINT), micros).castTo(TIMESTAMP);
  }

  private static Expr ofCount(Expr count, long micros) {
    return call(
        TimeFunction.OF_MICROS,
        TIMESTAMP_NTZ,
        call(Operator.MULTIPLY, BIGINT, count, Expr.of(micros)));
  }

  /**
   * The time that a word such as {@code 'today'} stands for, in a literal that is cast to a time.
   * Anything else stays.
   */
  static Expr special(Expr value, Type type) {
    if (!(Types.isTime(type)
        && value instanceof Expr.Literal literal
        && literal.value() instanceof String word)) {
      return value;
    }
    Expr today = call(VolatileFunction.CURRENT_DATE, DATE);
    return switch (word.trim().toLowerCase(Locale.ROOT)) {
      case "epoch" -> EPOCH;
      case "now" -> call(VolatileFunction.CURRENT_TIMESTAMP, TIMESTAMP);
      case "today" -> today;
      case "yesterday" -> Intervals.addDays(today, FunctionTable.integer(-1));
      case "tomorrow" -> Intervals.addDays(today, FunctionTable.integer(1));
      default -> value;
    };
  }
}
