package io.varve.sql.lex;

import static java.util.stream.Collectors.joining;

import io.varve.Bytes;
import io.varve.VarveException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Puts values in place of a script's {@code :name} markers. Each becomes one literal, so no value
 * can be read as SQL.
 */
public final class Parameters {
  private Parameters() {}

  /**
   * A marker without a value stays, and is refused where it stands. Names match in any letter case.
   */
  public static String bind(String script, Map<String, ?> values) {
    if (values.isEmpty()) {
      return script;
    }
    Map<String, String> literals = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    values.forEach((name, value) -> literals.put(name, literal(value)));
    List<Token> tokens = Lexer.tokens(script);
    StringBuilder bound = new StringBuilder();
    int done = 0;
    for (int i = 0; i + 1 < tokens.size(); i++) {
      Token colon = tokens.get(i);
      Token name = tokens.get(i + 1);
      if (colon.is(":")
          && name.isName()
          && name.offset() == colon.end()
          && literals.containsKey(name.value())
          && (i == 0 || !endsAValueAt(tokens.get(i - 1), colon.offset()))) {
        bound
            .append(script, done, colon.offset())
            .append(' ')
            .append(literals.get(name.value()))
            .append(' ');
        done = name.end();
      }
    }
    return bound.append(script, done, script.length()).toString();
  }

  /** In {@code STRUCT<a:b>}, the colon is no marker. */
  private static boolean endsAValueAt(Token token, int offset) {
    return token.end() == offset && token.isName();
  }

  private static String literal(@Nullable Object value) {
    if (value == null || value instanceof Boolean || value instanceof Integer) {
      return String.valueOf(value);
    } else if (value instanceof String text) {
      return Lexer.string(text);
    } else if (value instanceof Long || value instanceof Short || value instanceof Byte) {
      return value + (value instanceof Long ? "L" : value instanceof Short ? "S" : "Y");
    } else if (value instanceof BigDecimal number) {
      return number.toPlainString() + "BD";
    } else if (value instanceof Double || value instanceof Float) {
      return "CAST('" + value + (value instanceof Double ? "' AS DOUBLE)" : "' AS FLOAT)");
    } else if (value instanceof LocalDate date) {
      return "DATE '" + date + "'";
    } else if (value instanceof Instant time) {
      return "TIMESTAMP '" + time + "'";
    } else if (value instanceof LocalDateTime time) {
      return "TIMESTAMP_NTZ '" + time + "'";
    } else if (value instanceof Bytes || value instanceof byte[]) {
      return "X'" + (value instanceof byte[] bytes ? Bytes.of(bytes) : value) + "'";
    } else if (value instanceof List<?> elements) {
      return elements.stream().map(Parameters::literal).collect(joining(", ", "array(", ")"));
    }
    throw VarveException.usage(
        "a parameter cannot be a " + value.getClass().getName(),
        "give text, a number, a truth value, a date, a time, bytes, or a list of those");
  }
}
