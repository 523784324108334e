package io.varve.engine.render;

import io.varve.Type;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Operator;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.Positions;
import io.varve.plan.Scope;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Makes one branch of those in a union that each pick the rows with another value in one column of
 * the same materialized rows. A backlog has such a branch for each time, and an engine takes longer
 * to plan it than to run it.
 */
final class UnionMerging {
  private static final int FEWEST_BRANCHES = 4;

  /** Types whose unequal Java values are unequal in SQL. */
  private static final Set<Type> SLICING = Set.of(Type.STRING, Type.DATE, Type.TIMESTAMP);

  /**
   * Columns and constants of the materialized rows that meet some conditions, none of which can
   * fail.
   */
  private record Picking(Plan.Materialized rows, List<Expr> conditions, List<Expr> outputs) {}

  /**
   * What the branches that can be merged have in common. Its outputs have NULL for each constant.
   */
  private record Shape(Picking picking, Expr column) {}

  private record Slice(Expr condition, List<Expr> outputs) {}

  private UnionMerging() {}

  static Plan merged(Plan.Union union) {
    if (union.inputs().size() < FEWEST_BRANCHES) {
      return union;
    }
    List<Plan> branches = new ArrayList<>();
    Map<Shape, Map<Expr, Slice>> slices = new LinkedHashMap<>();
    for (Plan branch : union.inputs()) {
      if (picking(branch).filter(picking -> addTo(slices, picking)).isEmpty()) {
        branches.add(branch);
      }
    }
    if (slices.size() + branches.size() == union.inputs().size()) {
      return union;
    }
    slices.forEach(
        (shape, its) -> branches.add(merged(shape.picking(), List.copyOf(its.values()))));
    Plan all = Plan.union(branches);
    Scope row = all.scope();
    List<String> names = union.scope().names();
    return all.project(
        IntStream.range(0, names.size()).mapToObj(i -> row.ref(i).as(names.get(i))).toList());
  }

  /** Returns whether the branch is a slice that no other has picked. */
  private static boolean addTo(Map<Shape, Map<Expr, Slice>> slices, Picking picking) {
    List<Expr> conditions = picking.conditions();
    if (conditions.isEmpty() || !Exprs.isCall(conditions.get(0), Operator.EQUAL)) {
      return false;
    }
    List<Expr> sides = Exprs.operands(conditions.get(0));
    if (!(sides.get(0) instanceof Expr.Ref
        && sides.get(1) instanceof Expr.Literal
        && SLICING.contains(sides.get(1).type()))) {
      return false;
    }
    List<Expr> outputs =
        picking.outputs().stream()
            .map(output -> output instanceof Expr.Literal ? Expr.nullOf(output.type()) : output)
            .toList();
    Shape shape =
        new Shape(
            new Picking(picking.rows(), conditions.subList(1, conditions.size()), outputs),
            sides.get(0));
    return slices
            .computeIfAbsent(shape, unused -> new LinkedHashMap<>())
            .putIfAbsent(sides.get(1), new Slice(conditions.get(0), picking.outputs()))
        == null;
  }

  private static Plan merged(Picking common, List<Slice> slices) {
    List<Expr> outputs = new ArrayList<>();
    for (int i = 0; i < common.outputs().size(); i++) {
      Expr first = slices.get(0).outputs().get(i);
      Expr output = first;
      for (Slice slice : slices) {
        Expr own = slice.outputs().get(i);
        output = own.equals(first) ? output : new Expr.If(slice.condition(), own, output);
      }
      outputs.add(output);
    }
    return common
        .rows()
        .filter(
            Expr.any(slices.stream().map(Slice::condition).toList())
                .and(Expr.all(common.conditions())))
        .project(Positions.unnamed(outputs));
  }

  private static Optional<Picking> picking(Plan plan) {
    if (plan instanceof Plan.Materialized rows) {
      return Optional.of(new Picking(rows, List.of(), Positions.refs(rows)));
    } else if (plan instanceof Plan.Filter filter && !Exprs.mayFail(filter.condition())) {
      return picking(filter.input())
          .map(
              below ->
                  new Picking(
                      below.rows(),
                      Positions.concat(
                          below.conditions(), Exprs.conjuncts(over(below, filter.condition()))),
                      below.outputs()));
    } else if (plan instanceof Plan.Project project
        && Plans.expressions(project).stream().noneMatch(Exprs::isComputed)) {
      return picking(project.input())
          .map(
              below ->
                  new Picking(
                      below.rows(),
                      below.conditions(),
                      Plans.expressions(project).stream()
                          .map(output -> over(below, output))
                          .toList()));
    }
    return Optional.empty();
  }

  private static Expr over(Picking below, Expr expr) {
    return Exprs.mapRefs(expr, ref -> below.outputs().get(ref.index()));
  }
}
