package io.varve.sql.syntax;

import io.varve.sql.lex.Token;
import java.util.List;

/**
 * An item of a select list, or a field of a struct.
 *
 * @param aliases none, one, or one for each column of a generator
 * @param written the tokens of the value, which name a column that has no other name
 */
public record SelectItem(Expression value, List<Token> aliases, List<Token> written) {
  /** An item that the user did not write. */
  public SelectItem(Expression value) {
    this(value, List.of(), List.of(value.at()));
  }

  public static SelectItem star(Token at) {
    return new SelectItem(new Expression.Star(at, List.of(), List.of()));
  }

  public String text() {
    return Token.text(written);
  }
}
