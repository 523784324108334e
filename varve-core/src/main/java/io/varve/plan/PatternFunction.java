package io.varve.plan;

/** Each takes text, then a pattern. Regular expressions are Java's. */
public enum PatternFunction implements Scalar {
  /** Then a literal escape character. */
  LIKE,
  RLIKE,
  /** Then the group's number, as in {@link #REGEXP_EXTRACT_ALL}. */
  REGEXP_EXTRACT,
  REGEXP_EXTRACT_ALL,
  REGEXP_REPLACE,
  /** Then the most parts to give, if positive. */
  SPLIT
}
