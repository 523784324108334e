package io.varve.sql.parse;

import static io.varve.sql.parse.ExpressionBuilder.expression;
import static io.varve.sql.parse.ExpressionBuilder.expressions;
import static io.varve.sql.parse.ParseTrees.each;
import static io.varve.sql.parse.ParseTrees.name;
import static io.varve.sql.parse.ParseTrees.start;
import static io.varve.sql.parse.ParseTrees.token;
import static io.varve.sql.parse.ParseTrees.unsupported;

import io.varve.shaded.spark4.SqlBaseParser.AggregationClauseContext;
import io.varve.shaded.spark4.SqlBaseParser.ExpressionContext;
import io.varve.shaded.spark4.SqlBaseParser.FrameBoundContext;
import io.varve.shaded.spark4.SqlBaseParser.GroupingAnalyticsContext;
import io.varve.shaded.spark4.SqlBaseParser.NamedExpressionContext;
import io.varve.shaded.spark4.SqlBaseParser.SortItemContext;
import io.varve.shaded.spark4.SqlBaseParser.WindowClauseContext;
import io.varve.shaded.spark4.SqlBaseParser.WindowDefContext;
import io.varve.shaded.spark4.SqlBaseParser.WindowFrameContext;
import io.varve.shaded.spark4.SqlBaseParser.WindowRefContext;
import io.varve.shaded.spark4.SqlBaseParser.WindowSpecContext;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Errors;
import io.varve.sql.syntax.Expression;
import io.varve.sql.syntax.GroupingElement;
import io.varve.sql.syntax.SortItem;
import io.varve.sql.syntax.WindowSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Builds the clauses that group, sort and frame rows. */
final class Clauses {
  private Clauses() {}

  static List<GroupingElement> groupBy(@Nullable AggregationClauseContext node) {
    if (node == null) {
      return List.of();
    } else if (node.groupingExpressions.isEmpty()) {
      return each(
          node.groupByClause(),
          each ->
              each.expression() == null
                  ? analytics(each.groupingAnalytics())
                  : keys(List.of(each.expression())));
    }
    List<GroupingElement.Keys> parts = new ArrayList<>();
    for (NamedExpressionContext key : node.groupingExpressions) {
      List<Token> aliases = ExpressionBuilder.item(key).aliases();
      if (!aliases.isEmpty()) {
        throw Errors.unsupported(
            aliases.get(0), "an alias in GROUP BY", "give it in the select list");
      }
      parts.add(keys(List.of(key.expression())));
    }
    if (node.GROUPING() != null) {
      return List.of(
          new GroupingElement.Sets(each(node.groupingSet(), set -> keys(set.expression())), parts));
    }
    return node.kind == null
        ? List.copyOf(parts)
        : List.of(
            node.CUBE() != null
                ? new GroupingElement.Cube(parts)
                : new GroupingElement.Rollup(parts));
  }

  private static GroupingElement analytics(GroupingAnalyticsContext node) {
    if (node.GROUPING() != null) {
      return new GroupingElement.Sets(
          each(
              node.groupingElement(),
              each ->
                  each.groupingSet() == null
                      ? analytics(each.groupingAnalytics())
                      : keys(each.groupingSet().expression())),
          List.of());
    }
    List<GroupingElement.Keys> parts = each(node.groupingSet(), set -> keys(set.expression()));
    return node.CUBE() != null
        ? new GroupingElement.Cube(parts)
        : new GroupingElement.Rollup(parts);
  }

  private static GroupingElement.Keys keys(List<ExpressionContext> nodes) {
    List<Expression> keys = expressions(nodes);
    return new GroupingElement.Keys(keys.size() == 1 ? keys.get(0).elements() : keys);
  }

  /** NULL is the lowest value, unless the item says where it goes. */
  static SortItem sortItem(SortItemContext node) {
    boolean descending = node.DESC() != null;
    return new SortItem(
        expression(node.expression()),
        descending,
        node.nullOrder == null ? !descending : node.FIRST() != null);
  }

  static List<WindowSpec.Declaration> windows(@Nullable WindowClauseContext node) {
    return node == null
        ? List.of()
        : each(
            node.namedWindow(),
            named -> new WindowSpec.Declaration(name(named.name), window(named.windowSpec())));
  }

  static WindowSpec window(WindowSpecContext node) {
    if (node instanceof WindowRefContext reference) {
      return new WindowSpec(
          start(node), Optional.of(name(reference.name)), List.of(), List.of(), Optional.empty());
    } else if (node instanceof WindowDefContext window) {
      return new WindowSpec(
          start(node),
          Optional.empty(),
          expressions(window.partition),
          each(window.sortItem(), Clauses::sortItem),
          Optional.ofNullable(window.windowFrame()).map(Clauses::frame));
    }
    throw unsupported(node);
  }

  private static WindowSpec.Frame frame(WindowFrameContext node) {
    return new WindowSpec.Frame(
        node.ROWS() != null,
        bound(node.frameBound(0)),
        node.end == null
            ? new WindowSpec.Bound(WindowSpec.Side.CURRENT, Optional.empty())
            : bound(node.end));
  }

  private static WindowSpec.Bound bound(FrameBoundContext node) {
    return new WindowSpec.Bound(
        WindowSpec.Side.valueOf(token(node.boundType).text().toUpperCase(Locale.ROOT)),
        Optional.ofNullable(node.expression()).map(ExpressionBuilder::expression));
  }
}
