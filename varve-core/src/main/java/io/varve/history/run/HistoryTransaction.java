package io.varve.history.run;

import io.varve.Refresh;
import io.varve.Time;
import io.varve.VarveException;
import io.varve.catalog.Batch;
import io.varve.catalog.Outcome;
import io.varve.history.algebra.Edit;
import io.varve.history.definition.HistorySchema;
import io.varve.history.state.Ledger;
import io.varve.history.state.StoredHistory;
import io.varve.plan.Plan;
import io.varve.table.write.RowCounts;
import io.varve.table.write.Transaction;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The one transaction of a run, which has the history's rows, state, definition and batch. */
public final class HistoryTransaction implements StateWriter, AutoCloseable {

  private final RunContext context;
  private final HistorySchema schema;
  private final boolean dry;
  private final long base;
  private final Transaction commit;
  private Batch.Started batch;

  public HistoryTransaction(
      RunContext context,
      HistorySchema schema,
      Optional<StoredHistory> stored,
      Batch.Started batch,
      boolean dry) {
    this.context = context;
    this.schema = schema;
    this.batch = batch;
    this.dry = dry;
    stored.ifPresent(StoredHistory::requireUntouched);
    base = stored.map(history -> history.table().version()).orElse(-1L);
    commit =
        Transaction.next(
            context.table(),
            stored.map(StoredHistory::table),
            schema.columns(),
            context.listener());
  }

  /** A transaction that leaves the definition and the columns as they are. */
  public static HistoryTransaction on(StoredHistory history, RunContext context) {
    return new HistoryTransaction(
        context,
        history.schema(),
        Optional.of(history),
        Batch.after(Optional.of(history.table())),
        false);
  }

  /** The transaction on the history's Delta table, for its properties. */
  public Transaction delta() {
    return commit;
  }

  /** The bounds of earlier batches name PER values that this commit erases. */
  public void forgetEarlierBound() {
    batch = Batch.withoutEarlierBounds(batch, commit);
  }

  /** A dry run writes nothing. */
  @Override
  public List<String> write(Plan rows) {
    return dry ? List.of() : commit.writeState(context.session(), rows).names();
  }

  /** Commits the edit and the ledger as a batch. */
  public Outcome publish(Edit edit, Ledger ledger, Refresh.Strategy strategy, String reason) {
    Time end = schema.systemColumns().openEnd();
    Optional<Time> last = ledger.last();
    if (end != null
        && last.isPresent()
        && HistorySchema.time(schema.literal(end).value()).compareTo(last.get()) <= 0) {
      throw VarveException.data(
          context.name()
              + " has the time "
              + last.get()
              + ", which is not before its open end "
              + end,
          "give a later open_end");
    }
    if (dry) {
      return new Outcome(strategy, reason, new RowCounts(0, 0), base);
    }
    RowCounts applied = edit.applyTo(commit, schema, context::session);
    Ledger.Stages stages = edit instanceof Edit.None ? Ledger.Stages.NONE : ledger.stages();
    record(
        ledger.withStages(
            new Ledger.Stages(
                stages.window(), stages.boundary(), stages.transitions(), applied.rowsAdded())));
    return batch.commit(commit, strategy, reason, applied, ledger.bound(), Map.of());
  }

  /** Commits a ledger alone, which makes no batch. */
  public Outcome amend(Ledger ledger, String operation, String reason) {
    record(ledger);
    return Outcome.none(reason, commit.commit(operation));
  }

  private void record(Ledger ledger) {
    commit.rewriteIfVectorsAreOff(context::session, schema.layout());
    StoredHistory.record(
        commit, context.table(), context.definition(), schema, ledger, context.ledger());
  }

  @Override
  public void close() {
    commit.close();
  }
}
