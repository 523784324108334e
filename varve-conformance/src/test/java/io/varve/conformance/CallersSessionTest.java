package io.varve.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Lake;
import io.varve.Refresh;
import io.varve.Status;
import io.varve.VarveException;
import io.varve.spark.SparkLake;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.apache.spark.SparkStatusTracker;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The caller's session and a run leave each other alone. */
class CallersSessionTest {
  @Test
  void itsSettingsNeitherChangeNorChangeAResult(@TempDir Path folder) {
    SparkSession spark = Spark.session().newSession();
    spark.conf().set("spark.sql.ansi.enabled", false);
    spark.conf().set("spark.sql.session.timeZone", "Asia/Kolkata");
    spark.conf().set("spark.sql.legacy.castComplexTypesToString.enabled", true);
    var settings = spark.conf().getAll();
    var active = SparkSession.getActiveSession();
    int cached = spark.sparkContext().getPersistentRDDs().size();

    try (Lake lake = SparkLake.open(spark, folder.toString())) {
      lake.sql("CREATE TABLE t AS SELECT 'x' AS s, TIMESTAMP '2026-01-31 23:00:00' AS t");
      lake.sql("UPDATE t SET s = 'y'");
      assertThat(
              lake.sql("SELECT hour(t), CAST(named_struct('s', s) AS STRING) FROM t")
                  .get(0)
                  .values())
          .containsExactly(23, "{y}");
      assertThatThrownBy(() -> lake.sql("SELECT CAST(s AS INT) FROM t"))
          .isInstanceOfSatisfying(
              VarveException.class, e -> assertThat(e.kind()).isEqualTo(VarveException.Kind.DATA))
          .hasMessageContaining("'y'");
    }

    assertThat(spark.conf().getAll().equals(settings)).isTrue();
    assertThat(SparkSession.getActiveSession().equals(active)).isTrue();
    assertThat(spark.sparkContext().getLocalProperty("spark.sql.caseSensitive")).isNull();
    assertThat(spark.sparkContext().getPersistentRDDs().size()).isLessThanOrEqualTo(cached);
    assertThat(spark.catalog().functionExists("varve_fail")).isFalse();
  }

  @Test
  @Timeout(180)
  void anInterruptCancelsTheJobAndTheRestOfTheRefresh(@TempDir Path folder) throws Exception {
    SparkStatusTracker jobs = Spark.session().sparkContext().statusTracker();
    try (Lake lake = SparkLake.open(Spark.session(), folder.toString())) {
      lake.sql(
          "CREATE TABLE t (id BIGINT); CREATE MATERIALIZED VIEW endless REFRESH POLICY FULL AS SELECT max(a.id * b.id % 7) AS n FROM t a, t b; CREATE MATERIALIZED VIEW later AS SELECT count(*) AS n FROM t; INSERT INTO t SELECT id FROM range(300000)");
      FutureTask<List<Refresh>> refresh = new FutureTask<>(lake::refresh);
      Thread thread = new Thread(refresh);
      thread.start();
      do {
        thread.join(1000);
      } while (thread.isAlive() && jobs.getActiveJobIds().length == 0);

      thread.interrupt();

      assertThatThrownBy(refresh::get).hasMessageContaining("cancelled");
      while (jobs.getActiveJobIds().length > 0) {
        Thread.sleep(20);
      }
      assertThat(lake.status())
          .filteredOn(each -> !each.name().equals("t"))
          .allMatch(each -> each.alert() == Status.Alert.STALE);
    }
  }
}
