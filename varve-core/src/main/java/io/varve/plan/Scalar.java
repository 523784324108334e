package io.varve.plan;

import java.util.Locale;

/**
 * A scalar function. Each family that a dialect spells member by member is an enum, so that a
 * missing member does not compile. Unless a member says otherwise, it means what it does in Spark
 * SQL, its operands already have the types that it works on, and a NULL operand gives NULL.
 */
public sealed interface Scalar
    permits Operator,
        NumberFunction,
        TextFunction,
        PatternFunction,
        TimeFunction,
        NestedFunction,
        VolatileFunction,
        LibraryFunction,
        Iteration,
        Variable {
  String name();

  /** For messages. */
  default String sqlName() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether the same operands may give another value next time. */
  default boolean isVolatile() {
    return this instanceof VolatileFunction;
  }
}
