package io.varve.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Lake;
import io.varve.VarveException;
import io.varve.spark.SparkLake;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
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
}
