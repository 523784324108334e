package io.varve.sql.resolve;

import io.varve.Type;
import io.varve.function.Functions;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Errors;
import io.varve.sql.syntax.Query;
import java.util.List;
import java.util.stream.IntStream;

/** Binds subqueries in expressions. IN is written with EXISTS, which leaves two kinds to join. */
final class Subqueries {
  private final Correlation correlation;
  private final Placeholders placeholders;
  private final Token token;
  private final Plan plan;

  private Subqueries(Query query, Names names) {
    correlation = new Correlation(names);
    placeholders = names.context().placeholders();
    token = query.at();
    plan = Queries.bind(query, names.context().inside(correlation));
  }

  static Expr scalar(Query query, Names names) {
    Subqueries sub = new Subqueries(query, names);
    sub.requireWidth(1);
    Deferred value = new Deferred.Nested(sub.correlation.close(sub.plan), false);
    return sub.placeholders.add(value, sub.plan.columns().get(0).type(), sub.token);
  }

  static Expr exists(Query query, Names names) {
    Subqueries sub = new Subqueries(query, names);
    return sub.anyRowOf(sub.plan);
  }

  /** {@code x IN S} is TRUE if some {@code x = s} is, else NULL if some {@code x = s} is. */
  static Expr in(List<Expr> values, Query query, Names names) {
    Subqueries sub = new Subqueries(query, names);
    sub.requireWidth(values.size());
    List<Expr> sought = values.stream().map(sub.correlation::parameter).toList();
    List<Expr> columns = Positions.refs(sub.plan);
    Expr equal =
        Expr.all(
            IntStream.range(0, values.size())
                .mapToObj(
                    i ->
                        Errors.at(
                            sub.token,
                            () -> Functions.call("=", List.of(sought.get(i), columns.get(i)))))
                .toList());
    Plan unknown = sub.plan.filter(equal.isNull());
    if (values.size() == 1) {
      // At most two rows, so that the join without an equality costs little.
      Plan nulls =
          new Plan.Aggregate(sub.plan, List.of(columns.get(0).isNull().as("(is null)")), List.of());
      unknown = nulls.filter(Positions.last(nulls).or(sought.get(0).isNull()));
    }
    return sub.anyRowOf(sub.plan.filter(equal))
        .or(sub.anyRowOf(unknown).and(Expr.nullOf(Type.BOOLEAN)));
  }

  private Expr anyRowOf(Plan rows) {
    return placeholders.add(
        new Deferred.Nested(correlation.close(rows), true), Type.BOOLEAN, token);
  }

  private void requireWidth(int width) {
    if (Positions.width(plan) != width) {
      throw token.error(
          "this subquery gives "
              + Positions.width(plan)
              + " columns, where "
              + width
              + " can be used",
          "select " + width);
    }
  }
}
