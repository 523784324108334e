package io.varve.view;

import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.Positions;
import io.varve.plan.Types;
import java.util.List;
import java.util.Optional;

/**
 * Carries the bounds of {@link RoundingErrors} to a result that only passes the rounded values on.
 */
final class CarriedBounds {
  private CarriedBounds() {}

  /** The plan's columns and then their bounds; empty if it computes with a rounded value. */
  static Optional<Plan> of(Plan plan) {
    if (RoundingErrors.ariseIn(plan)) {
      return Plans.nodes(plan).stream().filter(RoundingErrors::ariseIn).count() == 1
          ? Optional.of(RoundingErrors.withBounds(plan))
          : Optional.empty();
    } else if (plan instanceof Plan.Filter filter && !readsFloating(filter.condition())) {
      return of(filter.input()).map(input -> input.filter(filter.condition()));
    } else if (plan instanceof Plan.Project project
        && Plans.expressions(project).stream()
            .noneMatch(value -> Exprs.isComputed(value) && readsFloating(value))) {
      int width = Positions.width(project.input());
      List<Expr> bounds =
          Plans.expressions(project).stream()
              .map(
                  value ->
                      value instanceof Expr.Ref ref
                          ? new Expr.Ref(width + ref.index(), RoundingErrors.NONE.type())
                          : RoundingErrors.NONE)
              .toList();
      return of(project.input())
          .map(
              input ->
                  input.project(Positions.concat(project.outputs(), Positions.unnamed(bounds))));
    }
    return Optional.empty();
  }

  private static boolean readsFloating(Expr expr) {
    return Exprs.refs(expr).stream().anyMatch(ref -> Types.isFloating(ref.type()));
  }
}
