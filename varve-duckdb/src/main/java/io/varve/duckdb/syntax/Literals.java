package io.varve.duckdb.syntax;

import static java.util.stream.Collectors.joining;

import io.varve.Bytes;
import io.varve.Column;
import io.varve.Row;
import io.varve.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Java values as DuckDB constants of exactly their type. */
public final class Literals {
  private Literals() {}

  public static String toSql(@Nullable Object value, Type type) {
    if (value instanceof Boolean truth) {
      return truth ? "TRUE" : "FALSE";
    } else if (value != null && (type.equals(Type.BIGINT) || type.equals(Type.INT))) {
      // DuckDB parses this form twice as fast as a cast.
      return DuckDbTypes.toSql(type) + " " + untyped(value, type);
    }
    return "CAST(" + untyped(value, type) + " AS " + DuckDbTypes.toSql(type) + ")";
  }

  public static long micros(Instant instant) {
    return Math.addExact(
        Math.multiplyExact(instant.getEpochSecond(), 1_000_000),
        instant.get(ChronoField.MICRO_OF_SECOND));
  }

  private static String untyped(@Nullable Object value, Type type) {
    if (value == null) {
      return "NULL";
    } else if (type instanceof Type.ArrayOf array) {
      return ((List<?>) value)
          .stream().map(e -> toSql(e, array.element())).collect(joining(", ", "[", "]"));
    } else if (type instanceof Type.MapOf map) {
      return ((Map<?, ?>) value)
          .entrySet().stream()
              .map(e -> toSql(e.getKey(), map.key()) + ": " + toSql(e.getValue(), map.value()))
              .collect(joining(", ", "MAP {", "}"));
    } else if (type instanceof Type.Struct struct) {
      StringJoiner fields = new StringJoiner(", ", "{", "}");
      for (int i = 0; i < struct.fields().size(); i++) {
        Column field = struct.fields().get(i);
        fields.add(Quoting.text(field.name()) + ": " + toSql(((Row) value).get(i), field.type()));
      }
      return fields.toString();
    } else if (value instanceof Bytes bytes) {
      return "unhex('" + bytes + "')";
    } else if (value instanceof BigDecimal decimal) {
      return Quoting.text(decimal.toPlainString());
    } else if (value instanceof LocalDate date) {
      return date.getYear() >= 1 && date.getYear() <= 9999
          ? Quoting.text(date.toString())
          : "DATE '1970-01-01' + " + date.toEpochDay();
    } else if (value instanceof Instant instant) {
      return "make_timestamptz(" + micros(instant) + ")";
    } else if (value instanceof LocalDateTime time) {
      return "make_timestamp(" + micros(time.toInstant(ZoneOffset.UTC)) + ")";
    }
    return Quoting.text(value.toString());
  }
}
