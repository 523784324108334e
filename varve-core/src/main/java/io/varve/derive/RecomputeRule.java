package io.varve.derive;

import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.Weighted;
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
    return input
        .change()
        .flatMap(change -> change.settled(bench))
        .map(change -> change(operator, input, change.rows(), stored, bench));
  }

  private static Change change(
      Plan operator, Sides input, Weighted change, Optional<Plan> stored, Workbench bench) {
    List<Expr> columns = partition(operator);
    Keys touched = new Keys(change.plan(), columns, bench);
    Plan reached = touched.select(input.after(), columns);
    if (stored.isPresent()) {
      bench.reach(reached, Workbench.Redo.NEW_SIDE);
      List<Expr> keys =
          operator instanceof Plan.Aggregate aggregate
              ? Accumulators.outputKeys(aggregate)
              : columns;
      return Change.between(touched.select(stored.get(), keys), over(operator, reached));
    } else if (columns.isEmpty()) {
      bench.reach(reached, Workbench.Redo.BOTH_SIDES);
      return Change.between(over(operator, input.before().get()), over(operator, reached));
    }
    // All of the change lies in K, so the input is searched once: I(old) ⋉ K = I(new) ⋉ K − ΔI.
    Plan after = bench.once(reached).orElse(Plan.empty(reached.columns()));
    bench.reach(after, Workbench.Redo.BOTH_SIDES);
    Plan before = Weighted.of(after).minus(change).consolidate().positivePart();
    return Change.between(over(operator, before), over(operator, after));
  }

  private static Plan over(Plan operator, Plan input) {
    return Plans.mapInputs(operator, unused -> input);
  }

  private static List<Expr> partition(Plan operator) {
    if (operator instanceof Plan.Aggregate aggregate) {
      return Accumulators.inputKeys(aggregate);
    }
    return operator instanceof Plan.Window window ? window.partition() : List.of();
  }
}
