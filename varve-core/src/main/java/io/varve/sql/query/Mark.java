package io.varve.sql.query;

import io.varve.Type;
import io.varve.plan.Expr;
import io.varve.sql.Token;
import java.util.List;

/** What Spark SQL says at a place in a {@link Transcript} and Calcite's grammar cannot. */
sealed interface Mark {
  record Constant(Expr value) implements Mark {}

  /** The sum of amounts of units. */
  record Interval(List<Part> parts) implements Mark {
    record Part(Expr amount, String unit) {}
  }

  /** The target of a cast. */
  record TypeName(Type type) implements Mark {}

  /** {@code .name} after something other than a name. */
  record Field(String name) implements Mark {}

  /** After an operand of {@code struct}, its alias. */
  record Alias(String name) implements Mark {}

  /** An operator, between two copies of one that has its precedence: {@code a / ? / b} for DIV. */
  record Infix(String function) implements Mark {}

  /** On a table's name. */
  record Version(long number) implements Mark {}

  /** On a star, the columns it leaves out. On an alias, the several names that it stands for. */
  record NameList(List<List<Token>> names) implements Mark {}

  enum Flag implements Mark {
    NONE,
    /** Of GROUP BY and ORDER BY. */
    ALL,
    WITH_ROLLUP,
    WITH_CUBE,
    /** On a function's name. */
    IGNORE_NULLS
  }
}
