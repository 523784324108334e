package io.varve.duckdb.function;

import io.varve.duckdb.callback.Callback;
import io.varve.duckdb.syntax.Sql;
import io.varve.plan.Expr;
import io.varve.plan.TimeFunction;
import java.util.List;

/** Writes the SQL for each {@link TimeFunction}. */
public final class TimeSql {
  private static final String SECOND_OF_DAY =
      "(hour(%1$s) * 3600 + minute(%1$s) * 60 + second(%1$s))";

  private TimeSql() {}

  public static String toSql(TimeFunction function, Expr.Call call, List<String> operands) {
    String value =
        switch (function) {
          case YEAR -> Sql.function("year", operands);
          case QUARTER -> Sql.function("quarter", operands);
          case MONTH -> Sql.function("month", operands);
          case DAY -> Sql.function("day", operands);
          case DAY_OF_YEAR -> Sql.function("dayofyear", operands);
          case ISO_DAY -> Sql.function("isodow", operands);
          case ISO_WEEK -> Sql.function("week", operands);
          case ISO_YEAR -> Sql.function("isoyear", operands);
          case LAST_DAY -> Sql.function("last_day", operands);
          case HOUR -> Sql.function("hour", operands);
          case MINUTE -> Sql.function("minute", operands);
          case SECOND -> Sql.function("second", operands);
          case EXACT_SECOND -> Sql.fill("CAST(microsecond($0) AS INT) * 0.000001", operands);
          case MILLIS -> floorDivide(Sql.function("epoch_us", operands), 1000);
          case MICROS -> Sql.function("epoch_us", operands);
          case OF_MICROS -> Sql.function("make_timestamp", operands);
          case MAKE_DATE -> Sql.function("make_date", operands);
          case ADD_DAYS -> Sql.infix("+", operands);
          case ADD_MONTHS -> Sql.fill("$0 + to_months($1)", operands);
          case ADD_MICROS -> Sql.fill("make_timestamp(epoch_us($0) + $1)", operands);
          case DATEDIFF -> Sql.infix("-", operands);
          case WHOLE_MONTHS -> wholeMonths(operands);
          case MONTHS_BETWEEN -> monthsBetween(operands);
          case TRUNCATE -> Sql.fill("date_trunc($1, $0)", operands);
          case FORMAT -> pattern(call).format(operands.get(0));
          case PARSE ->
              Sql.let(
                  operands,
                  v ->
                      "coalesce(%s, CASE WHEN %s IS NOT NULL THEN error('cannot read ''' || %s || ''' as ' || %s || '; try_to_timestamp would give NULL') END)"
                          .formatted(pattern(call).parse(v.get(0)), v.get(0), v.get(0), v.get(1)));
          case TRY_PARSE -> pattern(call).parse(operands.get(0));
          case FROM_UTC -> moved(Callback.FROM_UTC, operands);
          case TO_UTC -> moved(Callback.TO_UTC, operands);
        };
    return Sql.cast(value, call.type());
  }

  static String floorDivide(String value, long divisor) {
    return Sql.fill("($0 // " + divisor + " - CAST($0 % " + divisor + " < 0 AS INT))", value);
  }

  private static TimePatternSql pattern(Expr.Call call) {
    return new TimePatternSql((String) Sql.constant(call, 1));
  }

  /** The JDK's rules for zones and their gaps are Spark's. */
  private static String moved(Callback java, List<String> operands) {
    return "make_timestamp(CAST("
        + java.sql("epoch_us(" + operands.get(0) + ")", operands.get(1))
        + " AS BIGINT))";
  }

  /** Counts the whole days first, and then the months in them, as java.time does. */
  private static String wholeMonths(List<String> operands) {
    String end = "CAST($0 AS DATE) + CAST((epoch_us($1) - epoch_us($0)) // 86400000000 AS INT)";
    return Sql.fill(
        "((year(%1$s) - year($0)) * 384 + (month(%1$s) - month($0)) * 32 + day(%1$s) - day($0)) // 32"
            .formatted(end),
        operands);
  }

  private static String monthsBetween(List<String> operands) {
    String months =
        "(year($0) - year($1)) * 12 + month($0) - month($1) + CASE"
            + " WHEN day($0) = day($1) OR day($0) = day(last_day($0)) AND day($1) = day(last_day($1)) THEN 0e0"
            + " ELSE ((day($0) - day($1)) * 86400 + %s - %s) / 2678400e0 END"
                .formatted(SECOND_OF_DAY.formatted("$0"), SECOND_OF_DAY.formatted("$1"));
    return Sql.fill(
        "CASE WHEN $1 THEN floor($0 * 1e8 + 0.5e0) / 1e8 WHEN NOT $1 THEN $0 END",
        Sql.fill(months, operands.subList(0, 2)),
        operands.get(2));
  }
}
