package io.varve.program;

import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import java.util.List;

/** Simplifies an operator whose inputs are known to have no rows, or to have some. */
final class EmptyInputs {
  private EmptyInputs() {}

  /** The same rows. The operator's inputs have been simplified already. */
  static Plan simplify(Plan node) {
    return switch (node.tag()) {
      case SOURCE, SCAN, PLACEHOLDER, VALUES, PREVIOUS -> node;
      case MATERIALIZED -> emptyIf(((Plan.Materialized) node).rows() == 0, node);
      case FILTER, PROJECT, WINDOW, REPEAT, EXPLODE, SORT, RECURSIVE ->
          emptyIf(Plans.isEmpty(Plans.inputs(node).get(0)), node);
      case DIFFERENCES -> emptyIf(Plans.inputs(node).stream().allMatch(Plans::isEmpty), node);
      case AGGREGATE -> {
        Plan.Aggregate groups = (Plan.Aggregate) node;
        yield emptyIf(!groups.keys().isEmpty() && Plans.isEmpty(groups.input()), node);
      }
      case JOIN -> join((Plan.Join) node);
      case UNION -> union((Plan.Union) node);
    };
  }

  private static Plan emptyIf(boolean empty, Plan node) {
    return empty ? Plan.empty(node.columns()) : node;
  }

  private static Plan join(Plan.Join join) {
    boolean noLeft = Plans.isEmpty(join.left());
    boolean noRight = Plans.isEmpty(join.right());
    return switch (join.kind()) {
      case INNER -> emptyIf(noLeft || noRight, join);
      case LEFT -> emptyIf(noLeft, join);
      case FULL -> emptyIf(noLeft && noRight, join);
      case SEMI ->
          join.right() instanceof Plan.Materialized && join.on().equals(Expr.of(true))
              ? join.left()
              : emptyIf(noLeft || noRight, join);
      case ANTI -> noRight ? join.left() : emptyIf(noLeft, join);
    };
  }

  private static Plan union(Plan.Union union) {
    List<Plan> inputs = union.inputs().stream().filter(input -> !Plans.isEmpty(input)).toList();
    if (inputs.isEmpty()) {
      return Plan.empty(union.columns());
    }
    // A union takes its names from its first input, which may be gone.
    Plan rest = Plan.union(inputs);
    return rest.columns().equals(union.columns()) ? rest : rest.project(union.scope().named());
  }
}
