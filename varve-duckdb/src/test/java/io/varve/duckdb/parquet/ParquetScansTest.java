package io.varve.duckdb.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Column;
import io.varve.Location;
import io.varve.Row;
import io.varve.Settings;
import io.varve.Type;
import io.varve.duckdb.DuckDbEngine;
import io.varve.duckdb.syntax.Quoting;
import io.varve.engine.Engine;
import io.varve.engine.Session;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.ScanFile;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;

class ParquetScansTest {
  @Test
  void bigFileIsProbedAndNotHashed(@TempDir Path folder) throws SQLException {
    Path file = folder.resolve("big.parquet");
    Plan.Scan scan =
        Plan.Scan.of(List.of(Location.of(file)), List.of(new Column("n", Type.BIGINT)));
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      statement.execute("COPY (FROM range(200000) t(n)) TO " + Quoting.text(file.toString()));
      statement.execute("CREATE TABLE few AS FROM range(1000) t(n)");
      String big =
          "("
              + new ParquetScans(new PositionFilters(null), new FileNames(), local -> local)
                  .toSql(scan)
              + ")";

      assertThat(last(statement, "SELECT count(*) FROM " + big)).isEqualTo("200000");
      assertThat(last(statement, "EXPLAIN FROM " + big + " SEMI JOIN few ON c0 = n"))
          .contains("SEMI")
          .doesNotContain("RIGHT_SEMI");
    }
  }

  @Test
  void theMaskedRowsOfABigFileAreCountedWithoutItsColumns(@TempDir Path folder) {
    try (Engine engine = new DuckDbEngine(Settings.defaults());
        Session session = engine.open()) {
      Plan rows =
          session.load(
              List.of(new Column("file_row_number", Type.BIGINT)),
              sink -> new Random(1).longs(200_000).forEach(n -> sink.add(new Object[] {n})));
      Location file = session.write(rows, Location.of(folder)).get(0).path();
      ScanFile masked = new ScanFile(file, List.of(), RoaringBitmap.bitmapOf(0, 7), false);

      assertThat(session.count(new Plan.Scan(List.of(masked), List.of(), List.of(), false)))
          .isEqualTo(199_998);
    }
  }

  /** DuckDB's own columns of these names give way to a file's. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void aUsersColumnIsNotTakenForThePositionOrTheFile(int read, @TempDir Path folder) {
    List<Column> columns =
        List.of(new Column("file_row_number", Type.BIGINT), new Column("file_index", Type.BIGINT));
    try (Engine engine = new DuckDbEngine(Settings.defaults());
        Session session = engine.open()) {
      Plan rows =
          session.load(
              columns, sink -> IntStream.range(0, 3).forEach(i -> sink.add(new Object[] {9L, 9L})));
      Location file = session.write(rows, Location.of(folder)).get(0).path();
      Plan scan =
          new Plan.Scan(
              List.of(
                  new ScanFile(file, List.of(Expr.of(10)), RoaringBitmap.bitmapOf(0, 1), false),
                  new ScanFile(file, List.of(Expr.of(20)), RoaringBitmap.bitmapOf(0, 2), false)),
              columns.subList(0, read),
              List.of(new Column("label", Type.BIGINT)),
              true);

      String stored = "9, ".repeat(read);
      assertThat(session.query(scan).toList())
          .map(Row::toString)
          .containsExactlyInAnyOrder("{" + stored + "10, 2}", "{" + stored + "20, 1}");
    }
  }

  private static String last(Statement statement, String sql) throws SQLException {
    try (ResultSet result = statement.executeQuery(sql)) {
      assertThat(result.next()).isTrue();
      return result.getString(result.getMetaData().getColumnCount());
    }
  }
}
