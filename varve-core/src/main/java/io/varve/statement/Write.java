package io.varve.statement;

import io.varve.catalog.Pins;
import io.varve.engine.Run;
import io.varve.engine.Session;
import io.varve.history.StoredHistory;
import io.varve.plan.Plan;
import io.varve.plan.Weighted;
import io.varve.sql.query.QueryCompiler;
import io.varve.sql.syntax.Query;
import io.varve.table.Applied;
import io.varve.table.Layout;
import io.varve.table.Role;
import io.varve.table.TableVersion;
import io.varve.table.Transaction;

/** One statement's transaction on a table that exists. */
record Write(String name, TableVersion base, Pins pins, Run run, Transaction transaction) {
  Session session() {
    return run.session();
  }

  Plan query(Query query) {
    return pins.bind(QueryCompiler.compile(query, pins));
  }

  Applied apply(Weighted change) {
    return transaction.apply(session(), change, Layout.plain());
  }

  Applied insert(Plan rows) {
    return transaction.append(session(), rows);
  }

  long commit(String operation) {
    transaction.rewriteIfVectorsAreOff(this::session, layout());
    return transaction.commit(operation);
  }

  private Layout layout() {
    return Role.of(base) == Role.HISTORY ? StoredHistory.of(name, base).layout() : Layout.plain();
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
