package io.varve.catalog;

import io.varve.Column;
import io.varve.Listener;
import io.varve.sql.syntax.Statement;
import io.varve.table.DeltaTable;
import io.varve.table.TableVersion;
import io.varve.table.write.Transaction;
import java.util.List;
import java.util.Optional;

/**
 * Starts the transaction that gives a table, new or replaced, its columns and its storage clauses.
 */
public final class Layouts {
  private Layouts() {}

  /** If there is a base, an overwrite must follow. */
  public static Transaction define(
      DeltaTable table,
      Optional<TableVersion> base,
      List<Column> columns,
      Statement.Storage storage,
      Listener listener) {
    Transaction commit = Transaction.next(table, base, columns, listener);
    if (base.isPresent()) {
      commit.replaceSchema(columns);
      // Delta's own properties stay: the table's readers and its protocol depend on them.
      base.get().properties().keySet().stream()
          .filter(key -> !key.startsWith("delta.") && !key.startsWith("varve."))
          .forEach(commit::removeProperty);
    }
    commit.partitionBy(storage.partitionBy());
    commit.clusterBy(storage.clusterBy());
    storage.comment().ifPresent(commit::describe);
    storage.properties().forEach(commit::setProperty);
    return commit;
  }
}
