package io.varve.plan;

import io.varve.Type;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * One function over a row's ordered partition.
 *
 * @param frame the rows that an aggregate, or a first, last or nth value, is taken from
 * @param aggregate present just for {@link Kind#AGGREGATE}, and then it has the operands
 */
public record WindowCall(
    String name,
    Kind kind,
    List<Expr> operands,
    Type type,
    Frame frame,
    boolean ignoreNulls,
    Optional<Aggregation> aggregate) {
  public enum Kind {
    ROW_NUMBER,
    RANK,
    DENSE_RANK,
    PERCENT_RANK,
    CUME_DIST,
    NTILE,
    /** Of a value and, optionally, an offset and a default. So is {@link #LEAD}. */
    LAG,
    LEAD,
    FIRST_VALUE,
    LAST_VALUE,
    NTH_VALUE,
    AGGREGATE
  }

  public WindowCall {
    operands = List.copyOf(operands);
  }

  public WindowCall(String name, Kind kind, List<Expr> operands, Type type) {
    this(name, kind, operands, type, Frame.DEFAULT, false, Optional.empty());
  }

  public static WindowCall of(Aggregation call, Frame frame) {
    return new WindowCall(
        call.name(), Kind.AGGREGATE, List.of(), call.type(), frame, false, Optional.of(call));
  }

  /** The same function of other expressions. */
  public WindowCall map(UnaryOperator<Expr> map) {
    return new WindowCall(
        name,
        kind,
        operands.stream().map(map).toList(),
        type,
        frame,
        ignoreNulls,
        aggregate.map(call -> Exprs.map(call, map)));
  }

  public static WindowCall rowNumber(String name) {
    return new WindowCall(name, Kind.ROW_NUMBER, List.of(), Type.BIGINT);
  }

  public static WindowCall rank(String name) {
    return new WindowCall(name, Kind.RANK, List.of(), Type.BIGINT);
  }

  public static WindowCall lag(String name, Expr value) {
    return new WindowCall(name, Kind.LAG, List.of(value), value.type());
  }

  public static WindowCall lead(String name, Expr value) {
    return new WindowCall(name, Kind.LEAD, List.of(value), value.type());
  }
}
