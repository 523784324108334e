package io.varve.statement;

import io.varve.Column;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.files.Contents;
import io.varve.plan.Plan;
import io.varve.table.DeltaTable;
import io.varve.table.Lease;
import io.varve.table.Role;
import io.varve.table.TableVersion;
import io.varve.table.Transaction;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The rows that one COPY INTO sets aside in {@code <table>_rejects}. */
final class CopyRejects {
  private static final List<Column> COLUMNS =
      List.of(
          new Column("file", Type.STRING),
          new Column("line", Type.BIGINT),
          new Column("reason", Type.STRING),
          new Column("row", Type.STRING));

  private final Write write;
  private final Catalog catalog;
  private final String name;

  CopyRejects(Write write, Catalog catalog) {
    this.write = write;
    this.catalog = catalog;
    this.name = write.name() + "_rejects";
  }

  /**
   * Comes before the table's own commit, so that no row is lost between the two. Rows that are
   * listed already, by a run that got no further, are not listed again.
   *
   * @param rejected the files' {@link Contents#rejected}
   */
  void commit(Plan rejected) {
    Plan rows =
        rejected.project(
            List.of(
                rejected.ref(Contents.FILE.name()).as("file"),
                rejected.ref(Contents.LINE.name()).as("line"),
                rejected.ref(Contents.REASON.name()).as("reason"),
                rejected.ref(Contents.ROW.name()).as("row")));
    DeltaTable table = catalog.place(name);
    try (Lease lease = table.lease()) {
      Optional<TableVersion> base = table.latest();
      if (catalog.isLink(name) || base.filter(found -> !isListOfRejects(found)).isPresent()) {
        throw VarveException.usage(
            name + " exists, and is not a table of file, line, reason and row",
            "keep that table under another name, or copy without the option bad_rows");
      }
      Plan unlisted =
          base.isEmpty()
              ? rows
              : rows.joinMatching(Plan.Join.Kind.ANTI, base.get().scan(), rows.scope().names());
      try (Transaction commit = Transaction.next(table, base, COLUMNS, write.run().listener())) {
        commit.append(write.session(), unlisted);
        commit.commit("WRITE");
      }
    }
    long count = write.session().count(rows);
    write
        .run()
        .listener()
        .warning(
            String.format(
                Locale.ROOT,
                "%,d bad %s set aside in %s",
                count,
                count == 1 ? "row was" : "rows were",
                name));
  }

  private static boolean isListOfRejects(TableVersion table) {
    return Role.of(table) == Role.TABLE && table.columns().equals(COLUMNS);
  }
}
