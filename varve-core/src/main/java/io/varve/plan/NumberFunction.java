package io.varve.plan;

/** Arithmetic beyond {@link Operator}'s, whose rule for the types of operands holds here too. */
public enum NumberFunction implements Scalar {
  /** Of doubles or decimals. */
  DIVIDE,
  /** {@code div}, of BIGINTs or decimals. */
  QUOTIENT,
  REMAINDER,
  PMOD,
  TRY_ADD,
  TRY_SUBTRACT,
  TRY_MULTIPLY,
  TRY_DIVIDE,
  ABS,
  SIGN,
  IS_NAN,
  FLOOR,
  CEIL,
  /** To the places that an INT literal gives, as is {@link #BROUND}. */
  ROUND,
  BROUND,
  BIT_AND,
  BIT_OR,
  BIT_XOR,
  BIT_NOT,
  SHIFT_LEFT,
  SHIFT_RIGHT,
  SQRT,
  CBRT,
  POWER,
  EXP,
  LN,
  LOG10,
  /** Base, then number. */
  LOG,
  SIN,
  COS,
  TAN,
  ASIN,
  ACOS,
  ATAN,
  ATAN2
}
