package io.varve.sql;

import io.varve.Column;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.sql.lex.Lexer;
import io.varve.sql.lex.Token;
import io.varve.sql.parse.SparkSql;
import io.varve.sql.resolve.Tables;
import io.varve.sql.syntax.Query;
import io.varve.sql.syntax.SelectItem;
import io.varve.sql.syntax.TableReference;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Compiles a condition on one row. */
public final class RowCondition {
  private RowCondition() {}

  /** Compiles it as a query over the one table, and folds its projections into one. */
  public static Expr compile(String text, String table, List<Column> columns) {
    Tables justTheTable =
        new Tables() {
          @Override
          public Optional<Plan.Source> find(String name, OptionalLong version) {
            return Optional.of(new Plan.Source(table, version, columns));
          }

          @Override
          public List<String> names() {
            return List.of();
          }
        };
    List<Token> words = Lexer.tokens(text);
    if (words.isEmpty()) {
      throw VarveException.usage("the condition is empty", "give one such as op = 'D'");
    }
    Token start = words.get(0);
    TableReference from =
        new TableReference.Table(
            List.of(start.standingFor(table.substring(table.indexOf('.') + 1))));
    Query query =
        new Query.Select(
            start,
            List.of(new SelectItem(SparkSql.expression(words))),
            Optional.of(from),
            Optional.empty());
    Plan plan = QueryCompiler.compile(query, justTheTable);
    Expr condition = plan.scope().ref(0);
    while (plan instanceof Plan.Project project) {
      condition = Exprs.mapRefs(condition, ref -> project.outputs().get(ref.index()).value());
      plan = project.input();
    }
    if (!(plan instanceof Plan.Source read)
        || !condition.type().equals(Type.BOOLEAN)
        || Exprs.isVolatile(condition)) {
      throw VarveException.usage(
          text + " is not a condition on one row alone",
          "leave out subqueries, aggregates, windows, and the clock or random functions");
    }
    // The query may read only some of the columns.
    Scope all = new Scope(columns, 0);
    return Exprs.mapRefs(condition, ref -> all.ref(read.columns().get(ref.index()).name()));
  }
}
