package io.varve.derive;

import io.varve.plan.Exprs;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.Weighted;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A Z-set, and what is known of it.
 *
 * @param isConsolidated whether a step has evaluated it, and left nothing to cancel
 */
public record Change(Weighted rows, Quality quality, boolean isConsolidated) {
  public Change(Weighted rows, Quality quality) {
    this(rows, quality, false);
  }

  /** From the most to the least known. */
  public enum Quality {
    /** Every weight is positive. */
    ADDITIONS,
    /** Terms may cancel, but each row is one that there was or is. */
    REAL,
    /**
     * It may hold rows that never existed, such as a deleted row paired with a new one. They
     * cancel.
     */
    PHANTOMS
  }

  static Optional<Change> sum(List<Change> terms) {
    if (terms.size() == 1) {
      return Optional.of(terms.get(0));
    }
    return terms.stream()
        .map(Change::quality)
        .max(Comparator.naturalOrder())
        .map(worst -> new Change(Weighted.sum(terms.stream().map(Change::rows).toList()), worst));
  }

  static Change between(Plan before, Plan after) {
    return new Change(Weighted.of(after).minus(Weighted.of(before)), Quality.REAL);
  }

  Change with(Weighted other) {
    return new Change(other, quality);
  }

  /** The same change, evaluated once and with nothing left to cancel. */
  Change consolidated(DerivationContext context) {
    if (isConsolidated) {
      return this;
    }
    return quality == Quality.ADDITIONS
        ? new Change(
            new Weighted(
                context.materialize("added", "Collect the rows that were added.", rows.plan())),
            quality,
            true)
        : new Change(context.consolidate(rows), Quality.REAL, true);
  }

  /**
   * The same change, fit for an operator's expressions: a row that never existed must not fail one.
   */
  Change safeFor(Plan operator, DerivationContext context) {
    boolean mayFail = Plans.expressions(operator).stream().anyMatch(Exprs::mayFail);
    return quality == Quality.PHANTOMS && mayFail ? consolidated(context) : this;
  }
}
