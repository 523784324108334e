package io.varve.view;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.VarveException;
import org.junit.jupiter.api.Test;

/** Views whose keys and arguments would fail on some rows. */
class FailingExpressionsTest extends ViewFixture {
  @Test
  void theLatestRowByATimeInText() {
    lake.sql("CREATE TABLE t (k STRING, ts STRING); INSERT INTO t VALUES ('1', '2026-1-9')");
    strict(
        "v",
        "SELECT k, ts FROM t QUALIFY row_number() OVER (PARTITION BY CAST(k AS INT) ORDER BY CAST(ts AS TIMESTAMP) DESC) = 1");
    lake.sql("INSERT INTO t VALUES ('01', '2026-01-10'), ('2', '2026-01-01')");

    assertThat(refresh()).containsExactly("v INCREMENTAL");
    assertThat(rows("TABLE v")).containsExactly("{01, 2026-01-10}", "{2, 2026-01-01}");
    refused(
        "SELECT rank() OVER (ORDER BY CAST(ts AS INT)) FROM t", VarveException.Kind.DATA, "2026-");
  }

  @Test
  void aFilterGuardsItsAggregate() {
    lake.sql("CREATE TABLE t (x INT); INSERT INTO t VALUES (0), (5)");
    String kept = " FILTER (WHERE x > 0)";
    strict(
        "a",
        "SELECT sum(10 div x)%1$s AS s, count(10 / x)%1$s AS n, min(10 div x)%1$s AS m FROM t"
            .formatted(kept));
    strict("b", "SELECT sum(DISTINCT 10 div x)" + kept + " AS s FROM t");
    strict(
        "c",
        "SELECT x, sum(10 div x)%1$s OVER (ORDER BY x) AS s, last(10 div x)%1$s OVER (ORDER BY x DESC) AS l FROM t"
            .formatted(kept));
    lake.sql("INSERT INTO t VALUES (0), (2), (2); DELETE FROM t WHERE x = 5");

    assertThat(refresh()).containsExactly("a INCREMENTAL", "b INCREMENTAL", "c INCREMENTAL");
    assertThat(rows("TABLE a")).containsExactly("{10, 2, 5}");
    assertThat(rows("TABLE b")).containsExactly("{5}");
    assertThat(rows("TABLE c"))
        .containsExactly("{0, null, 5}", "{0, null, 5}", "{2, 10, 5}", "{2, 10, 5}");
  }

  @Test
  void aRandomFilterIsDrawnOnceForARow() {
    assertThat(
            rows(
                "SELECT count(*) FROM (SELECT first(id + 1) FILTER (WHERE rand() < 0.5) AS f FROM range(6400) GROUP BY id % 100) WHERE f IS NULL"))
        .containsExactly("{0}");
  }
}
