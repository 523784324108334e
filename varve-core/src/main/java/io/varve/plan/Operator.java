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
  /** A value, then the list. */
  IN,
  COALESCE,
  /** Of the operands that are not NULL, as is {@link #LEAST}. */
  GREATEST,
  LEAST,
  /** The first operand, unless it equals the second. */
  NULL_IF,
  /** Refuses the data, with the operand as the message. It may have any type. */
  FAIL,
  NEGATE,
  /**
   * Of two operands of the result's type. A decimal result may have exact operands of any type, and
   * is rounded half up. The same goes for {@link #SUBTRACT} and {@link #MULTIPLY}.
   */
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
  ROW_HASH,
  /** A STRING as a JSON value: in quotes and escaped, or {@code null} for NULL. */
  JSON_STRING
}
