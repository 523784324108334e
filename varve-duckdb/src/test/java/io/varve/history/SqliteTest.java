package io.varve.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Track;
import io.varve.VarveException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

/** SQLite's values need not have their column's type. */
class SqliteTest extends LakeFixture {
  private String url() {
    return "jdbc:sqlite:" + folder.resolve("shop.db");
  }

  private void run(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url());
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(sql);
    }
  }

  @Test
  void aValueOfAnotherTypeIsABadRow() throws Exception {
    refused(Track.of("h").fromTable(url(), "t").key("id"), VarveException.Kind.USAGE, "shop.db");
    assertThat(folder.resolve("shop.db")).doesNotExist();
    run(
        "CREATE TABLE t (id INTEGER, r REAL, n DECIMAL(5,2), v TEXT, b BLOB, seen DATETIME, loose); INSERT INTO t VALUES (1, 0.1 + 0.2, 1.5, ' ', x'01', '2026-01-31 09:00:00', 7)");
    lake.track(Track.of("h").fromTable(url(), "t").key("id"));
    assertThat(rows("SELECT id, r, n, v, b, seen, loose FROM h"))
        .containsExactly("1,0.30000000000000004,1.50, ,01,2026-01-31 09:00:00,7");
    run("UPDATE t SET n = 'lots'");
    refused(again(), VarveException.Kind.DATA, "lots");
  }

  @Test
  void anInterruptEndsARead() throws Exception {
    run("CREATE TABLE t (id INTEGER); INSERT INTO t VALUES (1)");
    String endless =
        "SELECT id FROM t WHERE id = (WITH RECURSIVE n (i) AS (SELECT t.id UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n)";

    isCancelled(() -> lake.track(Track.of("h").fromQuery(url(), endless).key("id")));

    assertThat(lake.status()).isEmpty();
  }
}
