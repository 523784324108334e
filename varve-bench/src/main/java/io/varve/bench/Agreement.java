package io.varve.bench;

import io.varve.Location;
import io.varve.Settings;
import io.varve.engine.run.LazyEngine;
import io.varve.engine.run.LazySession;
import io.varve.plan.Plan;
import io.varve.table.DeltaTable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Checks that Varve's table has the rows of a peer's file. */
final class Agreement {
  private Agreement() {}

  /** A Delta table's rows as plain Parquet files in a new folder, and the SQL that reads them. */
  static String export(Path table, Path folder) throws IOException {
    Folders.delete(folder);
    try (LazyEngine engine = new LazyEngine(Settings.defaults());
        LazySession run = engine.start()) {
      if (run.session()
          .write(
              DeltaTable.at(Location.of(table)).latest().orElseThrow().scan(), Location.of(folder))
          .isEmpty()) {
        return "";
      }
    }
    Folders.force(folder);
    return "read_parquet(" + Duck.quoted(folder.resolve("*.parquet")) + ")";
  }

  /**
   * SQL that reads a table's files where they lie, less their masked rows; empty if it has none.
   */
  private static String rowsOf(Duck duck, Path table, String masked) throws SQLException {
    Plan.Scan scan = (Plan.Scan) DeltaTable.at(Location.of(table)).latest().orElseThrow().scan();
    duck.fill(
        masked,
        LongStream.range(0, scan.files().size())
            .flatMap(
                file ->
                    IntStream.of(scan.files().get((int) file).positions().toArray())
                        .mapToLong(row -> file << Integer.SIZE | row)));
    return scan.files().stream()
        .map(file -> Duck.quoted(file.path().toPath()))
        .reduce((a, b) -> a + ", " + b)
        .map(
            paths ->
                "(FROM read_parquet(["
                    + paths
                    + "]) WHERE file_index::BIGINT * 4294967296 + file_row_number NOT IN (FROM "
                    + masked
                    + "))")
        .orElse("");
  }

  /**
   * Columns are compared by position, as a count and a sum of row hashes. Where DuckDB divides as
   * doubles, and Spark's rules round to six places or more, the columns' sums must be that close.
   *
   * @return how many rows both have
   */
  static long require(Duck duck, Path table, String peer) throws SQLException {
    String ours = rowsOf(duck, table, "our_masked");
    List<List<Object>> columns = duck.rows("DESCRIBE FROM " + peer);
    List<String> exact = new ArrayList<>(List.of("0"));
    List<String> sums = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      String type = columns.get(i).get(1).toString();
      if (type.equals("DOUBLE")) {
        sums.add(", coalesce(sum(#" + (i + 1) + "::DOUBLE), 0)");
      } else {
        exact.add("#" + (i + 1) + "::" + type);
      }
    }
    String digest =
        "SELECT count(*), coalesce(sum(hash("
            + String.join(", ", exact)
            + ")), 0)::VARCHAR"
            + String.join("", sums)
            + " FROM ";
    List<Object> theirs = duck.rows(digest + peer).get(0);
    List<Object> mine = duck.rows(digest + (ours.isEmpty() ? peer + " WHERE false" : ours)).get(0);
    long rows = (Long) theirs.get(0);
    boolean same =
        mine.subList(0, 2).equals(theirs.subList(0, 2))
            && IntStream.range(2, mine.size())
                .allMatch(
                    i ->
                        Math.abs((Double) mine.get(i) - (Double) theirs.get(i))
                            <= 1e-6 * (rows + Math.abs((Double) theirs.get(i)) * 1e-3));
    if (!same) {
      throw new IllegalStateException(table + " has " + mine + " where the peer has " + theirs);
    }
    return rows;
  }

  /** The same for two Delta tables that have no partitions. */
  static void require(Duck duck, Path table, Path peer) throws SQLException {
    require(duck, table, rowsOf(duck, peer, "peers_masked"));
  }
}
