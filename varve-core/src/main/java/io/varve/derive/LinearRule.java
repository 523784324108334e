package io.varve.derive;

import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.Weighted;
import java.util.ArrayList;
import java.util.List;

/** {@code Δop(I) = op(ΔI)}, for filter, project, explode and repeat: each row keeps its weight. */
final class LinearRule {
  private LinearRule() {}

  static Change change(Plan operator, Change input, DerivationContext context) {
    Change safe = input.safeFor(operator, context);
    return safe.with(apply(operator, safe.rows()));
  }

  private static Weighted apply(Plan operator, Weighted input) {
    if (operator instanceof Plan.Project project) {
      return input.project(project.outputs());
    }
    return weightLast(Plans.mapInputs(operator, unused -> input.plan()), input.columns().size());
  }

  /** The Z-set of a plan whose weight stands at some other position. */
  static Weighted weightLast(Plan plan, int weight) {
    List<Named> columns = new ArrayList<>(plan.scope().named());
    if (weight == columns.size() - 1) {
      return new Weighted(plan);
    }
    columns.add(columns.remove(weight));
    return new Weighted(plan.project(columns));
  }
}
