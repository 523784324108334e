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
  static Change change(
      Plan operator,
      Sides input,
      Change unconsolidated,
      Optional<Plan> stored,
      DerivationContext context) {
    Weighted change = unconsolidated.consolidated(context).rows();
    List<Expr> columns = partition(operator);
    Keys touched = new Keys(change.plan(), columns, context);
    Plan reached = touched.select(input.after(), columns);
    if (stored.isPresent()) {
      context.chargeRecompute(reached, DerivationContext.Redo.NEW_SIDE);
      List<Expr> keys =
          operator instanceof Plan.Aggregate aggregate
              ? Accumulators.outputKeys(aggregate)
              : columns;
      return Change.between(
          touched.select(stored.get(), keys), touched.ifAny(over(operator, reached)));
    } else if (columns.isEmpty()) {
      context.chargeRecompute(reached, DerivationContext.Redo.BOTH_SIDES);
      return Change.between(
          over(operator, touched.ifAny(input.before().get())), over(operator, reached));
    }
    // All of the change lies in K, so the input is searched once: I(old) ⋉ K = I(new) ⋉ K − ΔI.
    Plan after =
        context.materialize("partitions", "Read the partitions that the change touches.", reached);
    context.chargeRecompute(after, DerivationContext.Redo.BOTH_SIDES);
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
