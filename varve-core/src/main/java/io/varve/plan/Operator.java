package io.varve.plan;

/** Logic, comparison and arithmetic. Each means what it does in Spark SQL's ANSI mode. */
public enum Operator implements Scalar {
  /** Of any number of operands, as is {@link #OR}. */
  AND,
  OR,
  NOT,
  IS_NULL,
  EQUAL,
  /** {@code <=>}. */
  NULL_SAFE_EQUAL,
  LESS,
  LESS_OR_EQUAL,
  COALESCE,
  NEGATE,
  ADD,
  SUBTRACT,
  MULTIPLY,
  /**
   * Text that is equal for two values of a type just when they are the same value, even where SQL
   * calls different values equal (−0.0 and 0.0). It is the encoding that docs/format.md specifies,
   * and NULL for NULL.
   */
  CANONICAL_TEXT,
  /**
   * Lower-case hex SHA-256 over the canonical text of a struct of the operands, given as name
   * literal, value, name literal, value.
   */
  ROW_HASH
}
