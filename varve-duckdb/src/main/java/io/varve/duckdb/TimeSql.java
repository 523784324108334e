package io.varve.duckdb;

import io.varve.plan.Expr;
import io.varve.plan.TimeFunction;
import java.util.List;

/** Spells each {@link TimeFunction}. */
final class TimeSql {
  private TimeSql() {}

  static String spell(TimeFunction function, Expr.Call call, List<String> operands) {
    return switch (function) {
      case ADD_DAYS -> Sql.infix("+", operands);
      case ADD_MONTHS -> Sql.cast(Sql.fill("$0 + to_months($1)", operands), call.type());
      case ADD_MICROS -> Sql.fill("make_timestamp(epoch_us($0) + $1)", operands);
    };
  }

  static String floorDivide(String value, long divisor) {
    return Sql.fill("($0 // " + divisor + " - CAST($0 % " + divisor + " < 0 AS INT))", value);
  }
}
