package io.varve.sql.query;

import io.varve.VarveException;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.sql.Token;
import java.util.List;
import java.util.Set;

/** Refuses a query that is bigger than the compiler and the engines are known to take. */
final class QueryLimits {
  private static final int MOST_QUERIES = 5000;
  private static final int MOST_JOINS = 250;
  private static final int MOST_CORRELATED = 1000;
  private static final int MOST_DEPTH = 1000;
  private static final int MOST_PARTS = 1_000_000;

  private static final String SPLIT = "compute a part of it in a WITH query";

  private static final Set<String> QUERY_WORDS = Set.of("SELECT", "VALUES", "TABLE");

  private QueryLimits() {}

  static void requireFewQueries(List<Token> statement) {
    List<Token> starts =
        statement.stream().filter(token -> Cursor.isAny(token, QUERY_WORDS)).toList();
    if (starts.size() > MOST_QUERIES) {
      throw starts
          .get(MOST_QUERIES)
          .error(
              "the statement has more than 5,000 queries",
              "keep some of them in a table or a view");
    }
  }

  /** Each join has the columns of all before it, and a subquery becomes a join. */
  static void requireFewJoins(int joins, Token token) {
    if (joins > MOST_JOINS) {
      throw token.error(
          "one SELECT has more than 250 joins or subqueries",
          "move some of them into a WITH query");
    }
  }

  /** A subquery's operators are copied for each level whose rows it reads, and so can multiply. */
  static void requireFewCorrelated(int operators) {
    if (operators > MOST_CORRELATED) {
      throw VarveException.usage(
          "a subquery has more than 1,000 steps that depend on the rows of a query around it",
          "nest it less deeply, or write it as a join");
    }
  }

  /**
   * An alias that is used twice doubles what it stands for, so a short text can have many parts.
   */
  static void requireSmall(Expr expr, Token token) {
    if (!Exprs.hasAtMost(MOST_PARTS, expr)) {
      throw token.error(
          "this expression has more than 1,000,000 parts, with its aliases written out", SPLIT);
    } else if (Exprs.depth(expr) > MOST_DEPTH) {
      throw token.error(
          "this expression is too deep: it has more than 1,000 operators, one upon the other",
          SPLIT);
    }
  }
}
