package io.varve.history;

import static io.varve.VarveException.Kind.DATA;
import static io.varve.VarveException.Kind.USAGE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A source table's old rows, under a new definition. */
class RedefinitionTest extends LakeFixture {
  private static final String FROM_S =
      "CREATE OR REPLACE HISTORY h FROM SNAPSHOTS s KEY (id) AS OF d ";

  @BeforeEach
  void createSource() {
    lake.sql(
        "CREATE TABLE s (id INT, v STRING, ver STRING, d DATE); INSERT INTO s VALUES (1, 'a', '9', DATE '2026-01-31'), (2, 'x', '9', DATE '2026-01-31')");
  }

  @Test
  void theyAreReadAgainIfAllAreThere() {
    lake.sql(FROM_S + "OPTIONS (ignore = ver);" + FROM_S + "DELETE WHEN v = 'x'");
    assertThat(versions()).containsExactly("1,a,9,2026-01-31,");
    verifies();
  }

  @Test
  void otherwiseTheyStayAndAreStillGuarded() throws IOException {
    lake.sql(
        FROM_S
            + "OPTIONS (ignore = ver); FREEZE HISTORY h; INSERT INTO s VALUES (1, 'a', '9', DATE '2026-02-28'), (2, 'x', '9', DATE '2026-02-28'); REFRESH HISTORY h");
    lake.sql(
        FROM_S
            + "DELETE WHEN v = 'x'; DELETE FROM s WHERE id = 1 AND d = '2026-01-31'; VACUUM s RETAIN 0 HOURS; REFRESH HISTORY h");
    assertThat(versions()).containsExactly("1,a,,2026-01-31,", "2,x,,2026-01-31,");
    verifies();
    refused("DELETE FROM s; REFRESH HISTORY h", DATA, "FREEZE");
  }

  @Test
  void aQueryThatStopsShortDropsNothing() {
    String define = FROM_S + "VERSION ver THROUGH (SELECT max(ver) FROM c)";
    lake.sql(
        "CREATE TABLE c AS SELECT '9' AS ver;"
            + define
            + "; DELETE FROM c;"
            + define
            + " DELETE WHEN v = 'z'");
    assertThat(versions()).hasSize(2);
  }

  @Test
  void theNextCommitIsReadWhole() throws IOException {
    String define = "CREATE OR REPLACE HISTORY h FROM COMMITS s KEY (id)";
    lake.sql(define + ";" + define + " DELETE WHEN v = 'x'");
    verifies();
    assertThat(
            rows("DELETE FROM s WHERE id = 2; REFRESH HISTORY h; SELECT id FROM h WHERE isactive"))
        .containsExactly("1");
    verifies();
    refused(
        "UPDATE s SET v = 'b'; CREATE TABLE t AS SELECT * FROM s;" + define.replace(" s ", " t "),
        USAGE,
        "last commits of s");
  }

  @Test
  void aVersionTakesItsTypeAndNamesIgnoreCase() {
    String clauses = "VERSION ver OPTIONS (type = 'ver=INT')";
    lake.sql(
        FROM_S
            + clauses
            + "; INSERT INTO s VALUES (1, 'b', '10', DATE '2026-02-28'); REFRESH HISTORY h");
    lake.sql(
        "CREATE TABLE t AS SELECT id AS ID, v AS V, ver AS VER, d AS D FROM s; INSERT INTO t VALUES (1, 'c', '11', DATE '2026-03-31')");
    assertThat(
            rows(
                FROM_S.replace(" s ", " t ")
                    + clauses
                    + "; SELECT v FROM h WHERE id = 1 ORDER BY validfrom"))
        .containsExactly("a", "b", "c");
  }

  @Test
  void negativeZeroIsItsOwnValueButNotItsOwnKey() {
    lake.sql(
        """
        CREATE TABLE e (k DOUBLE, a ARRAY<DOUBLE>, d DATE);
        INSERT INTO e VALUES (0D, array(0D), DATE '2026-01-31'), (CAST('-0.0' AS DOUBLE), array(CAST('-0.0' AS DOUBLE)), DATE '2026-02-28');
        UPDATE e SET d = DATE '2026-03-31' WHERE d = '2026-02-28';
        CREATE HISTORY h FROM EVENTS e KEY (k) AS OF d; REFRESH HISTORY h FULL
        """);
    assertThat(versions())
        .containsExactly("0.0,[0.0],2026-01-31,2026-03-31", "0.0,[-0.0],2026-03-31,");
    verifies();
  }
}
