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
    MIN,
    MAX,
    /** Some operand that is not NULL. For groups whose operands are all the same. */
    ANY_VALUE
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

  public Aggregation where(Expr condition) {
    return new Aggregation(name, kind, operands, distinct, filter.and(condition), type);
  }
}
