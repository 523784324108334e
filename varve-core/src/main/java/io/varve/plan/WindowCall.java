package io.varve.plan;

import io.varve.Type;
import java.util.List;

/** One function over a row's ordered partition. */
public record WindowCall(String name, Kind kind, List<Expr> operands, Type type) {
  public enum Kind {
    ROW_NUMBER,
    RANK,
    LAG,
    LEAD
  }

  public WindowCall {
    operands = List.copyOf(operands);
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
