package io.varve.sql.rewrite;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Plan.Join.Kind;
import io.varve.plan.Plans;
import io.varve.plan.Positions;
import io.varve.plan.Types;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Moves each conjunct of a filter as far towards the tables as it can go. It stops at an operator
 * with several readers, which stays shared.
 */
public final class FilterPushdown {
  /** Inlining can double a condition at every projection. */
  private static final int MAX_INLINED_PARTS = 1000;

  /**
   * A condition is rewritten at each projection that it passes, and grows at each that computes. So
   * in a longer chain than these, it passes only the projections next to a table. Lowering either
   * would change the plans of stored views.
   */
  private static final int LONG_CHAIN = 3000;

  private static final int LONG_COMPUTING_CHAIN = 200;
  private static final int NEXT_TO_TABLE = 16;

  private final Predicate<Plan> stops;
  private final Set<Plan> shared;
  private final IdentityHashMap<Plan, Plan> done = new IdentityHashMap<>();

  private FilterPushdown(Plan root) {
    shared = Plans.shared(root);
    IdentityHashMap<Plan, Integer> depths = Plans.depths(root, node -> true);
    boolean isLong =
        requireNonNull(depths.get(root)) > LONG_CHAIN
            || requireNonNull(Plans.depths(root, FilterPushdown::computes).get(root))
                > LONG_COMPUTING_CHAIN;
    stops =
        node ->
            isLong
                && node instanceof Plan.Project
                && requireNonNull(depths.get(node)) > NEXT_TO_TABLE;
  }

  private static boolean computes(Plan node) {
    return node instanceof Plan.Project
        && Plans.expressions(node).stream().anyMatch(Exprs::isComputed);
  }

  /** The columns keep their positions, and the root's their names. */
  public static Plan push(Plan root) {
    return new FilterPushdown(root).push(root, List.of());
  }

  private Plan push(Plan plan, List<Expr> conditions) {
    if (!shared.contains(plan)) {
      return into(plan, conditions);
    }
    Plan result = done.get(plan);
    if (result == null) {
      result = into(plan, List.of());
      done.put(plan, result);
    }
    return result.filter(Expr.all(conditions));
  }

  private Plan into(Plan plan, List<Expr> conditions) {
    if (plan instanceof Plan.Filter filter && Exprs.isMovable(filter.condition())) {
      return push(filter.input(), Positions.concat(conjuncts(filter.condition()), conditions));
    } else if (plan instanceof Plan.Join join && Exprs.isMovable(join.on())) {
      return join.kind() == Kind.INNER ? inner(join, conditions) : outer(join, conditions);
    }
    List<Expr> below = new ArrayList<>();
    List<Expr> above = new ArrayList<>();
    for (Expr condition : conditions) {
      beneath(plan, condition)
          .filter(unused -> !stops.test(plan))
          .ifPresentOrElse(moved -> below.addAll(conjuncts(moved)), () -> above.add(condition));
    }
    return Plans.mapInputs(plan, input -> push(input, below)).filter(Expr.all(above));
  }

  private static List<Expr> conjuncts(Expr condition) {
    return Exprs.conjuncts(Conditions.whenTrue(condition));
  }

  /** The condition over the operator's inputs, if it means the same there. */
  private static Optional<Expr> beneath(Plan plan, Expr condition) {
    if (plan instanceof Plan.Project project) {
      return inlined(condition, project.outputs());
    } else if (plan instanceof Plan.Aggregate aggregate) {
      boolean ofKeys =
          !aggregate.keys().isEmpty() && Positions.within(condition, 0, aggregate.keys().size());
      return ofKeys && keepsGroupsWhole(condition)
          ? inlined(condition, aggregate.keys())
          : Optional.empty();
    }
    boolean passes =
        plan instanceof Plan.Union
            || plan instanceof Plan.Repeat
            || (plan instanceof Plan.Window window
                && window.partition().containsAll(Exprs.refs(condition))
                && keepsGroupsWhole(condition))
            || (plan instanceof Plan.Explode explode
                && Positions.within(condition, 0, Positions.width(explode.input())));
    return passes ? Optional.of(condition) : Optional.empty();
  }

  /** −0.0 and 0.0 are one group, and a condition can tell them apart. */
  private static boolean keepsGroupsWhole(Expr condition) {
    return Exprs.refs(condition).stream().allMatch(ref -> Types.equalMeansSame(ref.type()));
  }

  private static Optional<Expr> inlined(Expr condition, List<Named> outputs) {
    return Optional.of(Positions.inline(condition, Positions.values(outputs)))
        .filter(
            moved ->
                Exprs.hasAtMost(
                    Exprs.parts(condition).size()
                        + (Exprs.mayGrow(condition) ? MAX_INLINED_PARTS : 0),
                    moved))
        .filter(Exprs::isMovable);
  }

  /** A filter may enter a side whose rows are kept, and the join's condition one whose are not. */
  private Plan outer(Plan.Join join, List<Expr> conditions) {
    int width = Positions.width(join.left());
    List<Expr> left = new ArrayList<>();
    List<Expr> right = new ArrayList<>();
    List<Expr> on = new ArrayList<>();
    List<Expr> above = new ArrayList<>();
    boolean full = join.kind() == Kind.FULL;
    conditions.forEach(c -> (!full && Positions.within(c, 0, width) ? left : above).add(c));
    for (Expr condition : conjuncts(join.on())) {
      if (!full && Positions.within(condition, width, Integer.MAX_VALUE)) {
        right.add(Positions.shift(condition, -width));
      } else {
        (join.kind() == Kind.SEMI && Positions.within(condition, 0, width) ? left : on)
            .add(condition);
      }
    }
    return new Plan.Join(
            join.kind(), push(join.left(), left), push(join.right(), right), Expr.all(on))
        .filter(Expr.all(above));
  }

  private Plan inner(Plan.Join join, List<Expr> conditions) {
    List<Plan> inputs = new ArrayList<>();
    List<Expr> all = new ArrayList<>();
    flatten(join, 0, inputs, all);
    all.addAll(conditions);
    List<Expr> joining = new ArrayList<>(new LinkedHashSet<>(all));
    int start = 0;
    for (int i = 0; i < inputs.size(); i++) {
      int from = start;
      int to = from + Positions.width(inputs.get(i));
      List<Expr> own = joining.stream().filter(c -> Positions.within(c, from, to)).toList();
      joining.removeAll(own);
      inputs.set(i, push(inputs.get(i), Positions.shift(own, -from)));
      start = to;
    }
    return JoinOrder.join(inputs, joining);
  }

  private void flatten(Plan.Join join, int offset, List<Plan> inputs, List<Expr> conditions) {
    int start = offset;
    for (Plan side : Plans.inputs(join)) {
      if (side instanceof Plan.Join nested
          && nested.kind() == Kind.INNER
          && !shared.contains(side)
          && Exprs.isMovable(nested.on())) {
        flatten(nested, start, inputs, conditions);
      } else {
        inputs.add(side);
      }
      start += Positions.width(side);
    }
    conditions.addAll(Positions.shift(conjuncts(join.on()), offset));
  }
}
