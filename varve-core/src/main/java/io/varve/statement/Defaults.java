package io.varve.statement;

import io.varve.Column;
import io.varve.VarveException;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Plan;
import io.varve.sql.Lexer;
import java.util.Map;

/** The values that a table's columns take where a write gives none: their DEFAULT, or else NULL. */
final class Defaults {
  private final Write write;
  private final Map<String, String> texts;

  Defaults(Write write) {
    this.write = write;
    this.texts = write.base().defaults();
  }

  boolean has(Column column) {
    return texts.containsKey(column.name());
  }

  /** An expression that reads no column. */
  Expr of(Column column) {
    if (!has(column)) {
      return Expr.nullOf(column.type());
    }
    try {
      Plan plan = write.query(Lexer.tokens("SELECT " + sql(column)));
      Expr value = plan.scope().ref(0);
      while (plan instanceof Plan.Project project) {
        value = Exprs.mapRefs(value, ref -> project.outputs().get(ref.index()).value());
        plan = project.input();
      }
      if (!Exprs.refs(value).isEmpty()) {
        throw VarveException.usage("it is a query", "");
      }
      return value;
    } catch (VarveException e) {
      throw VarveException.usage(
          "cannot compute %s, the DEFAULT of %s.%s: %s"
              .formatted(
                  texts.get(column.name()),
                  write.name(),
                  column.name(),
                  e.problems().get(0).fact()),
          "give that column a value");
    }
  }

  /** The same as SQL. A DEFAULT may end in a comment. */
  String sql(Column column) {
    return "CAST((" + texts.getOrDefault(column.name(), "NULL") + "\n) AS " + column.type() + ")";
  }
}
