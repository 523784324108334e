package io.varve.derive;

import io.varve.Type;
import io.varve.plan.Aggregation;
import io.varve.plan.Aggregation.Kind;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Operator;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.Scope;
import io.varve.plan.Weighted;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * {@code S(new) = S(old) ⊕ γ(ΔI)}, for the groups that the change touches. Counts and exact sums
 * add, with each row's weight. An extreme takes in the added rows; only a group whose extreme was
 * removed is read again.
 */
final class AccumulateRule {
  private final Plan.Aggregate aggregate;
  private final DerivationContext context;
  private final int keys;
  private final int width;

  /** The positions, among the calls, of those that are MIN or MAX. */
  private final List<Integer> extremes;

  AccumulateRule(Plan.Aggregate aggregate, DerivationContext context) {
    this.aggregate = aggregate;
    this.context = context;
    keys = aggregate.keys().size();
    width = aggregate.columns().size();
    extremes =
        IntStream.range(0, width - keys)
            .filter(i -> isExtreme(aggregate.aggregates().get(i)))
            .boxed()
            .toList();
  }

  private static boolean isExtreme(Aggregation call) {
    return call.kind() == Kind.MIN || call.kind() == Kind.MAX;
  }

  Change change(Sides input, Change change, Plan stored) {
    // An update of another column must not look as if it removed an extreme.
    Change safe =
        extremes.isEmpty() ? change.safeFor(aggregate, context) : change.consolidated(context);
    Plan partials = partials(safe.rows());
    if (keys == 0) {
      // Without keys there is a row even for no change, and its count of rows is NULL.
      partials = partials.filter(partials.scope().ref(0).isNotNull());
    }
    return update(
        context.materialize("totals", "Aggregate the change by group.", partials), stored, input);
  }

  /**
   * For each touched group: what to add to each accumulator, and then each extreme of the removed
   * rows.
   */
  private Plan partials(Weighted change) {
    Expr weight = change.weight();
    Expr added = Expr.of(0).lessThan(weight);
    List<Aggregation> calls = new ArrayList<>();
    for (Aggregation call : aggregate.aggregates()) {
      if (isExtreme(call)) {
        calls.add(call.where(added));
      } else if (call.kind() == Kind.COUNT) {
        Expr counted = Expr.all(call.operands().stream().map(Expr::isNotNull).toList());
        // The test for NULL is part of the operand, which the filter guards.
        Expr times =
            call.operands().isEmpty()
                ? weight
                : new Expr.If(counted, weight, Expr.nullOf(Type.BIGINT));
        calls.add(Aggregation.of(call.name(), Kind.SUM, times).where(call.filter()));
      } else {
        Expr times =
            new Expr.Call(
                Operator.MULTIPLY,
                List.of(
                    call.operands().get(0).castTo(call.type()),
                    weight.castTo(new Type.Decimal(20, 0))),
                call.type());
        calls.add(Aggregation.of(call.name(), Kind.SUM, times).where(call.filter()));
      }
    }
    extremes.forEach(i -> calls.add(aggregate.aggregates().get(i).where(added.not())));
    return new Plan.Aggregate(change.plan(), aggregate.keys(), calls);
  }

  private Change update(Plan partials, Plan stored, Sides input) {
    List<Expr> key = Accumulators.outputKeys(aggregate);
    Keys touched = new Keys(partials, key, context);
    Plan before = touched.select(stored, key);
    if (extremes.isEmpty()) {
      return Change.between(before, results(touched.ifAny(merged(before, partials))));
    }
    Plan old =
        context.materialize("old_groups", "Read the stored totals of the touched groups.", before);
    Plan merged =
        context.materialize(
            "new_groups", "Add the change to those totals.", touched.ifAny(merged(old, partials)));
    Expr lost =
        Expr.any(
            IntStream.range(0, extremes.size()).mapToObj(i -> isLost(merged.scope(), i)).toList());
    Keys stale =
        new Keys(
            context.materialize(
                "stale_groups",
                "Find the groups that lost their MIN or MAX.",
                results(merged.filter(lost))),
            key,
            context);
    Plan rows = stale.select(input.after(), Accumulators.inputKeys(aggregate));
    context.chargeRecompute(rows, DerivationContext.Redo.NEW_SIDE);
    Plan recomputed = stale.ifAny(Plans.mapInputs(aggregate, unused -> rows));
    return Change.between(old, Plan.union(List.of(results(merged.filter(lost.not())), recomputed)));
  }

  private Plan merged(Plan old, Plan partials) {
    Scope scope = partials.scope();
    List<Aggregation> calls = new ArrayList<>();
    List<Named> padded = new ArrayList<>(old.scope().named());
    for (int i = keys; i < partials.columns().size(); i++) {
      Aggregation call = aggregate.aggregates().get(i < width ? i - keys : extremes.get(i - width));
      calls.add(
          Aggregation.of(call.name(), isExtreme(call) ? call.kind() : Kind.SUM, scope.ref(i)));
      if (i >= width) {
        padded.add(Expr.nullOf(call.type()).as(call.name()));
      }
    }
    return new Plan.Aggregate(
        Plan.union(List.of(old.project(padded), partials)), scope.named().subList(0, keys), calls);
  }

  private Expr isLost(Scope merged, int extreme) {
    int call = extremes.get(extreme);
    Expr removed = merged.ref(width + extreme);
    return removed.isNotNull().and(removed.matches(merged.ref(keys + call)));
  }

  /** A group ends with its last row, but an aggregate without keys always has one. */
  private Plan results(Plan merged) {
    Plan kept = keys == 0 ? merged : merged.filter(Expr.of(0).lessThan(merged.scope().ref(keys)));
    List<Named> outputs = new ArrayList<>(merged.scope().named().subList(0, width));
    for (int i = keys; i < width; i++) {
      if (aggregate.aggregates().get(i - keys).kind() == Kind.COUNT) {
        outputs.set(i, outputs.get(i).value().orElse(Expr.of(0)).as(outputs.get(i).name()));
      }
    }
    return kept.project(outputs);
  }
}
