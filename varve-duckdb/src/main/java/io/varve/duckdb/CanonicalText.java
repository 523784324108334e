package io.varve.duckdb;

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
      String label = Quoting.text(name.length + ":" + field.name());
      parts.put(name, label + " || " + framed(values.get(i), field.type(), depth));
    }
    // DuckDB's concat passes over NULL.
    return parts.isEmpty() ? "''" : "concat(" + String.join(", ", parts.values()) + ")";
  }

  private static String framed(String value, Type type, int depth) {
    String text = of(value, type, depth);
    return "strlen(" + text + ") || ':' || " + text;
  }

  private static String of(String value, Type type, int depth) {
    String each = "e" + depth;
    if (type instanceof Type.Decimal decimal) {
      // DuckDB leaves out the 0 before the point when all digits are behind it.
      String text = "CAST(" + value + " AS VARCHAR)";
      if (decimal.scale() == decimal.precision()) {
        text = "regexp_replace(" + text + ", '^(-?)\\.', '\\10.')";
      }
      return decimal.scale() == 0 ? text : "rtrim(rtrim(" + text + ", '0'), '.')";
    } else if (type instanceof Type.ArrayOf array) {
      return joined(
          "list_transform(%s, lambda %s: %s)"
              .formatted(value, each, element(each, array.element(), depth)));
    } else if (type instanceof Type.MapOf map) {
      String entry =
          element(each + ".key", map.key(), depth)
              + " || "
              + element(each + ".value", map.value(), depth);
      return joined(
          "list_sort(list_transform(map_entries(%s), lambda %s: %s))"
              .formatted(value, each, entry));
    } else if (type instanceof Type.Struct struct) {
      List<String> fields =
          struct.fields().stream()
              .map(f -> "struct_extract(" + value + ", " + Quoting.text(f.name()) + ")")
              .toList();
      return "CASE WHEN "
          + value
          + " IS NOT NULL THEN "
          + ofFields(struct.fields(), fields, depth)
          + " END";
    }
    return switch ((Type.Simple) type) {
      case STRING -> value;
      case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, DATE, VOID -> "CAST(" + value + " AS VARCHAR)";
      case FLOAT, DOUBLE ->
          "CASE WHEN isnan(%1$s) THEN '7ff8000000000000' ELSE lower(hex(CAST(CAST(CAST(%1$s AS DOUBLE) AS BIT) AS BLOB))) END"
              .formatted(value);
      case BINARY -> "lower(hex(" + value + "))";
      case TIMESTAMP, TIMESTAMP_NTZ -> "CAST(epoch_us(" + value + ") AS VARCHAR)";
    };
  }

  private static String element(String value, Type type, int depth) {
    return "coalesce(" + framed(value, type, depth + 1) + ", '-')";
  }

  private static String joined(String list) {
    return "array_to_string(" + list + ", '')";
  }
}
