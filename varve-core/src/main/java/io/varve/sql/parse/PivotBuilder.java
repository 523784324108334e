package io.varve.sql.parse;

import static io.varve.sql.parse.ParseTrees.alias;
import static io.varve.sql.parse.ParseTrees.each;
import static io.varve.sql.parse.ParseTrees.name;
import static io.varve.sql.parse.ParseTrees.path;
import static io.varve.sql.parse.ParseTrees.start;
import static io.varve.sql.parse.ParseTrees.tokens;

import io.varve.shaded.spark4.SqlBaseParser.ErrorCapturingIdentifierContext;
import io.varve.shaded.spark4.SqlBaseParser.PivotClauseContext;
import io.varve.shaded.spark4.SqlBaseParser.UnpivotAliasContext;
import io.varve.shaded.spark4.SqlBaseParser.UnpivotClauseContext;
import io.varve.shaded.spark4.SqlBaseParser.UnpivotColumnContext;
import io.varve.shaded.spark4.SqlBaseParser.UnpivotMultiValueColumnClauseContext;
import io.varve.shaded.spark4.SqlBaseParser.UnpivotSingleValueColumnClauseContext;
import io.varve.sql.syntax.Expression;
import io.varve.sql.syntax.SelectItem;
import io.varve.sql.syntax.TableReference;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds PIVOT and UNPIVOT from Spark's parse tree. */
final class PivotBuilder {
  private PivotBuilder() {}

  /** The table under whichever of the clauses is there. */
  static TableReference over(
      TableReference table,
      @Nullable PivotClauseContext pivot,
      @Nullable UnpivotClauseContext unpivot) {
    TableReference pivoted =
        pivot == null ? table : aliased(pivot(table, pivot), pivot.errorCapturingIdentifier());
    return unpivot == null
        ? pivoted
        : aliased(unpivot(pivoted, unpivot), unpivot.errorCapturingIdentifier());
  }

  private static TableReference aliased(
      TableReference table, @Nullable ErrorCapturingIdentifierContext alias) {
    return alias == null ? table : new TableReference.Aliased(table, alias(alias), List.of());
  }

  private static TableReference pivot(TableReference table, PivotClauseContext node) {
    return new TableReference.Pivot(
        start(node),
        table,
        each(node.aggregates.namedExpression(), ExpressionBuilder::item),
        each(node.pivotColumn().identifiers, ParseTrees::name),
        each(
            node.pivotValues,
            value ->
                new SelectItem(
                    ExpressionBuilder.expression(value.expression()),
                    Stream.ofNullable(value.errorCapturingIdentifier())
                        .map(ParseTrees::name)
                        .toList(),
                    tokens(value.expression()))));
  }

  private static TableReference unpivot(TableReference table, UnpivotClauseContext node) {
    boolean nulls = node.nullOperator != null && node.nullOperator.INCLUDE() != null;
    UnpivotSingleValueColumnClauseContext one = node.operator.unpivotSingleValueColumnClause();
    if (one != null) {
      return new TableReference.Unpivot(
          start(node),
          table,
          nulls,
          List.of(name(one.unpivotValueColumn())),
          name(one.unpivotNameColumn()),
          each(
              one.unpivotColumns,
              each -> source(List.of(each.unpivotColumn()), each.unpivotAlias())));
    }
    UnpivotMultiValueColumnClauseContext many = node.operator.unpivotMultiValueColumnClause();
    return new TableReference.Unpivot(
        start(node),
        table,
        nulls,
        each(many.unpivotValueColumns, ParseTrees::name),
        name(many.unpivotNameColumn()),
        each(many.unpivotColumnSets, set -> source(set.unpivotColumns, set.unpivotAlias())));
  }

  private static TableReference.Unpivot.Source source(
      List<UnpivotColumnContext> columns, @Nullable UnpivotAliasContext alias) {
    return new TableReference.Unpivot.Source(
        each(columns, column -> new Expression.Name(path(column.multipartIdentifier()))),
        Optional.ofNullable(alias).map(given -> name(given.errorCapturingIdentifier())));
  }
}
