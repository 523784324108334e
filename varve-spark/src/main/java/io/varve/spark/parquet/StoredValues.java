package io.varve.spark.parquet;

import io.varve.Type;
import io.varve.plan.ParquetField;
import io.varve.plan.Types;
import io.varve.spark.syntax.Sql;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Writes the SQL for what is done to a column's values, at any depth, between its file and a plan.
 *
 * @param hybrid whether the file has dates or times that Spark rebases
 */
record StoredValues(boolean hybrid) {
  String corrected(String value, Type type, ParquetField field) {
    return corrected(value, type, field, 0);
  }

  /** Takes how many arrays and maps are around the value. */
  private String corrected(String value, Type type, ParquetField field, int depth) {
    if (field.width().isPresent()) {
      return "if(length(%1$s) < %2$s, rpad(%1$s, %2$s, ' '), %1$s)"
          .formatted(value, field.width().getAsInt());
    } else if (Types.isFloating(type)) {
      // Some writers leave NaN out of a column's bounds, and Spark would skip its rows by them. It
      // skips by nothing in an array or a map.
      return depth > 0 ? value : "nanvl(%s, %s)".formatted(value, Sql.cast("'NaN'", type));
    } else if (hybrid && depth == 0 && (type.equals(Type.DATE) || type.equals(Type.TIMESTAMP))) {
      // Spark would skip rows by a constant that it has rebased, and not every day is in both
      // calendars.
      return (type.equals(Type.DATE)
              ? "date_from_unix_date(unix_date(%s))"
              : "timestamp_micros(unix_micros(%s))")
          .formatted(value);
    } else if (type instanceof Type.Struct struct) {
      List<String> stored = struct.fields().stream().map(each -> Sql.field(value, each)).toList();
      List<String> values = parts(stored, type, field, depth);
      return values.equals(stored)
          ? value
          : "CASE WHEN %s IS NOT NULL THEN %s END"
              .formatted(value, Sql.struct(struct.fields(), values));
    }
    String key = "k" + depth;
    String each = "n" + depth;
    List<String> stored = type instanceof Type.MapOf ? List.of(key, each) : List.of(each);
    List<String> values = parts(stored, type, field, depth + 1);
    if (values.isEmpty() || values.equals(stored)) {
      return value;
    }
    return type instanceof Type.MapOf
        ? "transform_values(transform_keys(%1$s, (%2$s, %3$s) -> %4$s), (%2$s, %3$s) -> %5$s)"
            .formatted(value, key, each, values.get(0), values.get(1))
        : "transform(%s, %s -> %s)".formatted(value, each, values.get(0));
  }

  private List<String> parts(List<String> values, Type type, ParquetField field, int depth) {
    List<Type> types = Types.parts(type);
    return IntStream.range(0, types.size())
        .mapToObj(i -> corrected(values.get(i), types.get(i), field.parts().get(i), depth))
        .toList();
  }
}
