package io.varve.history;

import io.varve.Listener;
import io.varve.Status;
import io.varve.text.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Whether a history has files waiting. */
public final class HistoryStatus {
  private HistoryStatus() {}

  public static Status of(StoredHistory history, Listener listener) {
    Problems problems = new Problems();
    Ledger ledger = history.ledger();
    List<Path> waiting =
        new Inbox(history.definition(), ledger, Admission.USUAL, problems)
            .pending(listener).stream()
                .map(pending -> pending.file().file().getFileName())
                .toList();
    List<String> reasons = new ArrayList<>();
    if (history.table().changedByOthers()) {
      reasons.add("another tool changed its rows");
    }
    if (!waiting.isEmpty()) {
      reasons.add(Words.count(waiting.size(), "new file") + ": " + Words.some(waiting));
    }
    problems.list().forEach(problem -> reasons.add(problem.fact()));
    String current =
        Words.count(ledger.snapshots().size(), "snapshot")
            + ", the last of "
            + ledger.byTime().lastKey();
    return new Status(
        history.name(),
        Status.Kind.HISTORY,
        history.table().version(),
        !reasons.isEmpty(),
        reasons.isEmpty() ? current : String.join("; ", reasons));
  }
}
