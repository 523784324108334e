package io.varve.derive;

import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import java.util.List;
import java.util.Optional;

/**
 * {@code Δop(I) = op(I(new) ⋉ K) − op(I(old) ⋉ K)}, where K holds the groups or partitions that the
 * change touches. A limit, like an aggregate without keys, has just one.
 */
final class RecomputeRule {
  private RecomputeRule() {}

  /** The old side is taken from the operator's stored rows, if it has them. */
  static Optional<Change> change(
      Plan operator, Sides input, Optional<Plan> stored, Workbench bench) {
    List<Expr> columns = partition(operator);
    return input
        .change()
        .flatMap(change -> change.settled(bench))
        .map(
            change -> {
              Keys touched = new Keys(change.rows().plan(), columns, bench);
              Plan reached = touched.select(input.after(), columns);
              bench.reach(reached, stored.isPresent() ? 1 : 2);
              Plan before =
                  stored
                      .map(
                          rows ->
                              touched.select(
                                  rows,
                                  operator instanceof Plan.Aggregate aggregate
                                      ? Accumulators.outputKeys(aggregate)
                                      : columns))
                      .orElseGet(
                          () ->
                              Plans.mapInputs(
                                  operator,
                                  unused -> touched.select(input.before().get(), columns)));
              return Change.between(before, Plans.mapInputs(operator, unused -> reached));
            });
  }

  private static List<Expr> partition(Plan operator) {
    if (operator instanceof Plan.Aggregate aggregate) {
      return Accumulators.inputKeys(aggregate);
    }
    return operator instanceof Plan.Window window ? window.partition() : List.of();
  }
}
