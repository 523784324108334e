package io.varve.statement;

import io.varve.Column;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.files.Contents;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.table.DeltaTable;
import io.varve.table.Lease;
import io.varve.table.Role;
import io.varve.table.TableVersion;
import io.varve.table.Transaction;
import java.nio.file.Path;
import java.util.ArrayList;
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
  private final List<Plan> parts = new ArrayList<>();

  CopyRejects(Write write, Catalog catalog) {
    this.write = write;
    this.catalog = catalog;
    this.name = write.name() + "_rejects";
  }

  /** Takes a file's {@link Contents#rejected}. */
  void add(Path file, Plan rejected) {
    parts.add(
        rejected.project(
            List.of(
                Expr.of(file.toString()).as("file"),
                rejected.ref(Contents.LINE.name()).as("line"),
                rejected.ref(Contents.REASON.name()).as("reason"),
                rejected.ref(Contents.ROW.name()).as("row"))));
  }

  /**
   * Comes before the table's own commit, so that no row is lost between the two. Rows that are
   * listed already, by a run that got no further, are not listed again.
   */
  void commit() {
    if (parts.isEmpty()) {
      return;
    }
    Plan rows = Plan.union(parts);
    DeltaTable table = catalog.place(name);
    try (Lease lease = table.lease()) {
      Optional<TableVersion> base = table.latest();
      if (catalog.isLink(name) || base.filter(found -> !isListOfRejects(found)).isPresent()) {
        throw VarveException.usage(
            name + " exists, and is not a table of file, line, reason and row",
            "drop it, or copy without the option bad_rows");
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
