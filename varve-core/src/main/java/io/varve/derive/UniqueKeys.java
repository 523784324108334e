package io.varve.derive;

import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Operator;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.WindowCall;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds columns in which no two rows of a plan agree. */
final class UniqueKeys {
  private UniqueKeys() {}

  /** Their positions, or none if the plan proves none. */
  static List<Integer> of(Plan node) {
    if (node instanceof Plan.Aggregate aggregate) {
      return IntStream.range(0, aggregate.keys().size()).boxed().toList();
    } else if (node instanceof Plan.Project project) {
      List<Expr> outputs = Plans.expressions(project);
      List<Integer> kept =
          of(project.input()).stream()
              .map(column -> outputs.indexOf(project.input().scope().ref(column)))
              .toList();
      return kept.contains(-1) ? List.of() : kept;
    } else if (node instanceof Plan.Filter filter) {
      return of(filter.input()).stream()
          .filter(column -> !fixes(filter.condition(), filter.scope().ref(column)))
          .toList();
    } else if (node instanceof Plan.Window window) {
      List<Integer> inputs = of(window.input());
      return inputs.isEmpty() ? numbering(window) : inputs;
    }
    boolean keepsRows =
        node instanceof Plan.Sort
            || (node instanceof Plan.Join join
                && (join.kind() == Plan.Join.Kind.SEMI || join.kind() == Plan.Join.Kind.ANTI));
    return keepsRows ? of(Plans.inputs(node).get(0)) : List.of();
  }

  /** The partition's columns and a row's number in it, if the window gives one. */
  private static List<Integer> numbering(Plan.Window window) {
    int call =
        window.calls().stream().map(WindowCall::kind).toList().indexOf(WindowCall.Kind.ROW_NUMBER);
    if (call < 0 || window.partition().isEmpty()) {
      return List.of();
    }
    return Stream.concat(
            window.partition().stream().map(key -> ((Expr.Ref) key).index()),
            Stream.of(window.input().columns().size() + call))
        .toList();
  }

  /** Whether a condition leaves a column one value. */
  private static boolean fixes(Expr condition, Expr.Ref column) {
    return Exprs.conjuncts(condition).stream()
        .filter(each -> Exprs.isCall(each, Operator.EQUAL))
        .map(Exprs::operands)
        .anyMatch(
            pair ->
                pair.contains(column) && pair.stream().anyMatch(Expr.Literal.class::isInstance));
  }
}
