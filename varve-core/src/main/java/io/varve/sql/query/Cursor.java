package io.varve.sql.query;

import io.varve.VarveException;
import io.varve.sql.Token;
import io.varve.sql.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Reads a query's tokens from left to right, and lets shorthands edit those ahead. */
final class Cursor {
  private final List<Token> tokens;
  private final Token end;
  private int at;

  Cursor(List<Token> tokens) {
    this.tokens = new ArrayList<>(tokens);
    Token last = tokens.get(tokens.size() - 1);
    end = new Token(Kind.SYMBOL, "", "", last.line(), last.column(), last.offset());
  }

  boolean hasNext() {
    return at < tokens.size();
  }

  int position() {
    return at;
  }

  List<Token> between(int from, int to) {
    return List.copyOf(tokens.subList(from, to));
  }

  /** The token so far ahead or behind. Outside the query it is an empty symbol. */
  Token peek(int ahead) {
    return at + ahead >= 0 && at + ahead < tokens.size() ? tokens.get(at + ahead) : end;
  }

  Token next() {
    if (!hasNext()) {
      throw unexpected(end);
    }
    return tokens.get(at++);
  }

  /** Whether these words, separated by spaces, come next. */
  boolean sees(String phrase) {
    int ahead = 0;
    for (int from = 0; from < phrase.length(); ahead++) {
      int space = phrase.indexOf(' ', from);
      int to = space < 0 ? phrase.length() : space;
      if (!peek(ahead).is(phrase.substring(from, to))) {
        return false;
      }
      from = to + 1;
    }
    return true;
  }

  boolean accept(String phrase) {
    boolean seen = sees(phrase);
    if (seen) {
      at += 1 + (int) phrase.chars().filter(c -> c == ' ').count();
    }
    return seen;
  }

  void expect(String phrase) {
    if (!accept(phrase)) {
      throw unexpected(peek(0));
    }
  }

  Token name() {
    if (!peek(0).isName()) {
      throw unexpected(peek(0));
    }
    return next();
  }

  /** How far ahead the parenthesis is that closes the one so far ahead. */
  int closing(int ahead) {
    int depth = 0;
    for (int i = ahead; at + i < tokens.size(); i++) {
      depth += peek(i).is("(") ? 1 : peek(i).is(")") ? -1 : 0;
      if (depth == 0) {
        return i;
      }
    }
    throw peek(ahead).error("this parenthesis is never closed", "end it with )");
  }

  /** Puts words that the user left out before the token so far ahead. */
  void insert(int ahead, String sql) {
    tokens.addAll(Math.min(at + ahead, tokens.size()), peek(ahead).standingFor(sql));
  }

  void remove(int ahead) {
    tokens.remove(at + ahead);
  }

  static boolean isAny(Token token, Set<String> upperCaseWords) {
    return (token.kind() == Kind.WORD || token.kind() == Kind.SYMBOL)
        && upperCaseWords.contains(token.text().toUpperCase(Locale.ROOT));
  }

  static VarveException unexpected(Token token) {
    return token.text().isEmpty()
        ? token.error("the query ends too early", "complete it")
        : token.error(
            "syntax error at " + token.text(),
            "check the SQL up to here; a name that is a keyword needs backticks");
  }
}
