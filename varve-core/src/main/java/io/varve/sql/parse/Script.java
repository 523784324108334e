package io.varve.sql.parse;

import io.varve.sql.lex.Lexer;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Statement;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Statements separated by semicolons. */
public final class Script {
  private Script() {}

  /**
   * Parses each statement only after the one before it has been taken, so those before an error
   * run.
   *
   * @param naming gives the lake's name for the name of a table that a statement works on
   */
  public static void forEach(
      String text, UnaryOperator<String> naming, Consumer<Statement> action) {
    List<Token> tokens = Identifiers.expanded(Lexer.tokens(text));
    int start = 0;
    for (int end = 0; end <= tokens.size(); end++) {
      if (end == tokens.size() || tokens.get(end).is(";")) {
        if (end > start) {
          action.accept(
              new StatementParser(new StatementCursor(text, tokens.subList(start, end), naming))
                  .parse());
        }
        start = end + 1;
      }
    }
  }
}
