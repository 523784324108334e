package io.varve;

import io.varve.function.Functions;
import io.varve.sql.lex.Lexer;
import io.varve.sql.lex.Parameters;
import io.varve.sql.lex.Token;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What an editor or a shell needs to know of Varve's SQL. */
public final class Sql {
  private Sql() {}

  /**
   * Whether the text ends a statement: with a semicolon that is in no quote or comment. Text
   * without a token is complete too.
   */
  public static boolean isComplete(String text) {
    try {
      List<Token> tokens = Lexer.tokens(text);
      return tokens.isEmpty() || tokens.get(tokens.size() - 1).is(";");
    } catch (VarveException unclosed) {
      return false;
    }
  }

  /** The statements with a literal in place of each {@code :name} that has a value. */
  public static String bind(String statements, Map<String, ?> parameters) {
    return Parameters.bind(statements, parameters);
  }

  /** The names of the functions, in order. */
  public static List<String> functions() {
    return Stream.concat(Functions.scalarNames().stream(), Functions.aggregateNames().stream())
        .filter(name -> Character.isLetter(name.charAt(0)))
        .sorted()
        .toList();
  }
}
