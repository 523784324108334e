package io.varve.view;

import io.varve.catalog.PinnedVersions;
import io.varve.derive.DerivationContext;
import io.varve.derive.ViewPlan;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.sql.syntax.ViewDefinition.Policy;
import io.varve.table.change.Changes;
import io.varve.text.Words;
import java.util.Collection;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * Weighs what is left of an incremental refresh against a full one, in the time that it takes to
 * read a row. The factors are fitted to the benchmark's part {@code auto}.
 *
 * @param read the rows of the view's sources; 0 if its policy leaves nothing to weigh
 * @param written the rows that it has, with those of its state
 * @param isRead whether a full refresh must work out its exact change
 */
public record CostModel(long read, long written, BooleanSupplier isRead) {
  private static final int WRITE = 4;
  private static final int DIFF = 10;

  /** A changed row that goes straight into totals. */
  private static final int ACCUMULATE = 4;

  /** A changed row that is consolidated, and then matched with others. */
  private static final int MATCH = 9;

  /** Finding and replacing a stored row, against writing it. */
  private static final int REPLACE = 3;

  private static final int APPEND = 2;

  /** Below this either way is quick, and a small change is kinder to storage and to readers. */
  private static final long LEAST_WORTH_WEIGHING = 500_000;

  static CostModel of(
      CompiledView view, long written, PinnedVersions pins, BooleanSupplier isRead) {
    if (view.definition().policy() != Policy.AUTO) {
      return new CostModel(0, 0, isRead);
    }
    long read = view.sources().stream().mapToLong(name -> pins.get(name).size().rows()).sum();
    return new CostModel(read, written, isRead);
  }

  boolean matters() {
    return read + WRITE * written >= LEAST_WORTH_WEIGHING;
  }

  /** Why a full refresh is cheaper than taking in these changes, if the logs say that it is. */
  Optional<String> ofChanges(Collection<Changes.Available> changes, ViewPlan view) {
    long rows = changes.stream().mapToLong(Changes.Available::rowsRead).sum();
    double writing = WRITE * written * (double) rows / Math.max(1, read);
    boolean matches =
        Plans.nodes(view.plan()).stream()
            .anyMatch(node -> node instanceof Plan.Join || node instanceof Plan.Window);
    return against(
        changes.stream().allMatch(Changes.Available::onlyAdds)
            ? APPEND * (rows + writing)
            : (matches ? MATCH : ACCUMULATE) * (double) rows + REPLACE * writing,
        "a change of",
        rows);
  }

  /** Ends the refresh if a step has found so many rows that a full one is cheaper than going on. */
  void chargeFound(long rows) {
    against((double) MATCH * rows, "a change of", rows).ifPresent(CostModel::giveUp);
  }

  /** The same for rows to be computed again: six groups may be all of a table. */
  void chargeRecompute(long rows, DerivationContext.Redo redo) {
    double each =
        switch (redo) {
          case NEW_SIDE -> 2;
          case BOTH_SIDES -> 12;
        };
    against(each * rows, "a change that reaches", rows).ifPresent(CostModel::giveUp);
  }

  private static void giveUp(String reason) {
    throw new FullRefreshIsCheaper(reason);
  }

  private Optional<String> against(double cost, String what, long rows) {
    long full = read + WRITE * written;
    boolean dearer =
        matters() && cost > full && (cost > full + DIFF * written || !isRead.getAsBoolean());
    return dearer
        ? Optional.of("cheaper than " + what + " " + Words.count(rows, "row"))
        : Optional.empty();
  }
}
