package io.varve.derive;

import io.varve.plan.Exprs;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.Weighted;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A Z-set that need not be consolidated, and what is known of it. */
public record Change(Weighted rows, Quality quality) {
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

  /**
   * The same change, evaluated once and with nothing left to cancel; nothing, if that leaves no
   * row.
   */
  public Optional<Change> settled(Workbench bench) {
    if (rows.plan() instanceof Plan.Held && quality != Quality.PHANTOMS) {
      return Optional.of(this);
    }
    boolean additions = quality == Quality.ADDITIONS;
    return bench
        .once((additions ? rows : rows.consolidate()).plan())
        .map(held -> new Change(new Weighted(held), additions ? quality : Quality.REAL));
  }

  /**
   * The same change, fit for an operator's expressions: a row that never existed must not fail one.
   */
  Optional<Change> safeFor(Plan operator, Workbench bench) {
    boolean mayFail = Plans.expressions(operator).stream().anyMatch(Exprs::mayFail);
    return quality == Quality.PHANTOMS && mayFail ? settled(bench) : Optional.of(this);
  }
}
