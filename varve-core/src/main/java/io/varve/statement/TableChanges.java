package io.varve.statement;

import io.varve.Column;
import io.varve.VarveException;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.Scope;
import io.varve.plan.Types;
import io.varve.refresh.Graph;
import io.varve.refresh.Readers;
import io.varve.sql.QueryCompiler;
import io.varve.sql.syntax.Query;
import io.varve.sql.syntax.Statement;
import io.varve.table.format.ColumnMapping;
import io.varve.table.format.Metadata;
import io.varve.table.write.Layout;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Alters or restores a plain table. Each method makes one commit, unless a reader could not do with
 * the result.
 */
record TableChanges(Write write) {
  private Column column(String name) {
    return write.base().metadata().schema().column(name, write.name());
  }

  private long commit(String operation) {
    Readers.requireFit(write.name(), write.transaction().columns(), new Graph(write.pins()));
    return write.commit(operation);
  }

  long rename(Statement.RenameColumn rename) {
    write
        .transaction()
        .alter(
            metadata ->
                metadata.withColumnRenamed(
                    column(rename.column()).name(), rename.to(), write.name()));
    return commit("RENAME COLUMN");
  }

  /** With column mapping, a later column of the same name does not see the old values. */
  long drop(Statement.DropColumns drop) {
    List<Column> kept = new ArrayList<>(write.base().columns());
    for (String name : drop.columns()) {
      if (!drop.ifExists() || kept.stream().anyMatch(each -> each.name().equalsIgnoreCase(name))) {
        if (write.base().partitionColumns().contains(column(name).name())) {
          throw VarveException.usage(
              write.name() + " is partitioned by " + name + ", which cannot be dropped",
              "use CREATE OR REPLACE TABLE … AS SELECT");
        }
        kept.remove(column(name));
      }
    }
    if (kept.equals(write.base().columns())) {
      return write.base().version();
    }
    write
        .transaction()
        .alter(
            metadata -> {
              Metadata next = ColumnMapping.turnedOn(metadata).withColumns(kept, write.name());
              return next.partitionedBy(next.partitionColumns(), write.name())
                  .sortedBy(next.sortOrder());
            });
    return commit("DROP COLUMNS");
  }

  /** The rows are written anew, so that every reader can still open the table. */
  long changeType(Statement.ChangeType change) {
    Column column = column(change.column());
    if (column.type().equals(change.type())) {
      return write.base().version();
    } else if (Types.isNested(column.type())
        || !Types.widest(column.type(), change.type()).equals(Optional.of(change.type()))) {
      throw VarveException.usage(
          "%s.%s cannot change from %s to %s, which does not hold all its values"
              .formatted(write.name(), column.name(), column.type(), change.type()),
          "convert it with CREATE OR REPLACE TABLE … AS SELECT");
    }
    Plan rows =
        write
            .base()
            .scan()
            .conformTo(
                write.base().columns().stream()
                    .map(
                        each -> each.equals(column) ? new Column(each.name(), change.type()) : each)
                    .toList());
    Readers.requireFit(write.name(), rows.columns(), new Graph(write.pins()));
    write.transaction().overwrite(write.session(), rows, Layout.plain());
    return write.commit("CHANGE COLUMN");
  }

  long changeNullability(Statement.ChangeNullability change) {
    String name = column(change.column()).name();
    long nulls =
        change.required()
            ? write
                .session()
                .count(write.base().scan(new Scope(write.base().columns(), 0).ref(name).isNull()))
            : 0;
    if (nulls > 0) {
      throw VarveException.data(
          write.name() + "." + name + " is NULL in " + Words.count(nulls, "row"),
          "give those a value first");
    }
    write
        .transaction()
        .alter(
            metadata ->
                metadata.withSchema(
                    change.required()
                        ? metadata.schema().requiring(name)
                        : metadata.schema().allowingNull(name)));
    return write.commit("CHANGE COLUMN");
  }

  long clusterBy(Statement.ClusterBy cluster) {
    write.transaction().clusterBy(cluster.columns());
    return write.commit("CLUSTER BY");
  }

  long restore(Statement.Restore restore) {
    Plan read =
        QueryCompiler.compile(
            Query.Select.allOf(restore.version().at(), restore.version()), write.tables());
    write
        .transaction()
        .restore(write.pins().get(write.name(), Plans.sources(read).get(0).version()));
    return commit("RESTORE");
  }
}
