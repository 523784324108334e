package io.varve.function;

import static io.varve.Type.DATE;
import static io.varve.Type.INT;
import static io.varve.Type.STRING;
import static io.varve.Type.TIMESTAMP;
import static io.varve.Type.TIMESTAMP_NTZ;
import static io.varve.function.FunctionTable.apply;
import static io.varve.function.FunctionTable.call;
import static io.varve.function.FunctionTable.orNull;

import io.varve.Type;
import io.varve.function.value.Invocation;
import io.varve.function.value.TextValues;
import io.varve.plan.Expr;
import io.varve.plan.Positions;
import io.varve.plan.Scalar;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;

/** Makes timestamps of their fields, and moves them between zones. */
final class TimeMaking {
  private static final List<Type> FIELDS =
      List.of(INT, INT, INT, INT, INT, new Type.Decimal(16, 6));

  private TimeMaking() {}

  static void addTo(FunctionTable table) {
    for (String name : List.of("make_timestamp", "make_timestamp_ltz", "make_timestamp_ntz")) {
      Type type = name.endsWith("ntz") ? TIMESTAMP_NTZ : TIMESTAMP;
      List<Type> parameters =
          type.equals(TIMESTAMP) ? Positions.concat(FIELDS, List.of(STRING)) : FIELDS;
      add(table, name, type, parameters, TimeMaking::make);
      add(table, "try_" + name, type, parameters, orNull(TimeMaking::make));
    }
    Scalar convert =
        table.implement(
            "convert_timezone",
            c ->
                ((LocalDateTime) c.get(2))
                    .atZone(TextValues.zone(c.text(0)))
                    .withZoneSameInstant(TextValues.zone(c.text(1)))
                    .toLocalDateTime());
    table.add(
        "convert_timezone",
        2,
        3,
        a ->
            call(
                convert,
                TIMESTAMP_NTZ,
                a.size() == 2 ? Expr.of("UTC") : a.text(0),
                a.text(a.size() - 2),
                a.as(a.size() - 1, TIMESTAMP_NTZ)));
    table.add("current_timezone", 0, 0, a -> Expr.of("UTC"));
    table.add("localtimestamp", 0, 0, a -> apply("now").castTo(TIMESTAMP_NTZ));
  }

  /** A date alone gives its start. */
  private static void add(
      FunctionTable table,
      String name,
      Type type,
      List<Type> parameters,
      FunctionTable.Implementation make) {
    Scalar function = table.implement(name, make);
    table.add(
        name,
        1,
        parameters.size(),
        a -> {
          a.require(a.size() == 1 || a.size() >= FIELDS.size());
          return a.size() == 1
              ? Casts.cast(a.as(0, DATE), type, false)
              : new Expr.Call(function, a.as(parameters.toArray(Type[]::new)), type);
        });
  }

  /** A second of 60 is the start of the next minute. */
  private static Object make(Invocation call) {
    BigDecimal seconds = call.decimal(5);
    if (seconds.signum() < 0 || seconds.compareTo(BigDecimal.valueOf(60)) > 0) {
      throw new IllegalArgumentException("a minute has no second " + seconds.toPlainString());
    }
    LocalDateTime time =
        LocalDateTime.of(
                call.integer(0), call.integer(1), call.integer(2), call.integer(3), call.integer(4))
            .plusNanos(seconds.movePointRight(9).longValueExact());
    Instant instant =
        time.atZone(call.size() > FIELDS.size() ? TextValues.zone(call.text(6)) : ZoneOffset.UTC)
            .toInstant();
    long unused = Math.multiplyExact(instant.getEpochSecond(), 1_000_000);
    return call.result().equals(TIMESTAMP) ? instant : time;
  }
}
