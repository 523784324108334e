package io.varve.engine.render;

import static java.util.Objects.requireNonNull;

import io.varve.plan.ColumnPruning;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.Positions;
import io.varve.plan.Scope;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Removes the projections that only pick columns, by letting their readers refer to the columns
 * below. An engine takes longer to plan the mention of a column than to compute hundreds of rows,
 * so these are most of what a small statement costs.
 *
 * <p>The result has the same columns by position, though not always under the same names.
 */
final class ProjectionMerging {
  /** Some columns of a plan, by their positions. */
  private record Picked(Plan plan, List<Integer> columns) {
    static Picked all(Plan plan) {
      return new Picked(plan, positions(Positions.width(plan)));
    }

    Expr read(Expr expr) {
      return Positions.move(expr, columns::get);
    }
  }

  private final IdentityHashMap<Plan, Picked> picked = new IdentityHashMap<>();
  private final Set<Plan> shared;

  /** The rebuilt operators that have several readers. No reader may absorb one. */
  private final Set<Plan> kept = Collections.newSetFromMap(new IdentityHashMap<>());

  private ProjectionMerging(Plan root) {
    shared = Plans.shared(root);
  }

  static Plan of(Plan root) {
    ProjectionMerging pass = new ProjectionMerging(root);
    for (Plan node : Plans.nodes(root)) {
      Picked rebuilt = pass.rebuild(node);
      if (pass.shared.contains(node)) {
        rebuilt = Picked.all(pass.projected(rebuilt));
        pass.kept.add(rebuilt.plan());
      }
      pass.picked.put(node, rebuilt);
    }
    return pass.projected(pass.picked(root));
  }

  private static List<Integer> positions(int width) {
    return IntStream.range(0, width).boxed().toList();
  }

  private Picked picked(Plan node) {
    return requireNonNull(picked.get(node));
  }

  /** An input for an operator other than a projection. A join names each column that it gives. */
  private Picked input(Plan node) {
    Picked input = picked(node);
    return input.plan() instanceof Plan.Join && !kept.contains(input.plan())
        ? Picked.all(projected(input))
        : input;
  }

  private Picked rebuild(Plan node) {
    return switch (node.tag()) {
      case SOURCE, SCAN, MATERIALIZED, PLACEHOLDER, VALUES, PREVIOUS -> Picked.all(node);
      case UNION, EXPLODE, RECURSIVE, DIFFERENCES ->
          Picked.all(Plans.mapInputs(node, input -> projected(picked(input))));
      case PROJECT -> project((Plan.Project) node);
      case JOIN -> join((Plan.Join) node);
      case AGGREGATE -> Picked.all(over(node, input(Plans.inputs(node).get(0))));
      case FILTER, REPEAT, SORT, WINDOW -> {
        Picked input = input(Plans.inputs(node).get(0));
        Plan rebuilt = over(node, input);
        List<Integer> added =
            IntStream.range(Positions.width(input.plan()), Positions.width(rebuilt))
                .boxed()
                .toList();
        yield new Picked(rebuilt, Positions.concat(input.columns(), added));
      }
    };
  }

  private static Plan over(Plan node, Picked input) {
    return Plans.mapInputs(Plans.mapExpressions(node, input::read), unused -> input.plan());
  }

  private Picked project(Plan.Project project) {
    Picked input = picked(project.input());
    List<Expr> values = project.outputs().stream().map(each -> input.read(each.value())).toList();
    return values.stream().allMatch(Expr.Ref.class::isInstance)
        ? new Picked(input.plan(), values.stream().map(ref -> ((Expr.Ref) ref).index()).toList())
        : Picked.all(projection(input.plan(), Positions.unnamed(values)));
  }

  private Picked join(Plan.Join join) {
    Picked left = input(join.left());
    Picked right = input(join.right());
    int width = Positions.width(left.plan());
    List<Integer> both =
        Positions.concat(left.columns(), right.columns().stream().map(i -> i + width).toList());
    return new Picked(
        new Plan.Join(join.kind(), left.plan(), right.plan(), Positions.move(join.on(), both::get)),
        both.subList(0, Positions.width(join)));
  }

  private Plan projected(Picked some) {
    Scope scope = some.plan().scope();
    return some.columns().equals(positions(scope.columns().size()))
        ? some.plan()
        : projection(
            some.plan(), Positions.unnamed(some.columns().stream().<Expr>map(scope::ref).toList()));
  }

  private Plan projection(Plan input, List<Named> outputs) {
    return kept.contains(input) ? input.project(outputs) : ColumnPruning.merged(input, outputs);
  }
}
