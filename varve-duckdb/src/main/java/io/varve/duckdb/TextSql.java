package io.varve.duckdb;

import io.varve.plan.Expr;
import io.varve.plan.TextFunction;
import java.util.List;

/** Spells each {@link TextFunction}. */
final class TextSql {
  private TextSql() {}

  static String spell(TextFunction function, Expr.Call call, List<String> operands) {
    return switch (function) {
      case CONCAT -> Sql.infix("||", operands);
      case LIKE -> Sql.fill("($0 LIKE $1 ESCAPE $2)", operands);
    };
  }
}
