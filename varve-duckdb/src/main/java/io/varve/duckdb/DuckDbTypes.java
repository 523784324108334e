package io.varve.duckdb;

import static java.util.stream.Collectors.joining;

import io.varve.Type;

/** Varve's types as DuckDB spells them. */
final class DuckDbTypes {
  private DuckDbTypes() {}

  static String spell(Type type) {
    if (type instanceof Type.ArrayOf array) {
      return spell(array.element()) + "[]";
    } else if (type instanceof Type.MapOf map) {
      return "MAP(" + spell(map.key()) + ", " + spell(map.value()) + ")";
    } else if (type instanceof Type.Struct struct) {
      return struct.fields().stream()
          .map(field -> Quoting.name(field.name()) + " " + spell(field.type()))
          .collect(joining(", ", "STRUCT(", ")"));
    } else if (type instanceof Type.Simple simple) {
      return switch (simple) {
        case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DATE -> simple.name();
        case VOID -> "INT";
        case STRING -> "VARCHAR";
        case BINARY -> "BLOB";
        case TIMESTAMP -> "TIMESTAMPTZ";
        case TIMESTAMP_NTZ -> "TIMESTAMP";
      };
    }
    return type.toString();
  }
}
