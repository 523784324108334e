package io.varve;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads what {@link Type#toString} writes, and Spark's other names for the same types. */
final class TypeParser {
  private static final Pattern WORD = Pattern.compile("\\w+");
  private static final Pattern TOKEN = Pattern.compile("`(?:[^`]|``)*+`|\\w+|\\S");

  private static final int MAX_DEPTH = 64;

  private final String text;
  private final Deque<String> tokens = new ArrayDeque<>();
  private int depth;

  private TypeParser(String text) {
    this.text = text;
    TOKEN.matcher(text).results().forEach(token -> tokens.add(token.group()));
  }

  static Type parse(String text) {
    TypeParser parser = new TypeParser(text);
    Type type = parser.type();
    if (!parser.tokens.isEmpty()) {
      throw parser.noType();
    }
    return type;
  }

  static String quoted(String name) {
    return WORD.matcher(name).matches() ? name : "`" + name.replace("`", "``") + "`";
  }

  private Type type() {
    if (depth++ > MAX_DEPTH) {
      throw VarveException.usage(
          "the type is nested more than " + MAX_DEPTH + " levels deep", "flatten it");
    }
    Type type = named();
    depth--;
    return type;
  }

  private Type named() {
    return switch (next().toUpperCase(Locale.ROOT)) {
      case "BOOLEAN" -> Type.BOOLEAN;
      case "TINYINT", "BYTE" -> Type.TINYINT;
      case "SMALLINT", "SHORT" -> Type.SMALLINT;
      case "INT", "INTEGER" -> Type.INT;
      case "BIGINT", "LONG" -> Type.BIGINT;
      case "FLOAT", "REAL" -> Type.FLOAT;
      case "DOUBLE" -> Type.DOUBLE;
      case "STRING", "VARCHAR" -> Type.STRING;
      case "BINARY" -> Type.BINARY;
      case "DATE" -> Type.DATE;
      case "TIMESTAMP", "TIMESTAMP_LTZ" -> Type.TIMESTAMP;
      case "TIMESTAMP_NTZ" -> Type.TIMESTAMP_NTZ;
      case "DECIMAL", "DEC", "NUMERIC" -> decimal();
      case "ARRAY" -> closed(new Type.ArrayOf(typeAfter("<")), ">");
      case "MAP" -> closed(new Type.MapOf(typeAfter("<"), typeAfter(",")), ">");
      case "STRUCT" -> struct();
      case "INTERVAL" -> interval();
      case "VOID" -> Type.VOID;
      default -> throw noType();
    };
  }

  private Type interval() {
    return field()
        .map(
            from ->
                new Type.Interval(
                    from,
                    "TO".equalsIgnoreCase(tokens.peek()) && tokens.poll() != null
                        ? field().orElseThrow(this::noType)
                        : from))
        .orElse(Type.Interval.CALENDAR);
  }

  private Optional<Type.Interval.Field> field() {
    Optional<Type.Interval.Field> field =
        Stream.of(Type.Interval.Field.values())
            .filter(each -> each.name().equalsIgnoreCase(tokens.peek()))
            .findFirst();
    field.ifPresent(found -> tokens.remove());
    return field;
  }

  private Type decimal() {
    if (!accept("(")) {
      return new Type.Decimal(10, 0);
    }
    return closed(new Type.Decimal(number(), accept(",") ? number() : 0), ")");
  }

  private Type struct() {
    List<Column> fields = new ArrayList<>();
    expect("<");
    do {
      String name = next();
      if (name.length() > 1 && name.startsWith("`")) {
        name = name.substring(1, name.length() - 1).replace("``", "`");
      }
      fields.add(new Column(name, ":".equals(tokens.peek()) ? typeAfter(":") : type()));
    } while (accept(","));
    return closed(new Type.Struct(fields), ">");
  }

  private Type typeAfter(String token) {
    expect(token);
    return type();
  }

  private Type closed(Type type, String token) {
    expect(token);
    return type;
  }

  private int number() {
    String digits = next();
    if (!digits.matches("\\d{1,4}")) {
      throw noType();
    }
    return Integer.parseInt(digits);
  }

  private void expect(String token) {
    if (!accept(token)) {
      throw noType();
    }
  }

  private boolean accept(String token) {
    return token.equals(tokens.peek()) && tokens.poll() != null;
  }

  private String next() {
    if (tokens.isEmpty()) {
      throw noType();
    }
    return tokens.remove();
  }

  private VarveException noType() {
    return VarveException.usage(
        "there is no type " + text,
        "use STRING, INT, BIGINT, DECIMAL(p,s), DOUBLE, BOOLEAN, DATE or TIMESTAMP");
  }
}
