package io.varve.derive;

import io.varve.plan.Plan;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * One operator's rows around a change: {@code after = before + change}.
 *
 * @param before made only if a rule asks, since an old version must be looked up
 * @param change empty if the rows are known to be the same
 */
public record Sides(Supplier<Plan> before, Plan after, Optional<Change> change) {
  public static Sides unchanged(Plan rows) {
    return new Sides(() -> rows, rows, Optional.empty());
  }
}
