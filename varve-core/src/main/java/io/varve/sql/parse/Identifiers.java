package io.varve.sql.parse;

import io.varve.sql.lex.Lexer;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Errors;
import java.util.ArrayList;
import java.util.List;

/** Reads {@code IDENTIFIER('a.b')} as the name that it spells. */
final class Identifiers {
  private Identifiers() {}

  /**
   * The tokens of such a name span its whole clause, so that a query can still be cut out as it was
   * written.
   */
  static List<Token> expanded(List<Token> tokens) {
    List<Token> result = new ArrayList<>(tokens.size());
    for (int at = 0; at < tokens.size(); at++) {
      int end = at + 2;
      StringBuilder text = new StringBuilder();
      if (end < tokens.size() && tokens.get(at).is("IDENTIFIER") && tokens.get(at + 1).is("(")) {
        for (;
            end < tokens.size() - 1
                && (tokens.get(end).kind() == Token.Kind.STRING || tokens.get(end).is("||"));
            end++) {
          text.append(tokens.get(end).is("||") ? "" : tokens.get(end).value());
        }
      }
      if (text.isEmpty() || !tokens.get(end).is(")")) {
        result.add(tokens.get(at));
      } else {
        result.addAll(parts(text.toString(), tokens.get(at), tokens.get(end)));
        at = end;
      }
    }
    return result;
  }

  private static List<Token> parts(String name, Token first, Token last) {
    List<Token> spelled = Errors.at(first, () -> Lexer.tokens(name));
    List<Token> parts = new ArrayList<>();
    for (Token part : spelled) {
      if (spelled.size() % 2 == 0 || !(parts.size() % 2 == 0 ? part.isName() : part.is("."))) {
        throw first.error(
            "IDENTIFIER takes a name, and '" + name + "' is none",
            "put backticks around a part that is no plain word");
      }
      boolean ends = parts.size() == spelled.size() - 1;
      int offset = ends && !parts.isEmpty() ? last.offset() : first.offset();
      String text = ends ? " ".repeat(last.offset() + 1 - offset) : part.text();
      parts.add(
          part.isName()
              ? new Token(
                  Token.Kind.QUOTED_NAME, text, part.value(), first.line(), first.column(), offset)
              : first.symbol(".", 0));
    }
    return parts;
  }
}
