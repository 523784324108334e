package io.varve.history;

import io.varve.Refresh;
import io.varve.Time;
import io.varve.catalog.Batch;
import io.varve.catalog.Outcome;
import io.varve.plan.Plan;
import io.varve.table.Applied;
import io.varve.table.Transaction;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The one commit of a run: its rows, its state, its definition and its batch. */
final class Publication implements AutoCloseable {
  private static final Applied NOTHING = new Applied(0, 0);

  private final Work work;
  private final Shape shape;
  private final boolean dry;
  private final long base;
  private final Transaction commit;
  private Batch.Started batch;

  Publication(
      Work work, Shape shape, Optional<StoredHistory> stored, Batch.Started batch, boolean dry) {
    this.work = work;
    this.shape = shape;
    this.batch = batch;
    this.dry = dry;
    stored.ifPresent(StoredHistory::requireUntouched);
    base = stored.map(history -> history.table().version()).orElse(-1L);
    commit =
        Transaction.next(
            work.table(), stored.map(StoredHistory::table), shape.columns(), work.listener());
  }

  /** For work that leaves the definition and the columns as they are. */
  static Publication on(StoredHistory history, Work work) {
    return new Publication(
        work,
        history.shape(),
        Optional.of(history),
        Batch.after(Optional.of(history.table())),
        false);
  }

  Transaction transaction() {
    return commit;
  }

  /** The bounds of earlier batches name PER values that this commit erases. */
  void forgetEarlierBound() {
    batch = Batch.withoutEarlierBounds(batch, commit);
  }

  /** Writes rows as state, and gives their files' names. A run that cannot commit writes none. */
  List<String> keep(Plan rows) {
    return dry || !work.problems().isEmpty()
        ? List.of()
        : commit.writeState(work.session(), rows).names();
  }

  /** Commits the edit and the draft as a batch, unless there are problems. */
  Outcome publish(Edit edit, Refresh.Strategy strategy, String reason) {
    Time end = shape.output().openEnd();
    work.draft()
        .ledger()
        .last()
        .filter(last -> end != null && Shape.time(shape.literal(end).value()).compareTo(last) <= 0)
        .ifPresent(
            last ->
                work.problems()
                    .data(
                        work.name()
                            + " has the time "
                            + last
                            + ", which is not before its open end "
                            + end,
                        "give a later open_end"));
    work.problems().throwIfAny();
    if (dry) {
      return new Outcome(strategy, reason, NOTHING, base);
    }
    Applied applied = apply(edit);
    Ledger.Stages stages = edit instanceof Edit.None ? Ledger.Stages.NONE : work.draft().stages;
    work.draft().stages =
        new Ledger.Stages(
            stages.window(), stages.boundary(), stages.transitions(), applied.rowsAdded());
    return batch.commit(commit, strategy, reason, applied, record().bound(), Map.of());
  }

  /** Commits the draft alone, as no batch. */
  Outcome amend(String operation, String reason) {
    record();
    return Outcome.none(reason, commit.commit(operation));
  }

  private Ledger record() {
    commit.rewriteIfVectorsAreOff(work::session, shape.layout());
    Ledger ledger = work.draft().ledger();
    StoredHistory.record(commit, work, shape, ledger);
    return ledger;
  }

  private Applied apply(Edit edit) {
    if (edit instanceof Edit.Overwrite overwrite) {
      return commit.overwrite(work.session(), overwrite.rows(), shape.layout());
    }
    commit.addColumns(shape.columns());
    if (edit instanceof Edit.Change change) {
      return change.consolidated()
          ? commit.applyConsolidated(work.session(), change.change(), shape.layout())
          : commit.apply(work.session(), change.change(), shape.layout());
    } else if (edit instanceof Edit.Replace replace) {
      return commit.replace(
          work.session(), replace.removed(), replace.added(), replace.rowsAdded(), shape.layout());
    }
    return NOTHING;
  }

  @Override
  public void close() {
    commit.close();
  }
}
