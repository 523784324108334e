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
  private final Workbench bench;
  private final IdentityHashMap<Plan, Sides> derived = new IdentityHashMap<>();
  private final IdentityHashMap<Plan, Plan> old = new IdentityHashMap<>();
  private final Map<Integer, Weighted> stateChanges = new TreeMap<>();

  private Derivation(ViewPlan view, Workbench bench) {
    this.view = view;
    this.bench = bench;
  }

  /**
   * The view's change, settled, and those of its state.
   *
   * @param state by position in {@link ViewPlan#stored}; state that does not change is left out
   */
  public record Derived(Optional<Change> rows, Map<Integer, Weighted> state) {}

  public static Derived of(ViewPlan view, Workbench bench) {
    Derivation derivation = new Derivation(view, bench);
    for (Plan node : Plans.nodes(view.plan())) {
      derivation.derived.put(node, derivation.derive(node));
    }
    return new Derived(
        derivation.sides(view.plan()).change().flatMap(change -> change.settled(bench)),
        derivation.stateChanges);
  }

  private Sides sides(Plan node) {
    return requireNonNull(derived.get(node));
  }

  private Sides derive(Plan node) {
    if (node instanceof Plan.Source source) {
      return source.version().isPresent() ? Sides.unchanged(source) : bench.source(source);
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
    List<Weighted> terms = new ArrayList<>(bench.state(index));
    Plan before = bag(node, terms);
    Optional<Change> change =
        changed
            ? change(node, () -> before).flatMap(rows -> rows.settled(bench))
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

  private Optional<Change> change(Plan node, Supplier<Plan> before) {
    List<Sides> inputs = Plans.inputs(node).stream().map(this::sides).toList();
    if (node instanceof Plan.Union) {
      return Change.sum(inputs.stream().flatMap(input -> input.change().stream()).toList());
    } else if (node instanceof Plan.Join join) {
      return join.kind() == Plan.Join.Kind.INNER
          ? InnerJoinRule.change(join, inputs.get(0), inputs.get(1), bench)
          : PreservedJoinRule.change(join, inputs.get(0), inputs.get(1), bench);
    } else if (node instanceof Plan.Aggregate aggregate && Accumulators.suffice(aggregate)) {
      return new AccumulateRule(aggregate, bench).change(inputs.get(0), before.get());
    } else if (node instanceof Plan.Aggregate
        || node instanceof Plan.Window
        || node instanceof Plan.Sort) {
      return RecomputeRule.change(
          node,
          inputs.get(0),
          view.indexOfStored(node).isPresent() ? Optional.of(before.get()) : Optional.empty(),
          bench);
    }
    return inputs.get(0).change().flatMap(change -> LinearRule.change(node, change, bench));
  }
}
