package io.varve.derive;

import static java.util.Objects.requireNonNull;

import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.Weighted;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Gives each operator of a plan its rule, from the leaves up. */
public final class Derivation {
  private final ViewPlan view;
  private final DerivationContext context;
  private final IdentityHashMap<Plan, Sides> derived = new IdentityHashMap<>();
  private final IdentityHashMap<Plan, Plan> old = new IdentityHashMap<>();
  private final Map<Integer, Weighted> stateChanges = new TreeMap<>();

  private Derivation(ViewPlan view, DerivationContext context) {
    this.view = view;
    this.context = context;
  }

  /**
   * The view's change, consolidated, and those of its state.
   *
   * @param state by position in {@link ViewPlan#stored}; state that does not change is left out
   */
  public record Derived(Optional<Change> rows, Map<Integer, Weighted> state) {}

  public static Derived of(ViewPlan view, DerivationContext context) {
    Derivation derivation = new Derivation(view, context);
    for (Plan node : Plans.nodes(view.plan())) {
      derivation.derived.put(node, derivation.derive(node));
    }
    return new Derived(
        derivation.sides(view.plan()).change().map(change -> change.consolidated(context)),
        derivation.stateChanges);
  }

  private Sides sides(Plan node) {
    return requireNonNull(derived.get(node));
  }

  private Sides derive(Plan node) {
    if (node instanceof Plan.Source source) {
      return source.version().isPresent() ? Sides.unchanged(source) : context.source(source);
    }
    boolean changed =
        Plans.inputs(node).stream().anyMatch(input -> sides(input).change().isPresent());
    OptionalInt index = view.indexOfStored(node);
    if (index.isPresent()) {
      return stored(node, index.getAsInt(), changed);
    }
    Plan after = Plans.mapInputs(node, input -> sides(input).after());
    Supplier<Plan> before = () -> before(node);
    Optional<Change> change = changed ? change(node, before) : Optional.empty();
    return change.isEmpty() ? Sides.unchanged(after) : new Sides(before, after, change);
  }

  /** Made once, so that an operator with several readers stays one. */
  private Plan before(Plan node) {
    Plan rows = old.get(node);
    if (rows == null) {
      rows = Plans.mapInputs(node, input -> sides(input).before().get());
      old.put(node, rows);
    }
    return rows;
  }

  /** Its old side is what was stored, so it need not be a function of its input. */
  private Sides stored(Plan node, int index, boolean changed) {
    List<Weighted> terms = new ArrayList<>(context.state(index));
    Plan before = bag(node, terms);
    Optional<Change> change =
        changed
            ? change(node, () -> before).map(rows -> rows.consolidated(context))
            : Optional.empty();
    if (change.isEmpty()) {
      return Sides.unchanged(before);
    }
    stateChanges.put(index, change.get().rows());
    terms.add(change.get().rows());
    return new Sides(() -> before, bag(node, terms), change);
  }

  private static Plan bag(Plan node, List<Weighted> terms) {
    Weighted sum = terms.size() == 1 ? terms.get(0) : Weighted.sum(terms).consolidate();
    return node instanceof Plan.Aggregate ? sum.withoutWeights() : sum.positivePart();
  }

  /** The change of an operator, at least one of whose inputs has one. */
  private Optional<Change> change(Plan node, Supplier<Plan> before) {
    List<Sides> inputs = Plans.inputs(node).stream().map(this::sides).toList();
    Sides first = inputs.get(0);
    return switch (node.tag()) {
      case FILTER, PROJECT, EXPLODE, REPEAT ->
          first.change().map(change -> LinearRule.change(node, change, context));
      case UNION -> Change.sum(inputs.stream().flatMap(input -> input.change().stream()).toList());
      case JOIN -> join((Plan.Join) node, first, inputs.get(1));
      case AGGREGATE, WINDOW, SORT ->
          first.change().map(change -> grouped(node, first, change, before));
      case SOURCE, SCAN, MATERIALIZED, PLACEHOLDER, VALUES, PREVIOUS, DIFFERENCES, RECURSIVE ->
          throw new IllegalArgumentException("no change rule for " + node.tag());
    };
  }

  private Optional<Change> join(Plan.Join join, Sides left, Sides right) {
    return switch (join.kind()) {
      case INNER -> InnerJoinRule.change(join, left, right, context);
      case LEFT, SEMI, ANTI -> PreservedJoinRule.change(join, left, right, context);
      case FULL -> throw new IllegalArgumentException("a full join that was not restated");
    };
  }

  private Change grouped(Plan node, Sides input, Change change, Supplier<Plan> before) {
    if (node instanceof Plan.Aggregate aggregate && Accumulators.suffice(aggregate)) {
      return new AccumulateRule(aggregate, context).change(input, change, before.get());
    }
    Optional<Plan> stored =
        view.indexOfStored(node).isPresent() ? Optional.of(before.get()) : Optional.empty();
    return RecomputeRule.change(node, input, change, stored, context);
  }
}
