package io.varve.derive;

import io.varve.derive.Change.Quality;
import io.varve.plan.Plan;
import io.varve.plan.Weighted;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * {@code Δ(A ⋈ B) = ΔA ⋈ B(new) + A(old) ⋈ ΔB}. One side new and the other old counts a pair once
 * when both of its rows arrive together. It also pairs a deleted row with a new one, twice, with
 * opposite signs.
 */
final class InnerJoinRule {
  private InnerJoinRule() {}

  static Optional<Change> change(
      Plan.Join join, Sides left, Sides right, DerivationContext context) {
    JoinParts parts = new JoinParts(join, context);
    List<Change> terms = new ArrayList<>();
    left.change()
        .map(change -> change.consolidated(context))
        .ifPresent(
            change -> terms.add(change.with(parts.ofWeightedLeft(change.rows(), right.after()))));
    right
        .change()
        .map(change -> change.consolidated(context))
        .ifPresent(
            change ->
                terms.add(
                    change.with(
                        new Weighted(
                            parts.leftMeeting(
                                Plan.Join.Kind.INNER, left.before().get(), change.rows())))));
    return Change.sum(terms)
        .map(
            sum ->
                terms.size() == 2 && sum.quality() != Quality.ADDITIONS
                    ? new Change(sum.rows(), Quality.PHANTOMS)
                    : sum);
  }
}
