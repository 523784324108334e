package io.varve.sql;

import io.varve.VarveException;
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

  public boolean isName() {
    return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
  }

  /** Tokens that the user did not write. Errors in them point to this one. */
  public List<Token> standingFor(String sql) {
    return Lexer.tokens(sql).stream()
        .map(made -> new Token(made.kind, made.text, made.value, line, column, offset))
        .toList();
  }

  /** A mistake in the SQL at this token. */
  public VarveException error(String fact, String next) {
    return VarveException.usage("line " + line + ", column " + column + ": " + fact, next);
  }
}
