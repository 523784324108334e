package io.varve.statement;

import io.varve.VarveException;
import io.varve.sql.lex.Lexer;
import io.varve.sql.lex.Token;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Fills in each {@code ${name}} of a script. Within quotes a value stays text, and elsewhere it is
 * SQL.
 */
final class Variables {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)}");

  private Variables() {}

  static String fill(String script, Map<String, String> values) {
    // A word of the same length takes each one's place, so the tokens have the script's offsets.
    NavigableMap<Integer, Token> tokens = new TreeMap<>();
    Lexer.tokens(VARIABLE.matcher(script).replaceAll("__$1_"))
        .forEach(token -> tokens.put(token.offset(), token));
    return VARIABLE
        .matcher(script)
        .replaceAll(
            found -> {
              Optional<Token> around =
                  Optional.ofNullable(tokens.floorEntry(found.start()))
                      .map(Map.Entry::getValue)
                      .filter(token -> found.start() < token.end());
              // One in a comment needs no value.
              return Matcher.quoteReplacement(
                  around
                      .map(token -> within(token, valueOf(found.group(1), values)))
                      .orElse(found.group()));
            });
  }

  private static String valueOf(String name, Map<String, String> values) {
    String value = values.get(name);
    if (value == null) {
      throw VarveException.usage("${" + name + "} has no value", "give --var " + name + "=…");
    }
    return value;
  }

  private static String within(Token token, String value) {
    String quote = token.text().substring(0, 1);
    return switch (quote) {
      case "'", "\"" -> value.replace("\\", "\\\\").replace(quote, "\\" + quote);
      case "`" -> value.replace("`", "``");
      default -> value;
    };
  }
}
