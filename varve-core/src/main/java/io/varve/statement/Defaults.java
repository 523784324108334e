package io.varve.statement;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.VarveException;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Plan;
import io.varve.sql.lex.Lexer;
import io.varve.sql.lex.Token;
import io.varve.sql.parse.SparkSql;
import io.varve.sql.syntax.Expression;
import io.varve.sql.syntax.Query;
import io.varve.sql.syntax.SelectItem;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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
      List<Token> tokens = Lexer.tokens(requireNonNull(texts.get(column.name())));
      if (tokens.isEmpty()) {
        throw VarveException.usage("it is empty", "");
      }
      Token start = tokens.get(0);
      Expression cast =
          new Expression.Cast(start, SparkSql.expression(tokens), column.type(), false);
      Plan plan =
          write.query(
              new Query.Select(
                  start, List.of(new SelectItem(cast)), Optional.empty(), Optional.empty()));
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
}
