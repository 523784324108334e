package io.varve.history.algebra;

import io.varve.engine.Session;
import io.varve.history.definition.HistorySchema;
import io.varve.plan.Plan;
import io.varve.plan.Weighted;
import io.varve.table.scan.RowPositions;
import io.varve.table.write.RowCounts;
import io.varve.table.write.Transaction;
import java.util.function.Supplier;

/** What a run does to a history's rows. */
public sealed interface Edit {
  /** Writes it into a transaction. The engine is asked for only if there are rows to write. */
  RowCounts applyTo(Transaction commit, HistorySchema schema, Supplier<Session> session);

  record None() implements Edit {
    @Override
    public RowCounts applyTo(Transaction commit, HistorySchema schema, Supplier<Session> session) {
      commit.addColumns(schema.columns());
      return new RowCounts(0, 0);
    }
  }

  record Change(Weighted change, boolean consolidated) implements Edit {
    @Override
    public RowCounts applyTo(Transaction commit, HistorySchema schema, Supplier<Session> session) {
      commit.addColumns(schema.columns());
      return consolidated
          ? commit.applyConsolidated(session.get(), change, schema.layout())
          : commit.apply(session.get(), change, schema.layout());
    }
  }

  /** A change whose removed rows are known by their positions, so they need no search. */
  record Replace(RowPositions removed, Plan added, long rowsAdded) implements Edit {
    @Override
    public RowCounts applyTo(Transaction commit, HistorySchema schema, Supplier<Session> session) {
      commit.addColumns(schema.columns());
      return commit.replace(
          session.get(),
          removed,
          new VersionIntervals(schema).beforeClosing(added),
          added,
          rowsAdded,
          schema.layout());
    }
  }

  record Overwrite(Plan rows) implements Edit {
    @Override
    public RowCounts applyTo(Transaction commit, HistorySchema schema, Supplier<Session> session) {
      return commit.overwrite(session.get(), rows, schema.layout());
    }
  }
}
