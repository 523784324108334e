package io.varve.view;

import static io.varve.VarveException.Kind.DATA;
import static io.varve.VarveException.Kind.USAGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Explanation;
import io.varve.Location;
import io.varve.Problem;
import io.varve.Refresh;
import io.varve.RefreshOption;
import io.varve.Settings;
import io.varve.Status;
import io.varve.Verification;
import io.varve.catalog.Catalog;
import io.varve.catalog.PinnedVersions;
import io.varve.engine.run.LazyEngine;
import io.varve.engine.run.LazySession;
import io.varve.plan.Expr;
import io.varve.plan.Weighted;
import io.varve.table.DeltaTable;
import io.varve.table.TableVersion;
import io.varve.table.write.Layout;
import io.varve.table.write.Transaction;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Definitions, the graph, constraints, batches, and sources that change under a view. */
class LifecycleTest extends ViewFixture {
  @BeforeEach
  void table() {
    lake.sql("CREATE TABLE t (g STRING, x INT); INSERT INTO t VALUES ('a', 1), ('b', 2)");
  }

  @Test
  void aFileOfDefinitionsCanBeRunAgain() {
    String create =
        "CREATE OR REPLACE MATERIALIZED LAKE VIEW s.V COMMENT 'it''s' (CONSTRAINT `c 1` CHECK (x > 0) ON MISMATCH DROP) "
            + "TBLPROPERTIES (k = 1) PARTITIONED BY (g) AS SELECT g, /* why */ x FROM t";
    assertThat(lake.preview(create).toList()).hasToString("[{s.v, create}]");
    lake.sql(create);
    String shown = (String) lake.sql("SHOW CREATE MATERIALIZED VIEW s.v").get(0).get(0);
    assertThat(shown).contains("/* why */", "REFRESH POLICY AUTO");
    lake.sql(
        create.replace("/* why */", "\n") + ";" + shown.replace("CREATE", "CREATE OR REPLACE"));
    assertThat(refreshes).hasSize(1);
    assertThat(lake.preview(create + " WHERE x > 1").toList()).hasToString("[{s.v, rebuild}]");
    assertThat(rows(create + " WHERE x > 1; TABLE s.v")).containsExactly("{b, 2}");
    assertThat(rows("SHOW MATERIALIZED LAKE VIEWS IN s")).containsExactly("{s.v, AUTO, t}");
    refused("CREATE MATERIALIZED VIEW s.v AS TABLE t", USAGE, "exists");
    refused("CREATE OR REPLACE MATERIALIZED VIEW t AS SELECT 1 AS x", USAGE, "t is a table");
  }

  @Test
  void readersAreProtected() {
    lake.sql(
        "CREATE MATERIALIZED VIEW a AS TABLE t; CREATE MATERIALIZED VIEW b AS SELECT x FROM a");
    refused("DROP TABLE t", USAGE, "read by a");
    refused(
        "CREATE OR REPLACE TABLE t (g STRING); CREATE OR REPLACE MATERIALIZED VIEW a AS SELECT g FROM t",
        USAGE,
        "break b");
    refused("CREATE OR REPLACE MATERIALIZED VIEW a AS TABLE b", USAGE, "a → b → a");
    lake.sql("DROP MATERIALIZED VIEW b; DROP MATERIALIZED VIEW a; DROP TABLE t");
  }

  @Test
  void aDiamondIsConsistentAndAFailureSkipsOnlyWhatReadsIt() {
    lake.sql(
        """
        CREATE MATERIALIZED VIEW sums AS SELECT sum(x) AS s FROM t;
        CREATE MATERIALIZED VIEW checked (CONSTRAINT small CHECK (x < 10), CONSTRAINT named CHECK (g <> 'z') ON MISMATCH DROP) AS TABLE t;
        CREATE MATERIALIZED VIEW both_ways AS SELECT s - (SELECT sum(x) FROM checked) AS gap FROM sums;
        INSERT INTO t VALUES ('c', 10), ('z', 3), ('z', 3), (NULL, NULL)
        """);
    assertThat(lake.refresh(RefreshOption.DRY_RUN))
        .map(Refresh::reason)
        .containsExactlyInAnyOrder(
            "t changed", "t changed", "checked, sums must be refreshed first");
    assertThat(rows("TABLE both_ways")).containsExactly("{0}");
    assertThat(warnings).singleElement().asString().startsWith("both_ways is stale");
    assertThatThrownBy(lake::refresh)
        .hasMessageContainingAll("small", "g=c, x=10", "both_ways was skipped");
    assertThat(lake.status())
        .filteredOn(Status::stale)
        .map(Status::name)
        .containsExactly("both_ways", "checked");

    lake.sql("DELETE FROM t WHERE x = 10");
    assertThat(refresh())
        .containsExactly("checked INCREMENTAL", "sums INCREMENTAL", "both_ways INCREMENTAL");
    assertThat(rows("TABLE both_ways")).containsExactly("{6}");
    assertThat(
            rows(
                "SELECT batch_id, status, lower_bound, upper_bound, violations['small'], violations['named'] FROM varve_batches WHERE name = 'checked'"))
        .containsExactly(
            "{1, published, null, t@1, 0, 0}",
            "{2, failed, t@1, null, 1, 2}",
            "{2, published, t@1, t@3, 0, 2}");
    lake.sql("DELETE FROM t WHERE g = 'z'");
    assertThat(refresh()).contains("checked INCREMENTAL");
  }

  @Test
  void theBatchTableIsMendedFromTheCommit() {
    strict("v", "TABLE t");
    DeltaTable.at(Location.of(folder.resolve("lake/varve_batches"))).drop();
    lake.sql("INSERT INTO t VALUES ('c', 3)");
    lake.refresh();
    lake.refresh();
    assertThat(rows("SELECT name, batch_id, rows_added FROM varve_batches"))
        .containsExactly("{v, 1, 2}", "{v, 2, 1}");
  }

  @Test
  void aCurrentViewNeedsNoEngine() {
    strict("v", "TABLE t");
    lake.sql(
        "INSERT INTO t VALUES ('c', 3); REFRESH MATERIALIZED VIEW v; OPTIMIZE t; VACUUM t RETAIN 0 HOURS; ALTER TABLE t SET TBLPROPERTIES (a = 1)");
    PinnedVersions pins = new PinnedVersions(new Catalog(Location.of(folder.resolve("lake"))));
    assertThat(
            RefreshDecision.of(
                StoredView.of("v", pins.get("v")), pins, false, Set.of(), () -> false))
        .isEqualTo(new RefreshDecision.Current());
    assertThat(refresh()).containsExactly("v NONE");
  }

  @Test
  void theOldSideOutlivesItsFiles() {
    lake.sql("INSERT INTO t VALUES ('a', 5)");
    strict("v", "SELECT g, x, lag(x) OVER (PARTITION BY g ORDER BY x) AS p FROM t");
    lake.sql("OPTIMIZE t; VACUUM t RETAIN 0 HOURS; INSERT INTO t VALUES ('a', 3)");
    assertThat(refresh()).containsExactly("v INCREMENTAL");
  }

  @Test
  void aSourceGainsAndLosesColumns() {
    strict("narrow", "SELECT g, sum(x) AS s FROM t WHERE x > 0 GROUP BY g");
    lake.sql(
        "CREATE MATERIALIZED VIEW wide AS SELECT * FROM t; ALTER TABLE t ADD COLUMN y INT; INSERT INTO t VALUES ('a', 1, 1)");
    assertThat(refresh()).containsExactly("narrow INCREMENTAL", "wide FULL");
    assertThat(rows("TABLE wide")).contains("{a, 1, 1}", "{a, 1, null}");
    DeltaTable.at(Location.of(folder.resolve("lake/t"))).drop();
    assertThatThrownBy(lake::refresh).hasMessageContaining("narrow reads t, which is gone");
    lake.sql("CREATE TABLE t AS SELECT 'n' AS g");
    refused("REFRESH MATERIALIZED VIEW narrow", USAGE, "narrow no longer fits", "x");
    DeltaTable.at(Location.of(folder.resolve("lake/t"))).drop();
    lake.sql("CREATE TABLE t AS SELECT 'n' AS g, 4 AS x");
    refused("REFRESH MATERIALIZED VIEW narrow", DATA, "STRICT", "dropped and made again", "--full");
    assertThat(rows("REFRESH MATERIALIZED VIEW narrow FULL; TABLE narrow"))
        .containsExactly("{n, 4}");
  }

  @Test
  void lostStateMeansAFullRefresh() throws IOException {
    lake.sql(
        "CREATE MATERIALIZED VIEW v AS SELECT sum(x) AS s FROM t; INSERT INTO t VALUES ('c', 3)");
    Files.delete(
        DeltaTable.at(Location.of(folder.resolve("lake/v")))
            .latest()
            .orElseThrow()
            .state()
            .files()
            .get(0)
            .toPath());
    assertThat(refresh()).containsExactly("v FULL");
    assertThat(lastReason()).isEqualTo("its state is missing");
  }

  @Test
  void onlyTheClockChanceAndRecursionGoFull() {
    lake.sql(
        """
        CREATE MATERIALIZED VIEW a AS SELECT x, current_date() AS today FROM t;
        CREATE MATERIALIZED VIEW b AS WITH RECURSIVE r(n) AS (SELECT x FROM t UNION ALL SELECT n + 1 FROM r WHERE n < 3) SELECT n FROM r
        """);
    assertThat(refresh()).containsExactly("a FULL", "b NONE");
    lake.sql("INSERT INTO t VALUES ('c', 3)");
    assertThat(lake.refresh())
        .map(Refresh::reason)
        .containsExactly("calls current_date()", "is recursive");
  }

  @Test
  void explainPrintsTheProgramOfTheNextRefresh() {
    lake.sql("CREATE TABLE u AS SELECT 'a' AS g");
    strict("v", "SELECT x FROM t JOIN u USING (g)");
    lake.sql(
        "CREATE MATERIALIZED VIEW w REFRESH POLICY FULL AS SELECT g, sum(x) AS s FROM t GROUP BY g");
    assertThat(steps("v")).contains("t_change", "u_change");

    lake.sql("INSERT INTO t VALUES ('a', 3)");
    assertThat(steps("v"))
        .containsExactly("begin", "t_change", "added", "keys", "added_2", "write", "commit");
    assertThat(steps("w")).containsExactly("begin", "write", "commit");
    assertThat(refresh()).containsExactly("v INCREMENTAL", "w FULL");
  }

  private List<String> steps(String view) {
    return lake.explain(view).sql().stream()
        .map(step -> step.substring("-- ".length(), step.indexOf(':')))
        .toList();
  }

  @Test
  void aChangeThatCancelsLeavesGroupsWithoutKeysAlone() {
    strict("top", "SELECT g FROM t ORDER BY g LIMIT 1");
    strict("whole", "SELECT max(g) AS m, count(*) AS n FROM t");
    strict("distinct_ones", "SELECT count(DISTINCT g) AS n FROM t");
    strict("ranked", "SELECT g, rank() OVER (ORDER BY g) AS r FROM t");
    lake.sql("UPDATE t SET x = x + 1");

    assertThat(lake.refresh())
        .hasSize(4)
        .allMatch(each -> each.rowsAdded() + each.rowsRemoved() == 0);
    assertThat(rows("TABLE whole")).containsExactly("{b, 2}");
    assertThat(lake.verify()).flatMap(Verification::problems).isEmpty();
  }

  @Test
  void explainShowsTheChangeAndVerifyFindsADifference() {
    strict("v", "SELECT g, max(x) AS m FROM t GROUP BY g");
    lake.sql("INSERT INTO t VALUES ('c', 3)");
    Explanation explanation = lake.explain("v");
    assertThat(explanation.strategy()).isEqualTo(Refresh.Strategy.INCREMENTAL);
    assertThat(String.join("\n", explanation.sql())).contains("t_change", "state_0", "added to v");
    assertThat(lake.verify("v").get(0).problems()).isEmpty();

    TableVersion view = DeltaTable.at(Location.of(folder.resolve("lake/v"))).latest().orElseThrow();
    try (LazyEngine engine = new LazyEngine(Settings.defaults());
        LazySession run = engine.start();
        Transaction commit = Transaction.on(view, engine.listener())) {
      commit.apply(
          run.session(),
          Weighted.of(view.scan(view.scan().ref("g").equalTo(Expr.of("b")))),
          Layout.plain());
      commit.commit("WRITE");
    }
    assertThat(lake.verify("v").get(0).problems())
        .map(Problem::fact)
        .containsExactly("v has a row that its query does not: g=b, m=2");
  }
}
