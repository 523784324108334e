package io.varve.view;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.IntervalValue;
import io.varve.Row;
import io.varve.Track;
import io.varve.VarveException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The statements that pipelines bring from Spark, Fabric and Databricks. */
class PipelineStatementsTest extends ViewFixture {
  private static final VarveException.Kind USAGE = VarveException.Kind.USAGE;
  private static final VarveException.Kind DATA = VarveException.Kind.DATA;

  @BeforeEach
  void createTable() {
    lake.sql("CREATE TABLE t (k INT, v STRING); INSERT INTO t VALUES (1, 'a'), (2, 'b')");
  }

  @Test
  void replaceWhereRefusesRowsOutsideItsCondition() {
    lake.sql("INSERT INTO t REPLACE WHERE k > 1 SELECT 3, 'c'");
    refused("INSERT INTO t REPLACE WHERE k > 1 SELECT 0, 'x'", DATA, "REPLACE WHERE");
    assertThat(rows("TABLE t")).containsExactly("{1, a}", "{3, c}");
  }

  @Test
  void aViewFollowsThePlainViewThatItReads() {
    lake.sql(
        "CREATE VIEW p (n) AS SELECT k FROM t WHERE k > 1; CREATE MATERIALIZED VIEW m AS SELECT sum(n) AS s FROM p");
    lake.sql("CREATE OR REPLACE VIEW p (n) AS SELECT k FROM t");
    assertThat(refresh()).containsExactly("m FULL");
    assertThat(rows("TABLE m")).containsExactly("{3}");
    refused("CREATE OR REPLACE VIEW p AS SELECT * FROM p", USAGE, "cycle");
    refused("INSERT INTO p VALUES (1)", USAGE, "view");
    assertThat(rows("SHOW VIEWS")).singleElement().asString().contains("p");
  }

  @Test
  void nothingStoredReadsATemporaryView() {
    lake.sql("CREATE TEMPORARY VIEW w AS SELECT k FROM t");
    assertThat(rows("TABLE w")).containsExactly("{1}", "{2}");
    refused("CREATE MATERIALIZED VIEW m AS TABLE w", USAGE, "w");
    refused("CREATE VIEW p AS TABLE w", USAGE, "w");
  }

  @Test
  void readersFollowEachKindOfRename() {
    lake.sql(
        "CREATE TABLE seen AS SELECT *, DATE '2026-01-01' AS day FROM t; CREATE HISTORY h FROM SNAPSHOTS seen AS OF day KEY (k); CREATE VIEW p AS SELECT t.k FROM t");
    strict("m", "SELECT p.k, h.v FROM p JOIN as_of(h, '2030-01-01') h ON h.k = p.k");
    strict("n", "SELECT count(*) AS c FROM m");
    lake.sql(
        "ALTER TABLE t RENAME TO t2; ALTER VIEW p RENAME TO p2; ALTER HISTORY h RENAME TO h2; ALTER MATERIALIZED VIEW m RENAME TO m2; ALTER TABLE seen RENAME TO seen2");
    assertThat(refresh()).containsExactlyInAnyOrder("h2 NONE", "m2 NONE", "n NONE");
    lake.sql(
        "DELETE FROM t2 WHERE k = 1; INSERT INTO seen2 VALUES (1, 'a', DATE '2026-01-02'), (2, 'z', DATE '2026-01-02')");
    assertThat(refresh())
        .containsExactlyInAnyOrder("h2 INCREMENTAL", "m2 INCREMENTAL", "n INCREMENTAL");
    assertThat(rows("TABLE m2")).containsExactly("{2, z}");
    refused("ALTER TABLE t2 RENAME TO n", USAGE, "exists");
  }

  @Test
  void aRenameNeverRenamesAColumnOfAReader() {
    lake.sql(
        "CREATE HISTORY one.h FROM COMMITS t KEY (k); CREATE HISTORY two.h FROM COMMITS t KEY (k); CREATE MATERIALIZED VIEW m AS SELECT * FROM timeline(one.h, two.h)");
    assertThat(rows("SELECT k, one_h_v, two_h_v FROM m")).containsExactly("{1, a, a}", "{2, b, b}");
    refused("ALTER HISTORY one.h RENAME TO g", USAGE, "its column one_h_v would become g_v");

    lake.sql(
        "CREATE OR REPLACE MATERIALIZED VIEW m AS SELECT * FROM timeline(one.h, two.h) t (k, x, y, since, until); ALTER HISTORY one.h RENAME TO g");
    assertThat(refresh()).contains("m NONE");

    lake.sql("CREATE VIEW p AS SELECT (SELECT max(k) FROM t)");
    refused("ALTER TABLE t RENAME TO u", USAGE, "p could not follow", "would become");
  }

  @Test
  void columnsChangeWithoutLosingValues() {
    lake.sql(
        "ALTER TABLE t RENAME COLUMN v TO `the value`; ALTER TABLE t ALTER COLUMN k TYPE BIGINT; INSERT INTO t VALUES (5000000000, 'c')");
    assertThat(rows("SELECT k, `the value` FROM t"))
        .containsExactly("{1, a}", "{2, b}", "{5000000000, c}");
    refused("ALTER TABLE t ALTER COLUMN k TYPE INT", USAGE, "BIGINT");
    lake.sql(
        "ALTER TABLE t DROP COLUMN `the value`; ALTER TABLE t ADD COLUMN v STRING; ALTER TABLE t ALTER COLUMN k COMMENT 'the key'");
    assertThat(rows("SELECT DISTINCT v FROM t")).containsExactly("{null}");
  }

  @Test
  void aHistorysColumnsChangeForLaterFilesToo() throws IOException {
    Path in = Files.createDirectory(folder.resolve("in"));
    Files.writeString(in.resolve("2026-01-01.csv"), "id,a,b\n1,x,p\n");
    Files.writeString(in.resolve("2026-01-02.csv"), "id,a,b\n1,x,q\n");
    lake.track(Track.of("h").from(in).key("id"));
    lake.sql("ALTER HISTORY h RENAME COLUMN a TO c; ALTER HISTORY h DROP COLUMN b");
    Files.writeString(in.resolve("2026-01-03.csv"), "id,a,b\n1,y,r\n");
    refresh();
    assertThat(rows("SELECT id, c, day(validfrom) FROM h"))
        .containsExactly("{1, x, 1}", "{1, y, 3}");
  }

  @Test
  void earlierVersionsAreListedReadAndRestored() {
    lake.sql("DELETE FROM t WHERE k = 1");
    List<Row> log = lake.sql("DESCRIBE HISTORY t");
    assertThat(log).extracting(row -> row.get("version")).containsExactly(2L, 1L, 0L);
    assertThat(
            lake.sql(
                "SELECT * FROM t TIMESTAMP AS OF :at", Map.of("at", log.get(1).get("timestamp"))))
        .hasSize(2);
    strict("m", "SELECT count(*) AS n FROM t");
    lake.sql("RESTORE TABLE t TO VERSION AS OF 1");
    assertThat(refresh()).containsExactly("m INCREMENTAL");
    assertThat(rows("TABLE m")).containsExactly("{2}");
  }

  @Test
  void aParameterIsAValueWhateverItsText() {
    String text = "'; DROP TABLE t; -- \\ :k ${x}";
    assertThat(
            lake.sql("SELECT :text, ':k', :k + 1", Map.of("text", text, "k", -1)).get(0).values())
        .containsExactly(text, ":k", 0);
    refused("SELECT :missing", USAGE, "parameter");
  }

  @Test
  void anExpectationKeepsOrDropsItsRows() {
    lake.sql(
        "CREATE OR REFRESH MATERIALIZED VIEW lake.default.m (CONSTRAINT big EXPECT (k > 1)) CLUSTER BY (k) COMMENT 'all' AS SELECT k, count(*), max(v) AS `last one` FROM LIVE.t GROUP BY k");
    assertThat(rows("SELECT k, `count(*)`, `last one` FROM m"))
        .containsExactly("{1, 1, a}", "{2, 1, b}");
    assertThat(warnings).singleElement().asString().contains("big");
    refused(
        "CREATE OR REFRESH MATERIALIZED VIEW n (CONSTRAINT big EXPECT (k > 1) ON VIOLATION FAIL UPDATE) AS TABLE t",
        DATA,
        "big");
    refused("TABLE other.default.t", USAGE, "other");
  }

  @Test
  void aSchemaGoesWithAllInIt() {
    lake.sql(
        "CREATE SCHEMA s; CREATE TABLE s.u AS TABLE t; CREATE VIEW s.p AS TABLE s.u; CREATE MATERIALIZED VIEW s.m AS TABLE s.p");
    refused("DROP SCHEMA s", USAGE, "CASCADE");
    lake.sql("DROP SCHEMA s CASCADE");
    assertThat(rows("SHOW SCHEMAS")).containsExactly("{default, null}");
    assertThat(rows("TABLE t")).hasSize(2);
  }

  @Test
  void anIntervalIsComputedAndNeverStored() {
    strict(
        "m", "SELECT v, extract(HOUR FROM sum(make_dt_interval(0, k))) AS hours FROM t GROUP BY v");
    lake.sql("INSERT INTO t VALUES (5, 'a')");
    assertThat(refresh()).containsExactly("m INCREMENTAL");
    assertThat(rows("TABLE m")).containsExactly("{a, 6}", "{b, 2}");
    assertThat(
            ((IntervalValue) lake.sql("SELECT DATE '2026-01-03' - DATE '2026-01-01'").get(0).get(0))
                .toDuration())
        .hasDays(2);
    refused("CREATE TABLE u AS SELECT INTERVAL 1 DAY AS d", USAGE, "INTERVAL DAY");
    refused(
        "CREATE MATERIALIZED VIEW u AS SELECT k * INTERVAL 1 DAY AS d FROM t",
        USAGE,
        "INTERVAL DAY");
  }
}
