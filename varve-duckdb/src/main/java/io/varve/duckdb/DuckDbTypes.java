package io.varve.duckdb;

import static java.util.stream.Collectors.joining;

import io.varve.Column;
import io.varve.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Varve's types as DuckDB spells them, and back. */
final class DuckDbTypes {
  private static final Pattern TOKEN =
      Pattern.compile("\"(?:[^\"]|\"\")*+\"|TIME(?:STAMP)? WITH TIME ZONE|\\w+|\\[\\d*]|\\S");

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

  /**
   * The type that holds the values of one of DuckDB's, if there is one. Nanoseconds are cut to
   * microseconds.
   */
  static Optional<Type> parse(String spelling) {
    Deque<String> tokens = new ArrayDeque<>();
    TOKEN.matcher(spelling).results().forEach(token -> tokens.add(token.group()));
    try {
      return Optional.of(type(tokens));
    } catch (NoSuchElementException unsupported) {
      return Optional.empty();
    }
  }

  private static Type type(Deque<String> tokens) {
    Type type =
        switch (tokens.remove()) {
          case "BOOLEAN" -> Type.BOOLEAN;
          case "TINYINT" -> Type.TINYINT;
          case "SMALLINT", "UTINYINT" -> Type.SMALLINT;
          case "INTEGER", "USMALLINT" -> Type.INT;
          case "BIGINT", "UINTEGER" -> Type.BIGINT;
          case "UBIGINT" -> new Type.Decimal(20, 0);
          case "FLOAT" -> Type.FLOAT;
          case "DOUBLE" -> Type.DOUBLE;
          case "VARCHAR", "UUID", "JSON", "TIME", "\"NULL\"" -> Type.STRING;
          case "BLOB" -> Type.BINARY;
          case "DATE" -> Type.DATE;
          case "TIMESTAMP WITH TIME ZONE", "TIMESTAMPTZ_NS" -> Type.TIMESTAMP;
          case "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS" -> Type.TIMESTAMP_NTZ;
          case "DECIMAL" -> {
            List<Integer> size = arguments(tokens, rest -> Integer.valueOf(rest.remove()));
            yield new Type.Decimal(size.get(0), size.get(1));
          }
          case "MAP" -> {
            List<Type> parts = arguments(tokens, DuckDbTypes::type);
            yield new Type.MapOf(parts.get(0), parts.get(1));
          }
          case "STRUCT" ->
              new Type.Struct(
                  arguments(tokens, rest -> new Column(unquoted(rest.remove()), type(rest))));
          default -> throw new NoSuchElementException();
        };
    while (!tokens.isEmpty() && tokens.element().startsWith("[")) {
      tokens.remove();
      type = new Type.ArrayOf(type);
    }
    return type;
  }

  private static <T> List<T> arguments(Deque<String> tokens, Function<Deque<String>, T> argument) {
    List<T> arguments = new ArrayList<>();
    while (!tokens.remove().equals(")")) {
      arguments.add(argument.apply(tokens));
    }
    return arguments;
  }

  private static String unquoted(String name) {
    return name.startsWith("\"")
        ? name.substring(1, name.length() - 1).replace("\"\"", "\"")
        : name;
  }
}
