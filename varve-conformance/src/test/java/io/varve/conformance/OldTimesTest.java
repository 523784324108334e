package io.varve.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Lake;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.parquet.format.KeyValue;
import org.junit.jupiter.api.Test;

/**
 * Dates and times that Spark stores in the hybrid calendar, or beyond what an INT96 should hold.
 */
class OldTimesTest extends BothEngines {
  private static Map<String, String> legacy(String zone, String type) {
    return Map.of(
        "spark.sql.parquet.datetimeRebaseModeInWrite",
        "LEGACY",
        "spark.sql.parquet.int96RebaseModeInWrite",
        "LEGACY",
        "spark.sql.parquet.outputTimestampType",
        type,
        "spark.sql.session.timeZone",
        zone);
  }

  private static String row(int id, String day) {
    return "SELECT %s AS id, d, at, n, named_struct('d', d, 'all', array(map(d, at), NULL)) AS s FROM (SELECT DATE '%2$s' AS d, TIMESTAMP '%2$s 01:02:03.000004Z' AS at, TIMESTAMP_NTZ '%2$s 01:02:03' AS n)"
        .formatted(id, day);
  }

  @Test
  void aTableKeepsItsOldDaysThroughFiltersAndUpdates() {
    spark(
        legacy("America/Los_Angeles", "INT96"),
        "CREATE TABLE $t USING delta AS SELECT /*+ COALESCE(1) */ * FROM ("
            + row(1, "0001-01-01")
            + " UNION ALL "
            + row(2, "2026-01-31")
            + " UNION ALL SELECT 5, NULL, NULL, NULL, NULL)");
    spark(legacy("Asia/Kolkata", "TIMESTAMP_MICROS"), "INSERT INTO $t " + row(3, "1500-03-01"));
    embedded.sql("INSERT INTO t " + row(4, "0001-01-01"));
    assertThat(assertReadAsBySpark()).hasSize(5);
    assertBothGive("SELECT id FROM t WHERE d = DATE '0001-01-01'", "{1}", "{4}");
    assertBothGive(
        "SELECT id FROM t WHERE s.d = DATE '1500-03-01' AND at = TIMESTAMP '1500-03-01 01:02:03.000004'",
        "{3}");

    embedded.sql("UPDATE t SET id = 20 WHERE id = 2; DELETE FROM t WHERE id = 4");
    assertThat(texts(spark("SELECT id, d, s.d, at FROM $t WHERE id IN (1, 4)")))
        .containsExactly("{1, 0001-01-01, 0001-01-01, 0001-01-01 01:02:03.000004}");
  }

  /** The log has the day that Spark was given, and the file the next that the calendar has. */
  @Test
  void aDayThatTheHybridCalendarLacksIsNotSkipped() {
    spark(legacy("UTC", "INT96"), "CREATE TABLE $t USING delta AS SELECT DATE '1582-10-10' AS d");
    assertBothGive("SELECT d FROM t WHERE d > DATE '1582-10-12'", "{1582-10-15}");
  }

  @Test
  void sourceFilesAreReadAsSparkReadsThem() throws IOException {
    Path in = folder.resolve("in");
    List<List<String>> writers =
        List.of(
            List.of("America/Los_Angeles", "INT96"),
            List.of("Europe/Paris", "TIMESTAMP_MICROS"),
            List.of("+05:30", "TIMESTAMP_MILLIS"),
            List.of("UTC", "INT96"));
    for (int i = 0; i < writers.size(); i++) {
      spark(
          legacy(writers.get(i).get(0), writers.get(i).get(1)),
          "INSERT OVERWRITE DIRECTORY '"
              + in.resolve("w" + i)
              + "' USING parquet"
              + " SELECT date_from_unix_date(CAST(-800000 + id * 1601 AS INT)) AS d, timestamp_micros(-69000000000000000 + id * 138000000123457) AS at FROM range(0, 510, 1, 1)");
    }
    editFooter(
        parquetFiles(in.resolve("w3")).get(0),
        footer ->
            footer.setKey_value_metadata(
                List.of(new KeyValue("org.apache.spark.version").setValue("2.4.8"))));
    List<String> expected =
        texts(
            Spark.rows(
                Spark.session().read().option("recursiveFileLookup", true).parquet(in.toString())));
    assertThat(expected).hasSize(4 * 510);
    for (Lake lake : List.of(embedded, onSpark)) {
      lake.sql("CREATE OR REPLACE TABLE t (d DATE, at TIMESTAMP); COPY INTO t FROM '" + in + "'");
      assertThat(texts(embedded.sql("TABLE t"))).isEqualTo(expected);
    }
  }

  @Test
  void anInt96AtEitherEndOfTimeIsReadRightly() {
    String[] micros = {
      "9089348884560000005",
      "9089348860800000000",
      "9223372036854775806",
      "-9000000000000000001",
      "-210866803200000000",
      "0"
    };
    spark(
        Map.of("spark.sql.parquet.outputTimestampType", "INT96"),
        "CREATE TABLE $t USING delta TBLPROPERTIES (delta.dataSkippingNumIndexedCols = 0) AS SELECT timestamp_micros(col1) AS at, array(timestamp_micros(col1)) AS times FROM VALUES "
            + String.join(", ", micros));
    assertBothGive(
        "SELECT unix_micros(at) FROM t WHERE at = times[0]",
        Stream.of(micros).map(each -> "{" + each + "}").toArray(String[]::new));
  }
}
