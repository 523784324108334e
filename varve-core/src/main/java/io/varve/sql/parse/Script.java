package io.varve.sql.parse;

import io.varve.sql.lex.Lexer;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Statement;
import java.util.List;
import java.util.function.Consumer;

/** Statements separated by semicolons. */
public final class Script {
  private Script() {}

  /**
   * Parses each statement only after the one before it has been taken, so those before an error
   * run.
   */
  public static void forEach(String text, Consumer<Statement> action) {
    List<Token> tokens = Lexer.tokens(text);
    int start = 0;
    for (int end = 0; end <= tokens.size(); end++) {
      if (end == tokens.size() || tokens.get(end).is(";")) {
        if (end > start) {
          action.accept(
              new StatementParser(new StatementCursor(text, tokens.subList(start, end))).parse());
        }
        start = end + 1;
      }
    }
  }
}
