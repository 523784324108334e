package io.varve.view;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Row;
import io.varve.VarveException;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Queries that no engine takes as one statement, asked from a thread with the default stack. */
class DeepQueriesTest extends ViewFixture {
  /** How long the chains and unions are. */
  int length() {
    return 1200;
  }

  @BeforeEach
  void fill() {
    lake.sql("CREATE TABLE t (k BIGINT, v BIGINT); INSERT INTO t VALUES (1, 10), (2, 20)");
  }

  static String repeat(int times, String between, IntFunction<String> part) {
    return IntStream.rangeClosed(1, times).mapToObj(part).collect(joining(between));
  }

  /** Named queries up to {@code c<links>}, each of which reads the one before it as #. */
  private static String chain(int links, String link) {
    return "WITH c0 AS (SELECT k, v FROM t), "
        + repeat(links, ", ", i -> "c" + i + " AS (" + link.replace("#", "c" + (i - 1)) + ")");
  }

  @Test
  void aViewOfALongChain() {
    int n = length();
    strict("deep", chain(n, "SELECT k, v + 1 AS v FROM # WHERE v >= 0") + " TABLE c" + n);
    lake.sql("UPDATE t SET v = 30 WHERE k = 1; INSERT INTO t VALUES (3, -1)");

    assertThat(lake.explain("deep").toString()).contains("t_change");
    assertThat(refresh()).containsExactly("deep INCREMENTAL");
    assertThat(rows("SELECT k, v - " + n + " FROM deep")).containsExactly("{1, 30}", "{2, 20}");
  }

  @Test
  void aWideUnionIsInserted() {
    long n = length();
    lake.sql("INSERT INTO t " + repeat(length(), " UNION ALL ", i -> "SELECT 3, " + i));
    assertThat(rows("SELECT count(*), sum(v) FROM t WHERE k = 3"))
        .containsExactly("{" + n + ", " + n * (n + 1) / 2 + "}");
  }

  @Test
  void aChainThatReadsEachLinkTwice() {
    assertThat(
            rows(
                chain(40, "SELECT a.k, a.v + 1 AS v FROM # a JOIN # b ON a.k = b.k")
                    + " TABLE c40"))
        .containsExactly("{1, 50}", "{2, 60}");
  }

  @Test
  void stagesKeepTheOrderAndOneCurrentTime() {
    String sql =
        chain(70, "SELECT k, v + 1 AS v, now() AS at FROM #")
            + ", early AS (SELECT k, v, at FROM c1), "
            + "d0 AS (TABLE early), "
            + repeat(
                70, ", ", i -> "d%d AS (SELECT k, v + 1 AS v, at FROM d%d)".formatted(i, i - 1))
            + " SELECT c70.v, c70.at = d70.at FROM c70 JOIN d70 USING (k) ORDER BY k DESC";
    assertThat(lake.sql(sql)).map(Row::toString).containsExactly("{90, true}", "{80, true}");
  }

  @Test
  void longExpressions() {
    assertThat(rows("SELECT k FROM t WHERE " + repeat(1100, " AND ", i -> "v <> " + (i + 10))))
        .containsExactly("{1}");
    assertThat(
            rows("SELECT v" + " + k".repeat(length() / 3) + " - k * " + length() / 3 + " FROM t"))
        .containsExactly("{10}", "{20}");
    assertThat(
            rows(
                "SELECT CASE "
                    + repeat(1100, " ", i -> "WHEN v = " + i + " THEN " + -i)
                    + " END FROM t WHERE "
                    + repeat(1100, " OR ", i -> "v = k + " + (i + 9))))
        .containsExactly("{-20}");
  }

  @Test
  void whatIsPastALimitIsRefused() {
    VarveException.Kind usage = VarveException.Kind.USAGE;
    refused(chain(5000, "SELECT k, v FROM #") + " TABLE c5000", usage, "more than 5,000 queries");
    refused("SELECT 1 FROM " + repeat(252, ", ", i -> "t t" + i), usage, "more than 250 joins");
    refused(
        "SELECT " + repeat(251, ", ", i -> "(SELECT " + i + ")"),
        usage,
        "more than 250 joins or subqueries");
    refused("SELECT v" + " + k".repeat(1001) + " FROM t", usage, "more than 1,000 operators");
    refused(
        "SELECT v AS a0, "
            + repeat(60, ", ", i -> "a%1$d + a%1$d AS a%2$d".formatted(i - 1, i))
            + " FROM t",
        usage,
        "more than 1,000,000 parts");
    refused(
        "SELECT " + "(SELECT ".repeat(60) + "v" + ")".repeat(60) + " FROM t",
        usage,
        "more than 1,000 steps");
  }

  @Test
  void aLongListOfValuesOfAnyShape() {
    lake.sql(
        "CREATE TABLE wide (n INT, s STRING, d DATE, m DECIMAL(9,2), a ARRAY<INT>, none STRING)");
    lake.sql(
        "INSERT INTO wide VALUES "
            + repeat(
                3000,
                ", ",
                i ->
                    i % 2 == 0
                        ? "(%1$d, upper('n%1$d'), to_date('%2$d.2026', 'M.yyyy'), %1$d.25, array(%1$d, 1), NULL)"
                            .formatted(i, i % 12 + 1)
                        : "(CAST(%1$d AS INT), NULL, DATE '2026-12-31', DEFAULT, NULL, NULL)"
                            .formatted(i)));

    assertThat(
            rows(
                "SELECT count(*), sum(n), count(DISTINCT s), count(DISTINCT d), sum(m), sum(a[0]), count(none) FROM wide"))
        .containsExactly("{3000, 4501500, 1500, 7, 2251875.00, 2251500, 0}");
    assertThat(rows("SELECT s, d, m, a FROM wide WHERE n = 2998"))
        .containsExactly("{N2998, 2026-11-01, 2998.25, [2998, 1]}");
    assertThat(
            rows(
                "SELECT sum(col1), count(col2) FROM VALUES "
                    + repeat(3000, ", ", i -> "(" + i + ", NULL)")))
        .containsExactly("{4501500, 0}");
  }
}
