package io.varve.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Column;
import io.varve.Type;
import io.varve.plan.Plan;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetScansTest {
  @Test
  void bigFileIsProbedAndNotHashed(@TempDir Path folder) throws SQLException {
    Path file = folder.resolve("big.parquet");
    Plan.Scan scan = Plan.Scan.of(List.of(file), List.of(new Column("n", Type.BIGINT)));
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      statement.execute("COPY (FROM range(200000) t(n)) TO " + Quoting.text(file.toString()));
      statement.execute("CREATE TABLE few AS FROM range(1000) t(n)");
      String big = "(" + new ParquetScans(new PositionFilters(null)).spell(scan) + ")";

      assertThat(last(statement, "SELECT count(*) FROM " + big)).isEqualTo("200000");
      assertThat(last(statement, "EXPLAIN FROM " + big + " SEMI JOIN few ON c0 = n"))
          .contains("SEMI")
          .doesNotContain("RIGHT_SEMI");
    }
  }

  private static String last(Statement statement, String sql) throws SQLException {
    try (ResultSet result = statement.executeQuery(sql)) {
      assertThat(result.next()).isTrue();
      return result.getString(result.getMetaData().getColumnCount());
    }
  }
}
