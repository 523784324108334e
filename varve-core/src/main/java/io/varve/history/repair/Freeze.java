package io.varve.history.repair;

import io.varve.Time;
import io.varve.VarveException;
import io.varve.catalog.Batch;
import io.varve.catalog.Outcome;
import io.varve.engine.run.LazySession;
import io.varve.history.run.HistoryTransaction;
import io.varve.history.run.RunContext;
import io.varve.history.state.Ledger;
import io.varve.history.state.Ledger.Events;
import io.varve.history.state.Ledger.FreezeState;
import io.varve.history.state.Ledger.Part;
import io.varve.history.state.Ledger.Slot;
import io.varve.history.state.StoredHistory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** FREEZE and REOPEN. Neither reads the source or changes a row. */
public final class Freeze {
  private Freeze() {}

  public static Outcome freeze(StoredHistory history, LazySession run) {
    RunContext context = RunContext.on(history, run);
    Ledger ledger = history.ledger();
    Map<List<@Nullable String>, Slot> newest = new LinkedHashMap<>();
    List<Ledger.Snapshot> snapshots = new ArrayList<>();
    for (Ledger.Snapshot snapshot : ledger.snapshots()) {
      snapshot
          .parts()
          .forEach(part -> newest.put(part.per(), new Slot(snapshot.time(), part.per())));
      snapshots.add(
          snapshot.withParts(
              snapshot.parts().stream()
                  .map(
                      part -> new Part(part.per(), part.rows(), part.files(), part.loading(), true))
                  .toList()));
    }
    Ledger frozen =
        ledger
            .withSnapshots(snapshots)
            .withEvents(
                ledger.events().stream()
                    .map(
                        events ->
                            new Events(
                                events.files(), events.rows(), events.first(), events.last(), true))
                    .toList())
            .withFreeze(
                new FreezeState(
                    true, List.copyOf(newest.values()), ledger.freeze().adopted(), null));
    try (HistoryTransaction transaction = HistoryTransaction.on(history, context)) {
      Batch.freeze(history.table(), transaction.delta());
      return transaction.amend(
          frozen,
          "FREEZE",
          history
              .ledger()
              .last()
              .map(last -> "frozen through " + last)
              .orElse("frozen, with no observation"));
    }
  }

  public static Outcome reopen(StoredHistory history, Time from, LazySession run) {
    RunContext context = RunContext.on(history, run);
    FreezeState freeze = history.ledger().freeze();
    if (freeze.adopts(from)) {
      throw VarveException.usage(
          history.name()
              + " was adopted through "
              + freeze.adopted()
              + ", and has no observations to repair that part from",
          "reopen it from a later time");
    }
    Time earliest =
        freeze.reopened() != null && freeze.reopened().compareTo(from) < 0
            ? freeze.reopened()
            : from;
    Ledger reopened =
        history
            .ledger()
            .withFreeze(
                new FreezeState(freeze.ever(), freeze.frontiers(), freeze.adopted(), earliest));
    try (HistoryTransaction transaction = HistoryTransaction.on(history, context)) {
      return transaction.amend(
          reopened, "REOPEN", "reopened from " + earliest + " until the next freeze");
    }
  }
}
