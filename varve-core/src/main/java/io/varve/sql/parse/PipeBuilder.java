package io.varve.sql.parse;

import static io.varve.sql.parse.ParseTrees.each;
import static io.varve.sql.parse.ParseTrees.name;
import static io.varve.sql.parse.ParseTrees.path;
import static io.varve.sql.parse.ParseTrees.start;
import static io.varve.sql.parse.ParseTrees.token;
import static io.varve.sql.parse.ParseTrees.tokens;
import static io.varve.sql.parse.ParseTrees.unsupported;

import io.varve.Type;
import io.varve.plan.Positions;
import io.varve.shaded.spark4.SqlBaseParser.AggregationClauseContext;
import io.varve.shaded.spark4.SqlBaseParser.NamedExpressionSeqContext;
import io.varve.shaded.spark4.SqlBaseParser.OperatorPipeRightSideContext;
import io.varve.shaded.spark4.SqlBaseParser.OperatorPipeSetAssignmentSeqContext;
import io.varve.shaded.spark4.SqlBaseParser.OperatorPipeStatementContext;
import io.varve.shaded.spark4.SqlBaseParser.QueryTermContext;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Errors;
import io.varve.sql.syntax.Expression;
import io.varve.sql.syntax.GroupingElement;
import io.varve.sql.syntax.Query;
import io.varve.sql.syntax.SelectItem;
import io.varve.sql.syntax.TableReference;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds {@code FROM t |> WHERE … |> SELECT …}, in which each operator makes a table of the one
 * before.
 */
final class PipeBuilder {
  private PipeBuilder() {}

  static Query query(OperatorPipeStatementContext node) {
    return Query.Select.allOf(start(node), rows(node));
  }

  private static TableReference rows(QueryTermContext node) {
    if (node instanceof OperatorPipeStatementContext pipe) {
      return step(rows(pipe.left), pipe.operatorPipeRightSide());
    }
    Query first = QueryBuilder.query(node);
    boolean isTable = Stream.of("TABLE", "FROM", "VALUES").anyMatch(start(node)::is);
    return isTable
            && first instanceof Query.Select select
            && select.from().isPresent()
            && first.equals(Query.Select.allOf(select.at(), select.from().get()))
        ? select.from().get()
        : new TableReference.Derived(start(node), first);
  }

  private static TableReference step(TableReference rows, OperatorPipeRightSideContext node) {
    Token at = start(node);
    if (node.selectClause() != null) {
      return new TableReference.Derived(
          at,
          new Query.Select(
              at,
              QueryBuilder.isDistinct(node.selectClause()),
              items(node.selectClause().namedExpressionSeq()),
              Optional.of(rows),
              Optional.empty(),
              Clauses.groupBy(node.aggregationClause()),
              Optional.empty(),
              Clauses.windows(node.windowClause()),
              Optional.empty()));
    } else if (node.AGGREGATE() != null) {
      return new TableReference.Derived(at, aggregate(rows, node));
    } else if (node.whereClause() != null) {
      return new TableReference.Filtered(
          at, rows, ExpressionBuilder.condition(node.whereClause()).orElseThrow());
    } else if (node.EXTEND() != null || node.SET() != null || node.DROP() != null) {
      return edited(rows, node);
    } else if (node.AS() != null) {
      return new TableReference.Aliased(rows, name(node.errorCapturingIdentifier()), List.of());
    } else if (node.joinRelation() != null) {
      return TableBuilder.join(rows, node.joinRelation());
    } else if (node.operator != null) {
      return new TableReference.Derived(
          at,
          new Query.SetOperation(
              at,
              QueryBuilder.kind(token(node.operator)),
              node.setQuantifier() != null && node.setQuantifier().ALL() != null,
              Query.Select.allOf(at, rows),
              QueryBuilder.query(node.right)));
    } else if (node.queryOrganization() != null) {
      return new TableReference.Derived(
          at, QueryBuilder.ordered(Query.Select.allOf(at, rows), node.queryOrganization()));
    } else if (node.sample() != null) {
      throw unsupported(node.sample());
    }
    return PivotBuilder.over(rows, node.pivotClause(), node.unpivotClause());
  }

  private static List<SelectItem> items(@Nullable NamedExpressionSeqContext list) {
    return list == null ? List.of() : each(list.namedExpression(), ExpressionBuilder::item);
  }

  private static TableReference edited(TableReference rows, OperatorPipeRightSideContext node) {
    Token at = start(node);
    TableReference result = rows;
    for (SelectItem item : items(node.extendList)) {
      result = new TableReference.Edited(at, result, Optional.empty(), Optional.of(item));
    }
    OperatorPipeSetAssignmentSeqContext set = node.operatorPipeSetAssignmentSeq();
    List<List<Token>> dropped =
        node.DROP() == null
            ? List.of()
            : each(node.multipartIdentifierList().multipartIdentifier(), column -> path(column));
    if ((set != null && !set.DOT().isEmpty())
        || dropped.stream().anyMatch(path -> path.size() > 1)) {
      throw Errors.unsupported(at, "a name with a dot in " + at.text(), "name a whole column");
    }
    for (int i = 0; set != null && i < set.ident.size(); i++) {
      Token column = name(set.ident.get(i));
      result =
          new TableReference.Edited(
              at,
              result,
              Optional.of(column),
              Optional.of(
                  new SelectItem(
                      ExpressionBuilder.expression(set.expression(i)),
                      List.of(column),
                      List.of(column))));
    }
    for (List<Token> column : dropped) {
      result = new TableReference.Edited(at, result, Optional.of(column.get(0)), Optional.empty());
    }
    return result;
  }

  /** The keys come first in its result. */
  private static Query aggregate(TableReference rows, OperatorPipeRightSideContext node) {
    AggregationClauseContext by = node.aggregationClause();
    if (by != null
        && (by.kind != null
            || by.groupByClause().stream().anyMatch(key -> key.expression() == null))) {
      throw Errors.unsupported(
          start(by), "AGGREGATE over grouping sets", "use |> SELECT … GROUP BY");
    }
    List<SelectItem> keys =
        by == null
            ? List.of()
            : Positions.concat(
                each(by.groupingExpressions, ExpressionBuilder::item),
                each(
                    by.groupByClause(),
                    key ->
                        new SelectItem(
                            ExpressionBuilder.expression(key.expression()),
                            List.of(),
                            tokens(key))));
    if (keys.stream()
        .anyMatch(
            key ->
                key.value() instanceof Expression.Literal literal
                    && literal.value().type().equals(Type.INT))) {
      throw Errors.unsupported(
          start(node), "a position in the GROUP BY of AGGREGATE", "name the column");
    }
    return new Query.Select(
        start(node),
        false,
        Positions.concat(keys, items(node.namedExpressionSeq())),
        Optional.of(rows),
        Optional.empty(),
        keys.stream()
            .<GroupingElement>map(key -> new GroupingElement.Keys(List.of(key.value())))
            .toList(),
        Optional.empty(),
        List.of(),
        Optional.empty());
  }
}
