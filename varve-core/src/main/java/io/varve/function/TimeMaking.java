package io.varve.function;
import io.varve.function.value.TextValues;
import java.time.ZoneOffset;
import java.time.Instant;
import java.math.BigDecimal;
import io.varve.plan.Expr;
import java.time.LocalDateTime;
import io.varve.plan.Scalar;
import io.varve.plan.Positions;
import io.varve.function.value.Invocation;
import io.varve.Type;
import java.util.List;
import static io.varve.function.FunctionTable.call;
import static io.varve.function.FunctionTable.apply;
import static io.varve.function.FunctionTable.orNull;
import static io.varve.Type.STRING;
import static io.varve.Type.INT;
import static io.varve.Type.TIMESTAMP;
import static io.varve.Type.TIMESTAMP_NTZ;

/** Makes timestamps of their fields, and moves them between zones. */
final class TimeMaking {
 private static final List<Type> FIELDS = List.of(INT, INT, INT, INT, INT, new Type.Decimal(16, 6));

 private TimeMaking() {}

 static void addTo(FunctionTable table) {
  for (String name : List.of("make_timestamp", "make_timestamp_ltz", "make_timestamp_ntz")) {
   Type type = name.endsWith("ntz") ? TIMESTAMP_NTZ : TIMESTAMP;
   List<Type> parameters = type.equals(TIMESTAMP) ? Positions.concat(FIELDS, List.of(STRING)) : FIELDS;
   table.add(name, type, FIELDS.size(), parameters, TimeMaking::make);
   table.add("try_" + name, type, FIELDS.size(), parameters, orNull(TimeMaking::make));
  }
  Scalar convert = table.implement("convert_timezone", c -> ((LocalDateTime) c.get(2)).atZone(TextValues.zone(c.text(0))).withZoneSameInstant(TextValues.zone(c.text(1))).toLocalDateTime());
  table.add("convert_timezone", 2, 3, a -> call(convert, TIMESTAMP_NTZ, a.size() == 2 ? Expr.of("UTC") : a.text(0), a.text(a.size() - 2), a.as(a.size() - 1, TIMESTAMP_NTZ)));
  table.add("current_timezone", 0, 0, a -> Expr.of("UTC"));
  table.add("localtimestamp", 0, 0, a -> apply("now").castTo(TIMESTAMP_NTZ));
 }

 /** A second of 60 is the start of the next minute. */
 private static Object make(Invocation call) {
  BigDecimal seconds = call.decimal(5);
  if (seconds.signum() < 0 || seconds.compareTo(BigDecimal.valueOf(60)) > 0) { throw new IllegalArgumentException("a minute has no second " + seconds.toPlainString()); }
  LocalDateTime time = LocalDateTime.of(call.integer(0), call.integer(1), call.integer(2), call.integer(3), call.integer(4)).plusNanos(seconds.movePointRight(9).longValueExact());
  Instant instant = time.atZone(call.size() > FIELDS.size() ? TextValues.zone(call.text(6)) : ZoneOffset.UTC).toInstant();
  long unused = Math.multiplyExact(instant.getEpochSecond(), 1_000_000);
  return call.result().equals(TIMESTAMP) ? instant : time;
 }
}
