package io.varve.derive;

import io.varve.derive.Change.Quality;
import io.varve.plan.Plan;
import io.varve.plan.Weighted;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Left, semi and anti joins are linear in their left input. With {@code T = A(old) ⋉ ΔB}, the rows
 * whose matches changed:
 *
 * <pre>Δop(A, B) = op(ΔA + T, B(new)) − op(T, B(old))</pre>
 *
 * It holds for any condition, so NOT IN and joins without an equality need no rule of their own.
 */
final class PreservedJoinRule {
  private PreservedJoinRule() {}

  static Optional<Change> change(
      Plan.Join join, Sides left, Sides right, DerivationContext context) {
    JoinParts parts = new JoinParts(join, context);
    Optional<Weighted> touched =
        right
            .change()
            .map(change -> change.consolidated(context))
            .map(
                change ->
                    context.materialize(
                        "matched",
                        "Find the left rows of a join whose matches changed.",
                        parts.leftMeeting(Plan.Join.Kind.SEMI, left.before().get(), change.rows())))
            .map(Weighted::of);
    touched.ifPresent(
        rows -> context.chargeRecompute(rows.plan(), DerivationContext.Redo.BOTH_SIDES));

    List<Change> current = new ArrayList<>(left.change().stream().toList());
    touched.ifPresent(rows -> current.add(new Change(rows, Quality.ADDITIONS)));
    List<Change> terms = new ArrayList<>();
    Change.sum(current)
        .map(sum -> sum.consolidated(context))
        .ifPresent(sum -> terms.add(sum.with(parts.ofWeightedLeft(sum.rows(), right.after()))));
    touched.ifPresent(
        rows ->
            terms.add(
                new Change(
                    parts.ofWeightedLeft(rows, right.before().get()).negate(), Quality.REAL)));
    return Change.sum(terms);
  }
}
