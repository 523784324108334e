package io.varve.sql;

import io.varve.plan.ColumnPruning;
import io.varve.plan.IntervalStorage;
import io.varve.plan.Plan;
import io.varve.sql.lex.Token;
import io.varve.sql.parse.SparkSql;
import io.varve.sql.resolve.Queries;
import io.varve.sql.resolve.Tables;
import io.varve.sql.rewrite.FilterPushdown;
import io.varve.sql.syntax.Query;
import io.varve.sql.syntax.QueryLimits;
import java.util.List;

/** Compiles Spark SQL's queries. */
public final class QueryCompiler {
  private QueryCompiler() {}

  /** Parses a query and compiles it. It must have at least one token, and no semicolon. */
  public static Plan compile(List<Token> query, Tables tables) {
    return compile(SparkSql.query(query), tables);
  }

  /**
   * The plan of a query. Its tables are {@link Plan.Source} leaves, and it has no subqueries left.
   *
   * @throws VarveException with line and column, if the query is wrong or not supported
   */
  public static Plan compile(Query query, Tables tables) {
    return QueryLimits.withinStack(
        query.at(),
        () ->
            ColumnPruning.prune(
                FilterPushdown.push(IntervalStorage.erasedInside(Queries.resolve(query, tables)))));
  }
}
