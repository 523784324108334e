package io.varve.sql.syntax;

import io.varve.VarveException;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.sql.lex.Token;
import java.util.List;
import java.util.function.Supplier;

/** Refuses a query that is bigger than the compiler and the engines are known to take. */
public final class QueryLimits {
  private static final int MOST_QUERIES = 5000;
  private static final int MOST_NESTING = 64;
  private static final int MOST_TOKENS = 20_000;
  private static final int MOST_JOINS = 250;
  private static final int MOST_CORRELATED = 1000;
  private static final int MOST_DEPTH = 1000;
  private static final int MOST_PARTS = 1_000_000;

  private static final String SPLIT = "compute a part of it in a WITH query";

  private QueryLimits() {}

  /** Checks what can be told from the tokens, before the parser spends time and stack on them. */
  public static void requireParseable(List<Token> statement) {
    int queries = 0;
    int depth = 0;
    boolean[] inCase = new boolean[MOST_NESTING + 1];
    int[] lengths = new int[MOST_NESTING + 1];
    for (int i = 0; i < statement.size(); i++) {
      Token token = statement.get(i);
      boolean isAlias = i > 0 && (statement.get(i - 1).is("AS") || statement.get(i - 1).is("."));
      boolean opensCase = token.is("CASE") && !isAlias;
      if ((token.is("SELECT") || token.is("VALUES") || token.is("TABLE"))
          && ++queries > MOST_QUERIES) {
        throw token.error(
            "the statement has more than 5,000 queries", "keep some of them in a table or a view");
      } else if (token.is(",") || token.is("WHEN") || token.is("SELECT")) {
        lengths[depth] = 0;
      } else if (depth > 0
          && (token.is(")") || token.is("]") || (inCase[depth] && token.is("END")))) {
        depth--;
      } else if (++lengths[depth] > MOST_TOKENS) {
        throw token.error(
            "the expression has more than 20,000 words and signs",
            "split it, or test a long list with IN");
      } else if (opensCase || token.is("(") || token.is("[")) {
        if (depth++ == MOST_NESTING) {
          throw token.error(
              "the query is nested more than 64 levels deep", "name parts of it with WITH");
        }
        inCase[depth] = opensCase;
        lengths[depth] = 0;
      }
    }
  }

  /**
   * Runs a step that recurses. Chains of operators or of named queries are deep without being
   * nested.
   */
  public static <T> T withinStack(Token start, Supplier<T> step) {
    try {
      return step.get();
    } catch (StackOverflowError e) {
      throw start.error("the query is too deep to compile", "split it into several");
    }
  }

  /** Each join has the columns of all before it, and a subquery becomes a join. */
  public static void requireFewJoins(int joins, Token token) {
    if (joins > MOST_JOINS) {
      throw token.error(
          "one SELECT has more than 250 joins or subqueries",
          "move some of them into a WITH query");
    }
  }

  /** A subquery's operators are copied for each level whose rows it reads, and so can multiply. */
  public static void requireFewCorrelated(int operators) {
    if (operators > MOST_CORRELATED) {
      throw VarveException.usage(
          "a subquery has more than 1,000 steps that depend on the rows of a query around it",
          "nest it less deeply, or write it as a join");
    }
  }

  /**
   * An alias that is used twice doubles what it stands for, so a short text can have many parts.
   */
  public static void requireSmall(Expr expr, Token token) {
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
