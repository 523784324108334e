package io.varve.duckdb.syntax;

import static java.util.stream.Collectors.joining;

import io.varve.Type;

/** Varve's types as DuckDB writes them. */
public final class DuckDbTypes {
  private DuckDbTypes() {}

  public static String toSql(Type type) {
    if (type instanceof Type.ArrayOf array) {
      return toSql(array.element()) + "[]";
    } else if (type instanceof Type.MapOf map) {
      return "MAP(" + toSql(map.key()) + ", " + toSql(map.value()) + ")";
    } else if (type instanceof Type.Struct struct) {
      return struct.fields().stream()
          .map(field -> Quoting.name(field.name()) + " " + toSql(field.type()))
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
