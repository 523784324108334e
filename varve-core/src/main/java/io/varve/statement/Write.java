package io.varve.statement;

import io.varve.catalog.PinnedVersions;
import io.varve.engine.Session;
import io.varve.engine.run.LazySession;
import io.varve.history.state.StoredHistory;
import io.varve.plan.Plan;
import io.varve.plan.Weighted;
import io.varve.sql.QueryCompiler;
import io.varve.sql.resolve.Tables;
import io.varve.sql.syntax.Query;
import io.varve.table.TableKind;
import io.varve.table.TableVersion;
import io.varve.table.write.Layout;
import io.varve.table.write.RowCounts;
import io.varve.table.write.Transaction;

/** One statement's transaction on a table that exists. */
record Write(
    String name,
    TableVersion base,
    PinnedVersions pins,
    Tables tables,
    LazySession run,
    Transaction transaction) {
  Session session() {
    return run.session();
  }

  Plan query(Query query) {
    return pins.bind(QueryCompiler.compile(query, tables));
  }

  RowCounts apply(Weighted change, Layout layout) {
    // A plain table may be a source in any lake, or become one.
    transaction.keepChangeIf(() -> true);
    return transaction.apply(session(), change, layout);
  }

  RowCounts insert(Plan rows) {
    return transaction.append(session(), rows);
  }

  long commit(String operation) {
    transaction.rewriteIfVectorsAreOff(this::session, layout());
    return transaction.commit(operation);
  }

  private Layout layout() {
    return TableKind.of(base) == TableKind.HISTORY
        ? StoredHistory.of(name, base).layout()
        : Layout.plain();
  }

  /** Returns how many files it replaced. */
  long optimize() {
    long replaced = transaction.optimize(session(), layout());
    if (replaced > 0) {
      commit("OPTIMIZE");
    }
    return replaced;
  }
}
