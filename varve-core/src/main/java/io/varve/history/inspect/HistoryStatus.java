package io.varve.history.inspect;

import io.varve.Status;
import io.varve.catalog.PinnedVersions;
import io.varve.engine.run.LazySession;
import io.varve.history.run.Checked;
import io.varve.history.run.RunContext;
import io.varve.history.source.HistorySource;
import io.varve.history.state.Ledger;
import io.varve.history.state.StoredHistory;
import io.varve.sql.syntax.HistoryClauses;
import io.varve.table.change.ForeignWrites;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Whether a history's source has something waiting. It needs no engine. */
public final class HistoryStatus {
  private HistoryStatus() {}

  /**
   * The status of a history.
   *
   * @param waiting the views and histories behind it that are themselves stale
   */
  public static Status of(
      StoredHistory history, PinnedVersions pins, Set<String> waiting, LazySession run) {
    return of(
        history,
        HistorySource.of(RunContext.on(history, run), pins, false, Set.of(), () -> {}),
        waiting);
  }

  public static Status of(
      StoredHistory history, Checked<HistorySource> source, Set<String> waiting) {
    List<String> reasons = new ArrayList<>();
    if (ForeignWrites.changedRows(history.table())) {
      reasons.add("another tool changed its rows");
    }
    source.get().waiting().ifPresent(reasons::add);
    if (!waiting.isEmpty()) {
      reasons.add(String.join(", ", new TreeSet<>(waiting)) + " must be refreshed first");
    }
    source.problems().list().forEach(problem -> reasons.add(problem.fact()));
    return new Status(
        history.name(),
        Status.Kind.HISTORY,
        history.table().version(),
        !reasons.isEmpty(),
        reasons.isEmpty()
            ? progress(history)
                + (source.get().isPolled() ? "; only a refresh asks the database" : "")
            : String.join("; ", reasons),
        List.copyOf(history.definition().sources()));
  }

  private static String progress(StoredHistory history) {
    Ledger ledger = history.ledger();
    String count =
        history.definition().kind() == HistoryClauses.Kind.EVENTS
            ? Words.count(ledger.events().stream().mapToLong(Ledger.Events::rows).sum(), "event")
            : Words.count(ledger.snapshots().size(), "snapshot");
    return count
        + ledger.last().map(last -> ", the last of " + last).orElse("")
        + Optional.ofNullable(ledger.freeze().reopened())
            .map(from -> "; reopened from " + from)
            .orElse("");
  }
}
