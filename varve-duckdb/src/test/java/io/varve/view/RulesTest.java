package io.varve.view;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Location;
import io.varve.Refresh;
import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.catalog.PinnedVersions;
import io.varve.table.DeltaTable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What random queries over small integers do not reach. */
class RulesTest extends ViewFixture {
  @Test
  void aPairThatNeverExistedFailsNoExpression() {
    lake.sql("CREATE TABLE a AS SELECT 1 AS k, 5 AS x; CREATE TABLE b AS SELECT 1 AS k, 4 AS y");
    strict("v", "SELECT 12 DIV (x - y) AS q FROM a JOIN b USING (k)");
    lake.sql(
        "UPDATE a SET x = 7; UPDATE b SET y = 5; INSERT INTO a VALUES (1, 5); DELETE FROM a WHERE x = 5");
    assertThat(refresh()).containsExactly("v INCREMENTAL");
    assertThat(rows("TABLE v")).containsExactly("{6}");
  }

  @Test
  void aChangeThatFailsIsRetriedInFullWhoseVerdictStands() {
    lake.sql("CREATE TABLE a AS SELECT 5 AS x; CREATE TABLE b AS SELECT 4 AS y");
    strict("v", "SELECT x, y FROM a JOIN b ON 12 DIV (x - y) > 0");
    lake.sql("UPDATE a SET x = 7; UPDATE b SET y = 5");
    assertThat(refresh()).containsExactly("v FULL");
    lake.sql("UPDATE b SET y = 7");
    refused("REFRESH MATERIALIZED VIEW v", VarveException.Kind.DATA, "v: ", "zero");
    assertThat(rows("TABLE v")).containsExactly("{7, 5}");
  }

  @Test
  void sumsAreKeptWideAndExact() {
    lake.sql(
        "CREATE TABLE t (n BIGINT, d DECIMAL(9,2)); INSERT INTO t VALUES (9223372036854775807, 0.01), (-5, 0.02)");
    strict("v", "SELECT sum(n) AS n, sum(d) AS d, avg(d) AS a FROM t");
    lake.sql("INSERT INTO t VALUES (9223372036854775807, 0.02), (-9223372036854775807, NULL)");
    assertThat(refresh()).containsExactly("v INCREMENTAL");
    assertThat(rows("TABLE v")).containsExactly("{9223372036854775802, 0.05, 0.016667}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT k, v, row_number() OVER (PARTITION BY k ORDER BY k) AS n FROM t",
        "SELECT k, last_value(s) OVER (PARTITION BY k ORDER BY k) AS l FROM t",
        "SELECT * FROM t ORDER BY k LIMIT 3",
        "SELECT v, count(*) AS n, min(v) AS lo, max(s) AS hi FROM t GROUP BY v",
        "SELECT k, sum(v) AS s, stddev(v) AS d FROM t WHERE NOT isnan(v) GROUP BY k",
        "SELECT k, sort_array(collect_list(s)) AS ss FROM t GROUP BY k",
        "SELECT k, e, m, named_struct('v', v) AS st FROM t LATERAL VIEW explode(l) x AS e",
        "SELECT DISTINCT l FROM t",
        "SELECT k, count(*) AS n FROM (SELECT k, NULL AS z FROM t) x GROUP BY k, z",
        "SELECT a.k, b.s FROM t a LEFT JOIN t VERSION AS OF 1 b ON a.v = b.v"
      })
  void tiesFloatsAndNestedValues(String query) {
    lake.sql(
        """
        CREATE TABLE t (k INT, v DOUBLE, s STRING, l ARRAY<INT>, m MAP<STRING, DOUBLE>);
        INSERT INTO t VALUES (1, 0.1, 'a', array(1, 1), map('x', 1)), (1, 0.0, 'b', array(1), NULL), (1, CAST('NaN' AS DOUBLE), 'c', NULL, NULL),
          (2, 1e17, 'd', array(2, NULL), map('y', 2)), (2, 0.3, NULL, array(1), NULL)
        """);
    strict("v", query);
    for (String change :
        List.of(
            "INSERT INTO t SELECT k, -v / 2, concat(s, '!'), l, m FROM t WHERE s <> 'b'",
            "DELETE FROM t WHERE s LIKE 'd%' OR s = 'a'",
            "UPDATE t SET k = 3 - k")) {
      lake.sql(change);
      assertThat(refresh()).containsExactly("v INCREMENTAL");
      assertThat(rows("SELECT count(*) FROM v"))
          .isEqualTo(rows("SELECT count(*) FROM (" + query + ") q"));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "k    | SELECT k, s FROM t QUALIFY row_number() OVER (PARTITION BY k ORDER BY s) = 1",
        "v    | SELECT v, s FROM t QUALIFY row_number() OVER (PARTITION BY v ORDER BY s) = 1",
        "v n  | SELECT v, s, row_number() OVER (PARTITION BY v ORDER BY s) AS n FROM t QUALIFY n <= 2",
        "''   | SELECT k FROM t QUALIFY row_number() OVER (PARTITION BY k ORDER BY s) <= 2",
        "''   | SELECT k FROM t QUALIFY rank() OVER (PARTITION BY k ORDER BY v) = 1"
      })
  void rowNumbersMakeAKeyInWhichNullAndZeroAreOnePartitionEach(String key, String query) {
    lake.sql(
        """
        CREATE TABLE t (k INT, v DOUBLE, s STRING);
        INSERT INTO t VALUES (1, -0.0D, 'm'), (1, 0.0D, 'n'), (1, 0.0D, 'n'), (NULL, NULL, 'o'),
          (NULL, NULL, 'p'), (2, double('NaN'), 'q'), (2, 1.5D, 'r')
        """);
    strict("v", query);
    PinnedVersions pins = new PinnedVersions(new Catalog(Location.of(folder.resolve("lake"))));
    assertThat(String.join(" ", StoredView.of("v", pins.get("v")).compile(pins).plan().uniqueKey()))
        .isEqualTo(key);
    for (String change :
        List.of(
            "INSERT INTO t VALUES (1, 0.0D, 'a'), (2, double('NaN'), 'b')",
            "INSERT INTO t VALUES (NULL, NULL, 'c'), (1, -0.0D, 'A')",
            "UPDATE t SET v = -v WHERE k = 1",
            "DELETE FROM t WHERE s < 'p'")) {
      lake.sql(change);
      assertThat(refresh()).containsExactly("v INCREMENTAL");
      assertThat(rows("TABLE v")).isEqualTo(rows(query));
    }
  }

  @ParameterizedTest
  @CsvSource({"-0.0, 0.0", "0.0, -0.0", "NaN, NaN"})
  void aFloatingKeyFindsItsEqualsInFilesThatHaveStatistics(String stored, String added) {
    lake.sql(
        "CREATE TABLE t AS SELECT id, if(id < 50, double('%s'), 7D) AS v FROM range(100)"
            .formatted(stored));
    strict("v", "SELECT id, count(*) OVER (PARTITION BY v) AS n FROM t");
    lake.sql("INSERT INTO t VALUES (100, double('%s'))".formatted(added));
    assertThat(refresh()).containsExactly("v INCREMENTAL");
    assertThat(rows("SELECT n, count(*) FROM v GROUP BY n"))
        .containsExactly("{50, 50}", "{51, 51}");
  }

  @Test
  void aNaNKeyIsFoundInAFileWhoseBoundsLeaveItOut() throws IOException, SQLException {
    lake.sql("CREATE TABLE t AS SELECT * FROM VALUES (5D), (double('NaN')), (7D) AS x (v)");
    Path file = dataFile("t");
    // Arrow's writers give such bounds. DuckDB's does not, so the NaN is put in afterwards.
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckDb.createStatement()) {
      statement.execute(
          "COPY (SELECT CAST(i AS DOUBLE) AS v FROM range(5, 8) r (i)) TO '"
              + file
              + "' (COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 0)");
    }
    byte[] bytes = Files.readAllBytes(file);
    ByteBuffer values = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    for (int at = 0; at + Double.BYTES <= bytes.length; at++) {
      if (values.getLong(at) == Double.doubleToLongBits(6)) {
        values.putDouble(at, Double.NaN);
      }
    }
    Files.write(file, bytes);
    for (String condition : List.of("v > 8", "isnan(v)", "v = double('NaN')")) {
      assertThat(rows("SELECT v FROM t WHERE " + condition)).containsExactly("{NaN}");
    }
    strict("v", "SELECT v, count(*) OVER (PARTITION BY v) AS n FROM t");
    lake.sql("INSERT INTO t VALUES (double('NaN'))");
    assertThat(refresh()).containsExactly("v INCREMENTAL");
    assertThat(rows("TABLE v")).containsExactly("{5.0, 1}", "{7.0, 1}", "{NaN, 2}", "{NaN, 2}");
  }

  private Path dataFile(String table) throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve("lake").resolve(table))) {
      return files.filter(file -> file.toString().endsWith(".parquet")).findFirst().orElseThrow();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "false"})
  void aRowThatCameAndWentFailsNoExpression(String deletionVectors) {
    lake.sql(
        "CREATE TABLE t (x INT) TBLPROPERTIES ('delta.enableDeletionVectors' = %s); INSERT INTO t VALUES (1), (2)"
            .formatted(deletionVectors));
    strict("v", "SELECT sum(12 DIV x) AS q FROM t");
    lake.sql("INSERT INTO t VALUES (0), (3); DELETE FROM t WHERE x < 2");
    assertThat(refresh()).containsExactly("v INCREMENTAL");
    lake.sql("INSERT INTO t VALUES (0), (4); OPTIMIZE t; DELETE FROM t WHERE x < 3");
    assertThat(refresh()).containsExactly("v INCREMENTAL");
    assertThat(rows("TABLE v")).containsExactly("{7}");
  }

  @Test
  void autoKeepsAViewThatIsReadIncrementalForLonger() {
    lake.sql(
        """
        CREATE TABLE t AS SELECT id FROM range(200000);
        CREATE MATERIALIZED VIEW a AS SELECT id FROM t;
        CREATE MATERIALIZED VIEW b AS SELECT id FROM t;
        CREATE MATERIALIZED VIEW c AS SELECT count(*) AS n FROM b;
        DELETE FROM t WHERE id < 60000
        """);
    assertThat(refresh()).containsExactly("a FULL", "b INCREMENTAL", "c INCREMENTAL");
    lake.sql("INSERT OVERWRITE t SELECT id + 1 FROM t");
    assertThat(refresh()).containsExactly("a FULL", "b FULL", "c INCREMENTAL");
  }

  @Test
  void bigStateIsAddedToInRunsAndASmallChangeSkipsFiles() throws IOException {
    lake.sql("CREATE TABLE t AS SELECT id, id DIV 2 AS k FROM range(120000)");
    Path old = dataFile("t");
    strict("v", "SELECT k, max(id) AS m FROM t GROUP BY k");
    lake.sql("INSERT INTO t VALUES (200000, 70000), (200001, 70000)");
    lake.refresh();
    lake.sql("DELETE FROM t WHERE id = 200001");
    byte[] bytes = Files.readAllBytes(old);
    Files.write(old, new byte[0]);
    assertThat(lake.refresh().get(0).strategy()).isEqualTo(Refresh.Strategy.INCREMENTAL);
    Files.write(old, bytes);
    lake.sql("DELETE FROM t WHERE id IN (1, 2, 3)");
    assertThat(refresh()).containsExactly("v INCREMENTAL");
    assertThat(rows("SELECT * FROM v WHERE k < 3 OR k > 60000"))
        .containsExactly("{0, 0}", "{2, 5}", "{70000, 200000}");
    assertThat(
            DeltaTable.at(Location.of(folder.resolve("lake/v")))
                .latest()
                .orElseThrow()
                .state()
                .files())
        .hasSize(2);
  }

  @Test
  void autoPricesTheRowsThatAChangeReaches() {
    lake.sql(
        """
        CREATE TABLE t AS SELECT id, id % 2 AS few, id DIV 100 AS many FROM range(600000);
        CREATE MATERIALIZED VIEW a AS SELECT few, count(DISTINCT id) AS n FROM t GROUP BY few;
        CREATE MATERIALIZED VIEW b AS SELECT many, count(DISTINCT id) AS n FROM t GROUP BY many;
        DELETE FROM t WHERE id < 2
        """);
    assertThat(refresh()).containsExactly("a FULL", "b INCREMENTAL");
    lake.sql("INSERT OVERWRITE t SELECT id + 1, few, many FROM t");
    assertThat(refresh()).containsExactly("a FULL", "b FULL");
    assertThat(lastReason()).startsWith("cheaper than a change of");
  }
}
