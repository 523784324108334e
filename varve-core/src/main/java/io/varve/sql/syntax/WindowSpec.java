package io.varve.sql.syntax;

import io.varve.sql.lex.Token;
import java.util.List;
import java.util.Optional;

/**
 * What follows OVER.
 *
 * @param reference the name of a window of the WINDOW clause, which then gives all the rest
 */
public record WindowSpec(
    Token at,
    Optional<Token> reference,
    List<Expression> partition,
    List<SortItem> order,
    Optional<Frame> frame) {
  /** One window of a WINDOW clause. */
  public record Declaration(Token name, WindowSpec window) {}

  /** ROWS, or else RANGE. */
  public record Frame(boolean rows, Bound start, Bound end) {}

  /** PRECEDING or FOLLOWING without an offset is UNBOUNDED. */
  public record Bound(Side side, Optional<Expression> offset) {
    public boolean isUnbounded(Side where) {
      return side == where && offset.isEmpty();
    }
  }

  public enum Side {
    PRECEDING,
    CURRENT,
    FOLLOWING
  }
}
