package io.varve.plan;

import io.varve.Type;
import java.util.List;

/** One aggregate of a group, over the rows for which {@code filter} is TRUE. */
public record Aggregation(
    String name, Kind kind, List<Expr> operands, boolean distinct, Expr filter, Type type) {

  public enum Kind {
    /** Of the rows in which no operand is NULL. */
    COUNT,
    SUM,
    /** The exact sum over the count, if the operand is an integer or a decimal. */
    AVG,
    MIN,
    MAX,
    /** Some operand that is not NULL. For groups whose operands are all the same. */
    ANY_VALUE,
    /** NULL included, as in {@link #LAST}. */
    FIRST,
    LAST,
    FIRST_NOT_NULL,
    LAST_NOT_NULL,
    /** The first operand where the second is least. */
    MIN_BY,
    MAX_BY,
    BIT_AND,
    BIT_OR,
    BIT_XOR,
    STDDEV_SAMP,
    STDDEV_POP,
    VAR_SAMP,
    VAR_POP,
    COVAR_SAMP,
    COVAR_POP,
    CORR,
    /** Of a DOUBLE, interpolated at the fraction that a literal gives. */
    PERCENTILE,
    /** The operands that are not NULL, as an array. */
    COLLECT,
    /** The same in ascending order. */
    SORTED
  }

  public Aggregation {
    operands = List.copyOf(operands);
  }

  public static Aggregation count(String name, Expr... operands) {
    return new Aggregation(name, Kind.COUNT, List.of(operands), false, Expr.of(true), Type.BIGINT);
  }

  /** An aggregate whose type is its operand's. */
  public static Aggregation of(String name, Kind kind, Expr operand) {
    return new Aggregation(name, kind, List.of(operand), false, Expr.of(true), operand.type());
  }

  /** How two runs over the same bag can differ. */
  public enum Variation {
    NONE,
    /** In rounding, which depends on the order of the rows. */
    ROUNDING,
    /** In which row is taken, or in the order of the elements. */
    CHOICE
  }

  public Variation variation() {
    return switch (kind) {
      case COUNT, BIT_AND, BIT_OR, BIT_XOR, MIN, MAX, PERCENTILE, ANY_VALUE, SORTED ->
          Variation.NONE;
      case SUM, AVG ->
          Types.isFloating(operands.get(0).type()) ? Variation.ROUNDING : Variation.NONE;
      case STDDEV_SAMP, STDDEV_POP, VAR_SAMP, VAR_POP, COVAR_SAMP, COVAR_POP, CORR ->
          Variation.ROUNDING;
      case FIRST, LAST, FIRST_NOT_NULL, LAST_NOT_NULL, MIN_BY, MAX_BY, COLLECT -> Variation.CHOICE;
    };
  }

  public Aggregation where(Expr condition) {
    return new Aggregation(name, kind, operands, distinct, filter.and(condition), type);
  }
}
