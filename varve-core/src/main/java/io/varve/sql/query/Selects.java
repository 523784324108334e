package io.varve.sql.query;

import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import io.varve.sql.Token;
import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.jspecify.annotations.Nullable;

/** Binds a SELECT: first every clause to expressions, then the operators in the order they run. */
final class Selects {
  private Selects() {}

  static Plan bind(SqlSelect select, @Nullable SqlOrderBy order, Context context) {
    SqlNode from = select.getFrom();
    Relation rows = from == null ? Relation.NONE : FromClause.bind(from, context);
    Names names = Names.of(context, rows.fields()).withWindows(select.getWindowList());
    Stage stage = new Stage(rows.plan(), context);
    stage.filter(condition(select.getWhere(), names));

    List<Named> outputs = SelectList.bind(select, names);
    Grouping grouping = Grouping.bind(select, outputs, names);
    Expr having = condition(select.getHaving(), names.withAliases(outputs, grouping::hasKey));
    Expr qualify =
        condition(
            select.getQualify(),
            names.withAliases(outputs, column -> !grouping.isStated() || grouping.hasKey(column)));
    Ordering ordering = Ordering.bind(order, outputs, names);
    List<Expr> values =
        Positions.concat(
            Positions.values(outputs),
            Positions.concat(ordering.values(), List.of(having, qualify)));

    Token token = context.text().token(select);
    if (grouping.isStated()
        || select.getHaving() != null
        || !context.placeholders().find(values, Deferred.Aggregated.class).isEmpty()) {
      grouping.apply(stage, values, rows, token);
    }
    stage.filter(having);
    stage.explode(values);
    stage.window(values);
    stage.filter(qualify);
    if (select.isDistinct()) {
      SetOperations.requireComparable(Positions.values(outputs), token);
    }
    return ordering.apply(stage, outputs, select.isDistinct());
  }

  private static Expr condition(@Nullable SqlNode clause, Names names) {
    return clause == null ? Expr.of(true) : new Expressions(names).condition(clause);
  }
}
