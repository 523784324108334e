package io.varve.sql.resolve;

import io.varve.Type;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Errors;
import io.varve.sql.syntax.Expression;
import io.varve.sql.syntax.Query;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Binds a SELECT: first every clause to expressions, then the operators in the order they run. */
final class Selects {
  private Selects() {}

  static Plan bind(Query.Select select, Query.@Nullable Ordered order, Context context) {
    Relation rows =
        select.from().isEmpty() ? Relation.NONE : FromClause.bind(select.from().get(), context);
    Names names = Names.of(context, rows.fields()).withWindows(select.windows());
    Stage stage = new Stage(rows.plan(), context);
    stage.filter(condition(select.where(), names));

    List<Named> outputs = SelectList.bind(select, names);
    Grouping grouping = Grouping.bind(select, outputs, names);
    Expr having =
        select
            .having()
            .map(
                node ->
                    truth(node, names.withOutputs(outputs, grouping::determines, grouping.keys())))
            .orElse(Expr.of(true));
    Expr qualify =
        condition(
            select.qualify(),
            names.withOutputs(
                outputs,
                column -> !grouping.isStated() || grouping.determines(column),
                grouping.keys()));
    Ordering ordering = Ordering.bind(order, outputs, names);
    List<Expr> values =
        Positions.concat(
            Positions.values(outputs),
            Positions.concat(ordering.values(), List.of(having, qualify)));

    Token token = select.at();
    if (grouping.isStated()
        || select.having().isPresent()
        || !context.placeholders().find(values, Deferred.Aggregated.class).isEmpty()) {
      grouping.apply(stage, values, rows, token);
    }
    stage.filter(having);
    stage.explode(values);
    stage.window(values);
    stage.filter(qualify);
    if (select.distinct()) {
      SetOperations.requireComparable(Positions.values(outputs), token);
    }
    return ordering.apply(stage, outputs, select.distinct());
  }

  private static Expr condition(Optional<Expression> clause, Names names) {
    return clause.isEmpty() ? Expr.of(true) : new Expressions(names).condition(clause.get());
  }

  /** Spark casts the condition of HAVING, and no other. */
  private static Expr truth(Expression node, Names names) {
    Expr value = new Expressions(names).bind(node);
    return Errors.at(node.at(), () -> SetOperations.widen(value, Type.BOOLEAN));
  }
}
