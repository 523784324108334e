package io.varve.derive;

import io.varve.Type;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.Types;
import io.varve.plan.WindowCall;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A query prepared for maintenance, and what follows from its plan alone. */
public final class ViewPlan {
  private final Plan plan;
  private final List<Plan> nodes;
  private final List<Plan> stored;

  public ViewPlan(Plan query) {
    plan = Preparation.of(query);
    nodes = Plans.nodes(plan);
    stored =
        nodes.stream()
            .filter(
                node ->
                    node instanceof Plan.Aggregate
                        || node instanceof Plan.Sort
                        || !isRepeatable(node))
            .toList();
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
    return indexOf(stored, node);
  }

  @SuppressWarnings("ReferenceEquality") // Equal operators in two places are two operators.
  private static OptionalInt indexOf(List<Plan> plans, Plan node) {
    return IntStream.range(0, plans.size()).filter(i -> plans.get(i) == node).findFirst();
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
    return volatileCall().isEmpty()
        && nodes.stream().flatMap(ViewPlan::unrepeatable).allMatch(Types::isFloating);
  }

  private static boolean isRepeatable(Plan node) {
    return unrepeatable(node).findAny().isEmpty();
  }

  /** The types of an operator's calls that may differ from run to run. */
  private static Stream<Type> unrepeatable(Plan node) {
    if (node instanceof Plan.Window window) {
      return window.calls().stream().filter(call -> !Ties.isRepeatable(call)).map(WindowCall::type);
    }
    return node instanceof Plan.Aggregate aggregate
        ? aggregate.aggregates().stream()
            .filter(call -> !call.isRepeatable())
            .map(Aggregation::type)
        : Stream.empty();
  }

  /**
   * Text that is the same for two plans just when they are, and so when one's state serves the
   * other.
   */
  public String description() {
    StringBuilder text = new StringBuilder();
    for (Plan node : nodes) {
      // Each input stands for its number, so that the text grows with the plan's nodes and not with
      // its paths.
      text.append(
              Plans.mapInputs(
                  node,
                  input ->
                      new Plan.Held("#" + indexOf(nodes, input).orElseThrow(), input.columns(), 0)))
          .append('\n');
    }
    return text.toString();
  }

  /** Columns in which no two rows agree, or none if the plan proves none. */
  public List<String> uniqueKey() {
    return UniqueKeys.of(plan).stream()
        .map(column -> plan.columns().get(column).name())
        .distinct()
        .toList();
  }
}
