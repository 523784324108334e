package io.varve.sql.parse;

import static io.varve.sql.parse.ExpressionBuilder.condition;
import static io.varve.sql.parse.ParseTrees.each;
import static io.varve.sql.parse.ParseTrees.name;
import static io.varve.sql.parse.ParseTrees.names;
import static io.varve.sql.parse.ParseTrees.path;
import static io.varve.sql.parse.ParseTrees.start;
import static io.varve.sql.parse.ParseTrees.token;
import static io.varve.sql.parse.ParseTrees.tokens;
import static io.varve.sql.parse.ParseTrees.unsupported;

import io.varve.plan.Positions;
import io.varve.shaded.antlr4.ParserRuleContext;
import io.varve.shaded.spark4.SqlBaseParser.CtesContext;
import io.varve.shaded.spark4.SqlBaseParser.FromStmtContext;
import io.varve.shaded.spark4.SqlBaseParser.InlineTableDefault1Context;
import io.varve.shaded.spark4.SqlBaseParser.NamedQueryContext;
import io.varve.shaded.spark4.SqlBaseParser.OperatorPipeStatementContext;
import io.varve.shaded.spark4.SqlBaseParser.QueryContext;
import io.varve.shaded.spark4.SqlBaseParser.QueryOrganizationContext;
import io.varve.shaded.spark4.SqlBaseParser.QueryPrimaryDefaultContext;
import io.varve.shaded.spark4.SqlBaseParser.QueryTermContext;
import io.varve.shaded.spark4.SqlBaseParser.QueryTermDefaultContext;
import io.varve.shaded.spark4.SqlBaseParser.RegularQuerySpecificationContext;
import io.varve.shaded.spark4.SqlBaseParser.SelectClauseContext;
import io.varve.shaded.spark4.SqlBaseParser.SetOperationContext;
import io.varve.shaded.spark4.SqlBaseParser.SubqueryContext;
import io.varve.shaded.spark4.SqlBaseParser.TableContext;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Errors;
import io.varve.sql.syntax.Expression;
import io.varve.sql.syntax.Query;
import io.varve.sql.syntax.SelectItem;
import io.varve.sql.syntax.SortItem;
import io.varve.sql.syntax.TableReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Builds queries from Spark's parse tree. */
final class QueryBuilder extends TreeBuilder<Query> {
  private static final QueryBuilder INSTANCE = new QueryBuilder();

  private QueryBuilder() {}

  static Query query(ParserRuleContext node) {
    return node.accept(INSTANCE);
  }

  /**
   * A scalar or EXISTS subquery. If its first column has no name, it is called by its text from the
   * word SELECT on. No user sees that name, but it is part of the fingerprints of stored views.
   */
  static Query subquery(QueryContext node) {
    Query query = query(node);
    if (!(query instanceof Query.Select select) || !start(node).is("SELECT")) {
      return query;
    }
    List<SelectItem> items = new ArrayList<>(select.items());
    SelectItem first = items.get(0);
    List<Token> tokens = tokens(node);
    List<Token> before = tokens.subList(0, tokens.indexOf(first.written().get(0)));
    items.set(
        0,
        new SelectItem(first.value(), first.aliases(), Positions.concat(before, first.written())));
    return select.withItems(items);
  }

  static Query with(@Nullable CtesContext ctes, Query body) {
    return ctes == null
        ? body
        : new Query.With(
            start(ctes),
            ctes.RECURSIVE() != null,
            each(ctes.namedQuery(), QueryBuilder::definition),
            body);
  }

  private static Query.With.Definition definition(NamedQueryContext node) {
    if (node.integerValue() != null) {
      throw unsupported(start(node.integerValue()), "MAX RECURSION LEVEL");
    }
    return new Query.With.Definition(
        name(node.name), names(node.columnAliases), query(node.query()));
  }

  static Query ordered(Query body, QueryOrganizationContext node) {
    List<SortItem> keys =
        new ArrayList<>(each(Positions.concat(node.order, node.sort), Clauses::sortItem));
    // These ask for less than an order, so an order meets them.
    ExpressionBuilder.expressions(Positions.concat(node.clusterBy, node.distributeBy)).stream()
        .filter(key -> !(key instanceof Expression.Literal))
        .forEach(key -> keys.add(new SortItem(key, false, true)));
    if (node.windowClause() != null) {
      throw Errors.unsupported(
          start(node.windowClause()),
          "WINDOW in this place",
          "put it right after FROM, WHERE, GROUP BY or HAVING");
    }
    return keys.isEmpty() && node.limit == null && node.offset == null
        ? body
        : new Query.Ordered(
            body.at(),
            body,
            keys,
            Optional.ofNullable(node.limit).map(ExpressionBuilder::expression),
            Optional.ofNullable(node.offset).map(ExpressionBuilder::expression));
  }

  @Override
  public Query visitQuery(QueryContext node) {
    return with(node.ctes(), ordered(query(node.queryTerm()), node.queryOrganization()));
  }

  @Override
  public Query visitQueryTermDefault(QueryTermDefaultContext node) {
    return query(node.queryPrimary());
  }

  @Override
  public Query visitQueryPrimaryDefault(QueryPrimaryDefaultContext node) {
    return query(node.querySpecification());
  }

  @Override
  public Query visitSubquery(SubqueryContext node) {
    return query(node.query());
  }

  @Override
  public Query visitTable(TableContext node) {
    return Query.Select.allOf(
        start(node), new TableReference.Table(path(node.identifierReference())));
  }

  @Override
  public Query visitInlineTableDefault1(InlineTableDefault1Context node) {
    return Query.Select.allOf(start(node), TableBuilder.table(node.inlineTable()));
  }

  /** A chain is built in a loop, so that its length takes no stack. */
  @Override
  public Query visitSetOperation(SetOperationContext node) {
    Deque<SetOperationContext> chain = new ArrayDeque<>();
    QueryTermContext first = node;
    while (first instanceof SetOperationContext link) {
      chain.push(link);
      first = link.left;
    }
    Query result = query(first);
    for (SetOperationContext link : chain) {
      Query.SetOperation.Kind kind = kind(token(link.operator));
      boolean all = link.setQuantifier() != null && link.setQuantifier().ALL() != null;
      result = new Query.SetOperation(start(node), kind, all, result, query(link.right));
    }
    return result;
  }

  @Override
  public Query visitRegularQuerySpecification(RegularQuerySpecificationContext node) {
    SelectClauseContext select = node.selectClause();
    return new Query.Select(
        start(node),
        isDistinct(select),
        each(select.namedExpressionSeq().namedExpression(), ExpressionBuilder::item),
        TableBuilder.from(node.fromClause(), node.lateralView()),
        condition(node.whereClause()),
        Clauses.groupBy(node.aggregationClause()),
        condition(node.havingClause()),
        Clauses.windows(node.windowClause()),
        condition(node.qualifyClause()));
  }

  @Override
  public Query visitOperatorPipeStatement(OperatorPipeStatementContext node) {
    return PipeBuilder.query(node);
  }

  @Override
  public Query visitFromStmt(FromStmtContext node) {
    if (!node.fromStatement().fromStatementBody().isEmpty()) {
      throw Errors.unsupported(
          start(node), "SELECT after FROM", "put SELECT first, or |> before it");
    }
    return Query.Select.allOf(
        start(node), TableBuilder.from(node.fromStatement().fromClause(), List.of()).orElseThrow());
  }

  static boolean isDistinct(SelectClauseContext select) {
    return select.setQuantifier() != null && select.setQuantifier().DISTINCT() != null;
  }

  static Query.SetOperation.Kind kind(Token operator) {
    return operator.is("UNION")
        ? Query.SetOperation.Kind.UNION
        : operator.is("INTERSECT")
            ? Query.SetOperation.Kind.INTERSECT
            : Query.SetOperation.Kind.EXCEPT;
  }
}
