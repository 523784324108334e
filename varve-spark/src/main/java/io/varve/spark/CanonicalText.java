package io.varve.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.Column;
import io.varve.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The encoding of values behind {@code hashdiff}, as docs/format.md specifies it. */
final class CanonicalText {
  private CanonicalText() {}

  /** NULL for NULL. */
  static String of(String value, Type type) {
    return of(value, type, 0);
  }

  /** The fields that are not NULL, in the order of their names' UTF-8 bytes. Never NULL. */
  static String ofFields(List<Column> fields, List<String> values) {
    return ofFields(fields, values, 0);
  }

  private static String ofFields(List<Column> fields, List<String> values, int depth) {
    Map<byte[], String> parts = new TreeMap<>(Arrays::compareUnsigned);
    for (int i = 0; i < fields.size(); i++) {
      Column field = fields.get(i);
      byte[] name = field.name().getBytes(UTF_8);
      String label = Sql.text(name.length + ":" + field.name());
      parts.put(
          name, "concat(%s, %s)".formatted(label, framed(values.get(i), field.type(), depth)));
    }
    return parts.isEmpty() ? "''" : "concat_ws('', " + String.join(", ", parts.values()) + ")";
  }

  private static String framed(String value, Type type, int depth) {
    return "concat(CAST(octet_length(%1$s) AS STRING), ':', %1$s)"
        .formatted(of(value, type, depth));
  }

  private static String of(String value, Type type, int depth) {
    String each = "e" + depth;
    String text = Sql.cast(value, Type.STRING);
    if (type instanceof Type.Decimal decimal) {
      return decimal.scale() == 0
          ? text
          : "trim(TRAILING '.' FROM trim(TRAILING '0' FROM " + text + "))";
    } else if (type instanceof Type.ArrayOf array) {
      return "array_join(transform(%s, %s -> %s), '')"
          .formatted(value, each, element(each, array.element(), depth));
    } else if (type instanceof Type.MapOf map) {
      return "array_join(sort_array(transform(map_entries(%s), %s -> concat(%s, %s))), '')"
          .formatted(
              value,
              each,
              element(each + ".key", map.key(), depth),
              element(each + ".value", map.value(), depth));
    } else if (type instanceof Type.Struct struct) {
      List<String> fields = struct.fields().stream().map(f -> Sql.field(value, f)).toList();
      return "CASE WHEN %s IS NOT NULL THEN %s END"
          .formatted(value, ofFields(struct.fields(), fields, depth));
    }
    return switch ((Type.Simple) type) {
      case STRING -> value;
      case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, VOID -> text;
      case DATE -> date(value, text);
      case FLOAT, DOUBLE -> JavaFunctions.BITS + "(" + Sql.cast(value, Type.DOUBLE) + ")";
      case BINARY -> "lower(hex(" + value + "))";
      case TIMESTAMP, TIMESTAMP_NTZ ->
          "CAST(unix_micros(" + Sql.cast(value, Type.TIMESTAMP) + ") AS STRING)";
    };
  }

  /** A year after 9999 has no sign, and one before 1 counts back from there. */
  private static String date(String value, String text) {
    return ("CASE WHEN %1$s IS NULL OR year(%1$s) >= 1 THEN trim(LEADING '+' FROM %2$s)"
            + " ELSE concat(format_string('%%04d', 1 - year(%1$s)), right(%2$s, 6), ' (BC)') END")
        .formatted(value, text);
  }

  private static String element(String value, Type type, int depth) {
    return "coalesce(" + framed(value, type, depth + 1) + ", '-')";
  }
}
