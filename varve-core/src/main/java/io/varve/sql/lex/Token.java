package io.varve.sql.lex;

import static java.util.stream.Collectors.joining;

import io.varve.VarveException;
import java.util.Comparator;
import java.util.List;

/**
 * One word, literal or symbol of Spark SQL.
 *
 * @param text as it was written, quotes and all
 * @param value what it stands for: a name without its backticks, or a string with its escapes read
 * @param line counted from 1, as is the column
 * @param offset of its first character in the script
 */
public record Token(Kind kind, String text, String value, int line, int column, int offset) {
  public enum Kind {
    /** A keyword or a bare name. */
    WORD,
    /** A name in backticks. */
    QUOTED_NAME,
    /** In single or double quotes, or raw. */
    STRING,
    /** With its exponent and its type's suffix, if any. */
    NUMBER,
    /** {@code X'…'}; the value is the hex digits. */
    BINARY,
    SYMBOL
  }

  /** Whether this is the given keyword, in any letter case, or the given symbol. */
  public boolean is(String word) {
    return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equalsIgnoreCase(word);
  }

  /** The offset just after it. */
  public int end() {
    return offset + text.length();
  }

  public boolean isName() {
    return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
  }

  /** A name that the user did not write here. Errors in it point to this token. */
  public Token standingFor(String name) {
    return new Token(Kind.QUOTED_NAME, Lexer.quoted(name), name, line, column, offset);
  }

  /** A symbol in this token's place, or so many characters further on. */
  public Token symbol(String symbol, int shift) {
    return new Token(Kind.SYMBOL, symbol, symbol, line, column + shift, offset + shift);
  }

  /** A keyword or symbol that the user left out here. It has no value. */
  public Token implied(String word) {
    return new Token(Kind.SYMBOL, word, "", line, column, offset);
  }

  public boolean isImplied() {
    return kind == Kind.SYMBOL && value.isEmpty();
  }

  /** Tokens as they were written, with one space for any spacing or comment between two. */
  public static String text(List<Token> tokens) {
    StringBuilder text = new StringBuilder();
    int end = 0;
    for (Token token :
        tokens.stream()
            .filter(each -> !each.isImplied())
            .sorted(Comparator.comparingInt(Token::offset))
            .toList()) {
      text.append(text.isEmpty() || token.offset == end ? "" : " ").append(token.text);
      end = token.offset + token.text.length();
    }
    return text.toString();
  }

  /** The parts of a name, with dots between them. */
  public static String dotted(List<Token> path) {
    return path.stream().map(Token::value).collect(joining("."));
  }

  /** A mistake in the SQL at this token. */
  public VarveException error(String fact, String next) {
    return VarveException.usage("line " + line + ", column " + column + ": " + fact, next);
  }
}
