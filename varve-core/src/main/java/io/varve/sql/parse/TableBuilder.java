package io.varve.sql.parse;

import static io.varve.sql.parse.ExpressionBuilder.condition;
import static io.varve.sql.parse.ExpressionBuilder.expression;
import static io.varve.sql.parse.ExpressionBuilder.expressions;
import static io.varve.sql.parse.ParseTrees.alias;
import static io.varve.sql.parse.ParseTrees.allowOnly;
import static io.varve.sql.parse.ParseTrees.each;
import static io.varve.sql.parse.ParseTrees.lowerCase;
import static io.varve.sql.parse.ParseTrees.misplaced;
import static io.varve.sql.parse.ParseTrees.names;
import static io.varve.sql.parse.ParseTrees.path;
import static io.varve.sql.parse.ParseTrees.start;
import static io.varve.sql.parse.ParseTrees.token;
import static io.varve.sql.parse.ParseTrees.tokens;
import static io.varve.sql.parse.ParseTrees.unreserved;

import io.varve.plan.Positions;
import io.varve.shaded.antlr4.ParserRuleContext;
import io.varve.shaded.antlr4.tree.TerminalNode;
import io.varve.shaded.spark4.SqlBaseParser.AliasedQueryContext;
import io.varve.shaded.spark4.SqlBaseParser.AliasedRelationContext;
import io.varve.shaded.spark4.SqlBaseParser.ExpressionContext;
import io.varve.shaded.spark4.SqlBaseParser.FromClauseContext;
import io.varve.shaded.spark4.SqlBaseParser.FunctionArgumentContext;
import io.varve.shaded.spark4.SqlBaseParser.FunctionTableArgumentContext;
import io.varve.shaded.spark4.SqlBaseParser.IdentifierReferenceContext;
import io.varve.shaded.spark4.SqlBaseParser.InlineTableContext;
import io.varve.shaded.spark4.SqlBaseParser.InlineTableDefault2Context;
import io.varve.shaded.spark4.SqlBaseParser.JoinCriteriaContext;
import io.varve.shaded.spark4.SqlBaseParser.JoinRelationContext;
import io.varve.shaded.spark4.SqlBaseParser.JoinTypeContext;
import io.varve.shaded.spark4.SqlBaseParser.LateralViewContext;
import io.varve.shaded.spark4.SqlBaseParser.QueryContext;
import io.varve.shaded.spark4.SqlBaseParser.RelationContext;
import io.varve.shaded.spark4.SqlBaseParser.RelationExtensionContext;
import io.varve.shaded.spark4.SqlBaseParser.RelationPrimaryContext;
import io.varve.shaded.spark4.SqlBaseParser.StrictIdentifierContext;
import io.varve.shaded.spark4.SqlBaseParser.TableAliasContext;
import io.varve.shaded.spark4.SqlBaseParser.TableFunctionCallContext;
import io.varve.shaded.spark4.SqlBaseParser.TableFunctionCallWithTrailingClausesContext;
import io.varve.shaded.spark4.SqlBaseParser.TableNameContext;
import io.varve.shaded.spark4.SqlBaseParser.TableValuedFunctionContext;
import io.varve.shaded.spark4.SqlBaseParser.TemporalClauseContext;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Expression;
import io.varve.sql.syntax.TableReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Builds FROM clauses from Spark's parse tree. */
final class TableBuilder extends TreeBuilder<TableReference> {
  private static final TableBuilder INSTANCE = new TableBuilder();

  /**
   * Where the grammar takes one of these for a table's alias, the rest of its clause is missing.
   */
  private static final List<String> NO_ALIASES = List.of("HAVING", "QUALIFY", "LIMIT");

  /** Takes the place of a row of VALUES in the parse tree. */
  static final class BuiltRow extends ParserRuleContext {
    private final List<Expression> values;

    BuiltRow(ExpressionContext row) {
      values = row(row);
    }
  }

  private TableBuilder() {}

  static TableReference table(ParserRuleContext node) {
    return node.accept(INSTANCE);
  }

  /** As in Spark, a comma binds no less than JOIN: all is joined from left to right. */
  static Optional<TableReference> from(
      @Nullable FromClauseContext from, List<LateralViewContext> views) {
    Optional<TableReference> tables = Optional.empty();
    if (from != null) {

      for (RelationContext relation : from.relation()) {
        tables = Optional.of(joined(tables, relation));
      }
      tables = tables.map(all -> PivotBuilder.over(all, from.pivotClause(), from.unpivotClause()));
    }
    for (LateralViewContext view :
        from == null ? views : Positions.concat(from.lateralView(), views)) {
      tables = Optional.of(cross(tables, lateralView(view)));
    }
    return tables;
  }

  private static TableReference cross(Optional<TableReference> left, TableReference right) {
    return left.isEmpty() ? right : TableReference.Join.cross(right.at(), left.get(), right);
  }

  private static TableReference joined(Optional<TableReference> before, RelationContext node) {
    TableReference tables = cross(before, lateral(node.LATERAL(), node.relationPrimary()));
    for (RelationExtensionContext extension : node.relationExtension()) {
      tables =
          extension.joinRelation() == null
              ? PivotBuilder.over(tables, extension.pivotClause(), extension.unpivotClause())
              : join(tables, extension.joinRelation());
    }
    return tables;
  }

  private static TableReference lateral(
      @Nullable TerminalNode keyword, RelationPrimaryContext node) {
    return keyword == null ? table(node) : new TableReference.Lateral(start(node), table(node));
  }

  static TableReference join(TableReference left, JoinRelationContext node) {
    allowOnly(node, JoinTypeContext.class, RelationPrimaryContext.class, JoinCriteriaContext.class);
    JoinCriteriaContext criteria = node.joinCriteria();
    return new TableReference.Join(
        start(node),
        kind(node.joinType()),
        left,
        lateral(node.LATERAL(), node.right),
        node.NATURAL() != null,
        criteria == null ? List.of() : names(criteria.identifierList()),
        criteria == null || criteria.ON() == null ? Optional.empty() : condition(criteria));
  }

  private static TableReference.Join.Kind kind(JoinTypeContext node) {
    if (node.SEMI() != null) {
      return TableReference.Join.Kind.SEMI;
    } else if (node.ANTI() != null) {
      return TableReference.Join.Kind.ANTI;
    } else if (node.LEFT() != null) {
      return TableReference.Join.Kind.LEFT;
    } else if (node.RIGHT() != null) {
      return TableReference.Join.Kind.RIGHT;
    }
    return node.FULL() != null ? TableReference.Join.Kind.FULL : TableReference.Join.Kind.INNER;
  }

  /** {@code LATERAL VIEW OUTER f(x) t AS a, b} is {@code f_outer(x) t (a, b)}. */
  private static TableReference lateralView(LateralViewContext node) {
    Token name = ExpressionBuilder.functionName(node.qualifiedName());
    String function =
        node.OUTER() == null
            ? lowerCase(name)
            : lowerCase(name).replaceFirst("_outer$", "") + "_outer";
    return new TableReference.Aliased(
        new TableReference.TableFunction(
            new Expression.Call(name, function, expressions(node.expression()))),
        unreserved(node.tblName),
        each(node.colName, ParseTrees::unreserved));
  }

  static TableReference aliased(TableReference table, TableAliasContext node) {
    StrictIdentifierContext alias = node.strictIdentifier();
    if (alias == null) {
      return table;
    } else if (node.AS() == null && NO_ALIASES.stream().anyMatch(start(alias)::is)) {
      throw misplaced(alias);
    }
    return new TableReference.Aliased(table, alias(alias), names(node.identifierList()));
  }

  private static OptionalLong version(@Nullable TemporalClauseContext node) {
    if (node == null || node.version() == null) {
      return OptionalLong.empty();
    }
    Token version = start(node.version());
    if (tokens(node.version()).size() > 1 || !version.value().matches("\\d{1,18}L?")) {
      throw version.error("VERSION AS OF takes a table and a number", "write t VERSION AS OF 3");
    }
    return OptionalLong.of(Long.parseLong(version.value().replace("L", "")));
  }

  /** One pair of parentheses makes a row. A second pair makes a struct within it. */
  private static List<Expression> row(ExpressionContext node) {
    Expression row = expression(node);
    return row.at().equals(start(node)) ? row.elements() : List.of(row);
  }

  @Override
  public TableReference visitTableName(TableNameContext node) {
    allowOnly(
        node,
        IdentifierReferenceContext.class,
        TemporalClauseContext.class,
        TableAliasContext.class);
    Optional<Expression> time =
        Optional.ofNullable(node.temporalClause())
            .map(clause -> clause.timestamp)
            .map(ExpressionBuilder::expression);
    OptionalInt aliasAt =
        node.tableAlias().strictIdentifier() == null
            ? OptionalInt.of(token(node.stop).end())
            : OptionalInt.empty();
    return aliased(
        new TableReference.Table(
            path(node.identifierReference()), version(node.temporalClause()), time, aliasAt),
        node.tableAlias());
  }

  @Override
  public TableReference visitAliasedQuery(AliasedQueryContext node) {
    allowOnly(node, QueryContext.class, TableAliasContext.class);
    return aliased(
        new TableReference.Derived(start(node), QueryBuilder.query(node.query())),
        node.tableAlias());
  }

  @Override
  public TableReference visitAliasedRelation(AliasedRelationContext node) {
    allowOnly(node, RelationContext.class, TableAliasContext.class);
    return aliased(joined(Optional.empty(), node.relation()), node.tableAlias());
  }

  @Override
  public TableReference visitInlineTableDefault2(InlineTableDefault2Context node) {
    return table(node.inlineTable());
  }

  @Override
  public TableReference visitInlineTable(InlineTableContext node) {
    List<List<Expression>> rows = new ArrayList<>();
    node.getRuleContexts(BuiltRow.class).forEach(built -> rows.add(built.values));
    node.expression().forEach(last -> rows.add(row(last)));
    return aliased(new TableReference.Values(start(node), rows), node.tableAlias());
  }

  @Override
  public TableReference visitTableValuedFunction(TableValuedFunctionContext node) {
    TableFunctionCallWithTrailingClausesContext clauses =
        node.tableFunctionCallWithTrailingClauses();
    allowOnly(clauses, TableFunctionCallContext.class, TableAliasContext.class);
    Token name = ExpressionBuilder.functionName(clauses.tableFunctionCall().funcName);
    List<FunctionArgumentContext> arguments = new ArrayList<>();
    for (FunctionTableArgumentContext argument :
        clauses.tableFunctionCall().functionTableArgument()) {
      allowOnly(argument, FunctionArgumentContext.class);
      arguments.add(argument.functionArgument());
    }
    return aliased(
        new TableReference.TableFunction(
            new Expression.Call(name, lowerCase(name), NamedArguments.inOrder(name, arguments))),
        clauses.tableAlias());
  }
}
