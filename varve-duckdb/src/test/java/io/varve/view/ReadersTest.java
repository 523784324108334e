package io.varve.view;

import static io.varve.VarveException.Kind.USAGE;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** A change of columns may not break a reader, however far away. */
class ReadersTest extends ViewFixture {
  @Test
  void theGuardFollowsViewsThatPassColumnsOn() {
    lake.sql(
        """
        CREATE TABLE t (x INT, y INT);
        CREATE MATERIALIZED VIEW a AS SELECT * FROM t;
        CREATE MATERIALIZED VIEW b AS SELECT * FROM a;
        CREATE MATERIALIZED VIEW c AS SELECT x FROM b
        """);
    refused("CREATE OR REPLACE TABLE t (y INT)", USAGE, "break c", "x");
    refused("CREATE OR REPLACE MATERIALIZED VIEW a AS SELECT y FROM t", USAGE, "break c");
    lake.sql("CREATE OR REPLACE TABLE t AS SELECT 7 AS x");
    refresh();
    assertThat(rows("TABLE c")).containsExactly("{7}");
  }

  @Test
  void aHistoryBehindAViewIsAReaderToo() {
    lake.sql(
        """
        CREATE TABLE t AS SELECT 1 AS id, 2 AS n, DATE '2026-01-31' AS seen;
        CREATE MATERIALIZED VIEW a AS SELECT * FROM t;
        CREATE HISTORY h FROM SNAPSHOTS a KEY (id) AS OF seen
        """);
    refused("CREATE OR REPLACE TABLE t (n INT, seen DATE)", USAGE, "break h", "id");
  }

  @Test
  void aNewColumnMayNotMakeANameAmbiguousOrAUnionUneven() {
    lake.sql(
        """
        CREATE TABLE t (id INT); CREATE TABLE u (k INT, name STRING); CREATE TABLE r (id INT);
        CREATE MATERIALIZED VIEW a AS SELECT * FROM t;
        CREATE MATERIALIZED VIEW named AS SELECT name FROM a JOIN u ON id = k;
        CREATE MATERIALIZED VIEW both_ids AS SELECT * FROM r UNION ALL SELECT k FROM u
        """);
    refused("ALTER TABLE t ADD COLUMN name STRING", USAGE, "break named");
    refused("ALTER TABLE r ADD COLUMN more INT", USAGE, "break both_ids");
    lake.sql("ALTER TABLE t ADD COLUMN other STRING; INSERT INTO t VALUES (1, 'x')");
    refresh();
    assertThat(rows("TABLE a")).containsExactly("{1, x}");
  }
}
