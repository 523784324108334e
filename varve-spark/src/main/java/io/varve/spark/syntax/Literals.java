package io.varve.spark.syntax;

import io.varve.Bytes;
import io.varve.Column;
import io.varve.Row;
import io.varve.Type;
import io.varve.plan.Types;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Java values as Spark constants of exactly their type. */
public final class Literals {
  private Literals() {}

  public static String toSql(@Nullable Object value, Type type) {
    if (value instanceof Boolean truth) {
      return truth ? "TRUE" : "FALSE";
    } else if (value instanceof String text) {
      return Sql.text(text);
    } else if (value instanceof Long number) {
      return "(" + number + "L)";
    }
    return Sql.cast(value == null ? "NULL" : untyped(value, type), type);
  }

  private static String untyped(Object value, Type type) {
    if (type instanceof Type.ArrayOf array) {
      return Sql.function(
          "array", ((List<?>) value).stream().map(e -> toSql(e, array.element())).toList());
    } else if (type instanceof Type.MapOf map) {
      return Sql.function(
          "map",
          ((Map<?, ?>) value)
              .entrySet().stream()
                  .map(e -> toSql(e.getKey(), map.key()) + ", " + toSql(e.getValue(), map.value()))
                  .toList());
    } else if (type instanceof Type.Struct struct) {
      List<Column> fields = struct.fields();
      return Sql.struct(
          fields,
          IntStream.range(0, fields.size())
              .mapToObj(i -> toSql(((Row) value).get(i), fields.get(i).type()))
              .toList());
    } else if (value instanceof Bytes bytes) {
      return "X'" + bytes + "'";
    } else if (value instanceof BigDecimal decimal) {
      return Sql.text(decimal.toPlainString());
    } else if (value instanceof LocalDate date) {
      return "date_from_unix_date(" + date.toEpochDay() + ")";
    } else if (Types.isTime(type)) {
      return "timestamp_micros(" + JavaValues.toSpark(value, type) + "L)";
    }
    return Types.isIntegral(type) ? value.toString() : Sql.text(value.toString());
  }
}
