package io.varve.engine.render;

import io.varve.Type;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Expr.Literal;
import io.varve.plan.Plan;
import io.varve.plan.WindowCall;
import java.util.List;

/** How one engine writes what SQL does not standardize. Operands come as SQL. */
public interface Dialect {
  String type(Type type);

  /** A constant of exactly the literal's type. */
  String literal(Literal literal);

  String call(Expr.Call call, List<String> operands);

  String cast(Expr.Cast cast, String operand);

  /**
   * An aggregate, of exactly its type.
   *
   * @param suffix the FILTER and OVER clauses, if any, to put behind each aggregate function used
   */
  String aggregate(Aggregation call, List<String> operands, String suffix);

  /** A window function that is not an aggregate, of exactly its type. */
  String window(WindowCall call, List<String> operands, String over);

  /** A SELECT of the scan's columns, named {@code c0, c1, …}. It has at least one file. */
  String scan(Plan.Scan scan);

  /** A SELECT of every column of {@code from}, each row repeated. */
  String repeat(String from, String times);

  /**
   * A SELECT of the operator's columns, named {@code c0, c1, …}.
   *
   * @param from its input, called {@code t}
   */
  String explode(Plan.Explode explode, String from, String collection);
}
