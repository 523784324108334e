package io.varve.spark;

import io.varve.VarveException;
import io.varve.plan.Exprs;
import io.varve.plan.Plan;
import io.varve.plan.Plans;

/**
 * Refuses an expression that a task could not unpack. Spark's threads have the default stack, and
 * an overflow in one ends the executor, which for a local master is this process.
 */
final class TaskDepth {
  private static final int MOST = 400;

  private TaskDepth() {}

  static void requireFits(Plan plan) {
    if (Plans.nodes(plan).stream().anyMatch(node -> depth(node) > MOST)) {
      throw VarveException.usage(
          "an expression is too deep for Spark: it has more than 400 operators, one upon the other",
          "compute a part of it in a WITH query");
    }
  }

  /** Spark nests a join's conditions one in the next, but for its keys. */
  private static long depth(Plan node) {
    long nested =
        node instanceof Plan.Join join
            ? Exprs.conjuncts(join.on()).stream().filter(each -> !Exprs.isEquality(each)).count()
            : 0;
    return nested + Plans.expressions(node).stream().mapToInt(Exprs::depth).max().orElse(0);
  }
}
