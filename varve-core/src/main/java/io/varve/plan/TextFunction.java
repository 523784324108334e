package io.varve.plan;

/** Functions of text. Positions count code points, from 1. */
public enum TextFunction implements Scalar {
  /** Of STRINGs, or of BINARYs. */
  CONCAT,
  /** Text, pattern, and a literal escape character. */
  LIKE
}
