package io.varve.duckdb.syntax;

import static java.util.stream.Collectors.joining;

import io.varve.Type;

/** Renames the fields of structs, at any depth. */
public final class FieldNames {
  private FieldNames() {}

  /** DuckDB casts structs by name, so the value goes by way of a type that has no names. */
  public static String change(String value, Type from, Type to) {
    return from.equals(to)
        ? value
        : "CAST(CAST(%s AS %s) AS %s)".formatted(value, nameless(from), DuckDbTypes.toSql(to));
  }

  private static String nameless(Type type) {
    if (type instanceof Type.ArrayOf array) {
      return nameless(array.element()) + "[]";
    } else if (type instanceof Type.MapOf map) {
      return "MAP(" + nameless(map.key()) + ", " + nameless(map.value()) + ")";
    } else if (type instanceof Type.Struct struct) {
      return struct.fields().stream()
          .map(f -> nameless(f.type()))
          .collect(joining(", ", "TUPLE(", ")"));
    }
    return DuckDbTypes.toSql(type);
  }
}
