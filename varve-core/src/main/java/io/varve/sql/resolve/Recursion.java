package io.varve.sql.resolve;

import io.varve.function.Functions;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.Positions;
import io.varve.sql.lex.Token;
import io.varve.sql.rewrite.Subquery;
import io.varve.sql.syntax.Errors;
import java.util.List;

/** Builds WITH RECURSIVE. A last column counts the rounds, so that an endless recursion fails. */
final class Recursion {
  private Recursion() {}

  static Plan loop(Plan seed, Plan.Previous previous, Plan step, int maxRounds, Token name) {
    List<Plan> aligned = SetOperations.align(List.of(seed, step), name);
    if (!aligned.get(0).columns().equals(seed.columns())) {
      throw name.error(
          "the recursive part of " + name.value() + " has wider types than its first part",
          "cast the first part to " + aligned.get(0).columns());
    } else if (!Subquery.parameters(Plan.union(aligned)).isEmpty()) {
      throw Errors.unsupported(
          name, "a recursive query that reads an outer column", "join to its result instead");
    }
    Plan start = seed.extend(Expr.of(1).as("(round)"));
    Plan counted = new Plan.Previous(previous.name(), start.columns());
    Plan rows = counted.project(seed.scope().named());
    Plan round =
        new Plan.Aggregate(counted, List.of(Positions.last(counted).as("(round)")), List.of());
    Plan next =
        new Plan.Join(
            Plan.Join.Kind.INNER,
            Plans.rewrite(aligned.get(1), node -> node.equals(previous) ? rows : node),
            round,
            Expr.of(true));
    Expr number = Positions.last(next);
    Expr checked =
        Functions.failUnless(
            number.lessThan(Expr.of(maxRounds)),
            Functions.call("+", List.of(number, Expr.of(1))),
            name.value() + " has not ended after " + maxRounds + " rounds of recursion");
    Plan body =
        next.project(Positions.concat(seed.scope().named(), List.of(checked.as("(round)"))));
    // The filter keeps an engine from dropping the count as unused.
    Plan loop = new Plan.Recursive(previous.name(), start, body);
    return loop.filter(number.isNotNull()).project(seed.scope().named());
  }
}
