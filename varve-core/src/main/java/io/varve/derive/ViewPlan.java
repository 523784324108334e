package io.varve.derive;

import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** A query prepared for maintenance, and what follows from its plan alone. */
public final class ViewPlan {
  private final Plan plan;
  private final List<Plan> nodes;
  private final List<Plan> stored;
  private final IdentityHashMap<Plan, Integer> storedIndexes;

  public ViewPlan(Plan query) {
    plan = Preparation.of(query);
    nodes = Plans.nodes(plan);
    stored =
        nodes.stream()
            .filter(
                node ->
                    node instanceof Plan.Aggregate
                        || node instanceof Plan.Sort
                        || (node instanceof Plan.Window window
                            && !window.calls().stream().allMatch(Ties::isRepeatable)))
            .toList();
    storedIndexes = indexes(stored);
  }

  /** The query's rows. Where SQL leaves ties open, it breaks them. */
  public Plan plan() {
    return plan;
  }

  /**
   * The operators whose rows are kept as state, each after those below it: aggregates, limits, and
   * what cannot be repeated.
   */
  public List<Plan> stored() {
    return stored;
  }

  public OptionalInt indexOfStored(Plan node) {
    Integer index = storedIndexes.get(node);
    return index == null ? OptionalInt.empty() : OptionalInt.of(index);
  }

  /** By identity: equal operators in two places are two operators. */
  private static IdentityHashMap<Plan, Integer> indexes(List<Plan> plans) {
    IdentityHashMap<Plan, Integer> indexes = new IdentityHashMap<>();
    plans.forEach(plan -> indexes.put(plan, indexes.size()));
    return indexes;
  }

  /**
   * The clock or random function that it calls, if any: its rows then change without its sources.
   */
  public Optional<String> volatileCall() {
    return nodes.stream()
        .flatMap(node -> Plans.expressions(node).stream())
        .flatMap(expr -> Exprs.parts(expr).stream())
        .flatMap(
            expr ->
                expr instanceof Expr.Call call && call.function().isVolatile()
                    ? Stream.of("calls " + call.function().sqlName() + "()")
                    : Stream.empty())
        .findFirst();
  }

  /** Why it has no change rule, if it has none. */
  public Optional<String> whyFull() {
    return volatileCall()
        .or(
            () ->
                nodes.stream().anyMatch(Plan.Recursive.class::isInstance)
                    ? Optional.of("is recursive")
                    : Optional.empty());
  }

  /** Whether any two evaluations agree, apart from rounding. */
  public boolean hasOneAnswer() {
    return volatileCall().isEmpty() && nodes.stream().noneMatch(ViewPlan::chooses);
  }

  private static boolean chooses(Plan node) {
    return Plans.aggregations(node).stream()
            .anyMatch(call -> call.variation() == Aggregation.Variation.CHOICE)
        || (node instanceof Plan.Window window
            && window.calls().stream()
                .anyMatch(call -> call.aggregate().isEmpty() && !Ties.isRepeatable(call)));
  }

  /** Text that is the same for two plans just when one's state serves the other. */
  public String encoding() {
    return PlanEncoding.of(plan);
  }

  /** Columns in which no two rows agree, or none if the plan proves none. */
  public List<String> uniqueKey() {
    return UniqueKeys.of(plan).stream()
        .map(column -> plan.columns().get(column).name())
        .distinct()
        .toList();
  }
}
