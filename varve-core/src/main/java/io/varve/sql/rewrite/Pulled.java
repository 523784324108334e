package io.varve.sql.rewrite;

import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.Positions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A correlated plan as {@code π outputs (σ conditions (plan))}, where only the outputs and the
 * conditions use the subquery's parameters.
 */
record Pulled(Plan plan, List<Expr> outputs, List<Expr> conditions) {
  /** Empty if some operator cannot let the parameters pass. */
  static Optional<Pulled> of(Plan plan, Subquery query) {
    if (!query.correlates(plan)) {
      return Optional.of(new Pulled(plan, Positions.refs(plan), List.of()));
    } else if (plan instanceof Plan.Filter filter) {
      return of(filter.input(), query).map(input -> input.where(filter.condition(), query));
    } else if (plan instanceof Plan.Project project) {
      return of(project.input(), query)
          .filter(input -> Positions.values(project.outputs()).stream().allMatch(Exprs::isMovable))
          .map(
              input ->
                  new Pulled(
                      input.plan,
                      Positions.values(project.outputs()).stream().map(input::inline).toList(),
                      input.conditions));
    } else if (plan instanceof Plan.Join join) {
      return of(join.left(), query)
          .flatMap(
              left -> of(join.right(), query).flatMap(right -> join(join, left, right, query)));
    } else if (plan instanceof Plan.Aggregate aggregate && !aggregate.keys().isEmpty()) {
      return groups(aggregate, query);
    }
    return Optional.empty();
  }

  private Expr inline(Expr expr) {
    return Positions.inline(expr, outputs);
  }

  private Pulled where(Expr condition, Subquery query) {
    Map<Boolean, List<Expr>> correlated =
        Exprs.conjuncts(inline(condition)).stream()
            .collect(Collectors.partitioningBy(query::correlates));
    return new Pulled(
        plan.filter(Expr.all(correlated.getOrDefault(false, List.of()))),
        outputs,
        Positions.concat(conditions, correlated.getOrDefault(true, List.of())));
  }

  private static Optional<Pulled> join(Plan.Join join, Pulled left, Pulled right, Subquery query) {
    int width = Positions.width(left.plan);
    List<Expr> both = Positions.concat(left.outputs, Positions.shift(right.outputs, width));
    if (join.kind() == Plan.Join.Kind.INNER) {
      Plan product = new Plan.Join(join.kind(), left.plan, right.plan, Expr.of(true));
      return Optional.of(
          new Pulled(
                  product,
                  both,
                  Positions.concat(left.conditions, Positions.shift(right.conditions, width)))
              .where(join.on(), query));
    }
    Expr on = Positions.inline(join.on(), both);
    if (join.kind() == Plan.Join.Kind.FULL
        || query.correlates(join.right())
        || query.correlates(on)) {
      return Optional.empty();
    }
    return Optional.of(
        new Pulled(
            new Plan.Join(join.kind(), left.plan, right.plan, on),
            both.subList(0, Positions.width(join)),
            left.conditions));
  }

  /**
   * {@code γ(σ k = p)} is {@code σ k = p (γ grouped by k too)}, but for the row that an aggregate
   * without keys makes of no rows.
   */
  static Optional<Pulled> groups(Plan.Aggregate aggregate, Subquery query) {
    return of(aggregate.input(), query).flatMap(input -> input.grouped(aggregate, query));
  }

  private Optional<Pulled> grouped(Plan.Aggregate aggregate, Subquery query) {
    Plan.Aggregate inlined = (Plan.Aggregate) Plans.mapExpressions(aggregate, this::inline);
    if (Plans.expressions(inlined).stream().anyMatch(query::correlates)) {
      return Optional.empty();
    }
    List<Named> keys = new ArrayList<>(inlined.keys());
    List<Expr> above = new ArrayList<>();
    for (Expr condition : conditions) {
      List<Expr> sides = Exprs.operands(condition);
      Optional<Expr> inner = sides.stream().filter(side -> !query.correlates(side)).findFirst();
      if (Positions.used(condition).isEmpty()) {
        above.add(condition);
      } else if (Exprs.isEquality(condition)
          && inner.isPresent()
          && sides.stream().anyMatch(side -> Positions.used(side).isEmpty())) {
        Expr key = new Expr.Ref(keys.size(), inner.get().type());
        keys.add(inner.get().as("(key)"));
        above.add(Exprs.mapOperands(condition, side -> side.equals(inner.get()) ? key : side));
      } else {
        return Optional.empty();
      }
    }
    Plan grouped = new Plan.Aggregate(plan, keys, inlined.aggregates());
    List<Expr> columns = Positions.refs(grouped);
    return Optional.of(
        new Pulled(
            grouped,
            Positions.concat(
                columns.subList(0, aggregate.keys().size()),
                columns.subList(keys.size(), columns.size())),
            above));
  }
}
