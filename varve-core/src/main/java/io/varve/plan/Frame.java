package io.varve.plan;

import java.math.BigDecimal;
import java.util.Optional;

/**
 * The rows of a partition around the current one, both ends included. An end is an offset from the
 * current row, negative before it, or empty for the end of the partition.
 */
public record Frame(Unit unit, Optional<BigDecimal> from, Optional<BigDecimal> to) {
  /** Up to the current row and its peers. Without an order, all rows are peers. */
  public static final Frame DEFAULT =
      new Frame(Unit.RANGE, Optional.empty(), Optional.of(BigDecimal.ZERO));

  /** What an offset counts. */
  public enum Unit {
    ROWS,
    /** The difference in the one sort key, which is a number. Zero takes in all peers. */
    RANGE
  }
}
