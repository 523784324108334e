package io.varve.sql.query;

import io.varve.plan.ColumnPruning;
import io.varve.plan.Plan;
import io.varve.sql.Tables;
import io.varve.sql.Token;
import java.util.List;
import java.util.Map;

/** Compiles Spark SQL's queries. */
public final class QueryCompiler {
  private QueryCompiler() {}

  /** Whether a statement that starts with this token is a query. */
  public static boolean startsQuery(Token first) {
    return Cursor.isAny(first, Keywords.QUERY);
  }

  /**
   * The plan of a query. Its tables are {@link Plan.Source} leaves, and it has no subqueries left.
   *
   * @param query at least one token, and no semicolon
   * @throws VarveException with line and column, if the query is wrong or not supported
   */
  public static Plan compile(List<Token> query, Tables tables) {
    QueryLimits.requireFewQueries(query);
    try {
      Transcript text = Transcriber.transcribe(query);
      Context context = new Context(text, tables, new Placeholders(), Map.of(), null);
      return ColumnPruning.prune(FilterPushdown.push(Queries.bind(text.parse(), context)));
    } catch (StackOverflowError e) {
      // Chains of operators or of named queries are deep without being nested.
      throw query.get(0).error("the query is too deep to compile", "split it into several");
    }
  }
}
