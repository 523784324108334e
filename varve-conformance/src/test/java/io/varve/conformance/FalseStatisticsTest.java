package io.varve.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.Statistics;
import org.junit.jupiter.api.Test;

/** No row is skipped on what some writers say wrongly of their files. */
class FalseStatisticsTest extends BothEngines {
  @Test
  void thoseThatDeltaRsWritesAreNotBelieved() throws IOException {
    spark(
        """
        CREATE TABLE $t USING delta AS SELECT /*+ COALESCE(1) */ * FROM VALUES
          (1, CAST(-1e30 AS DECIMAL(38,0)), NULL, NULL, NULL, map(1, 1), array(1)),
          (2, CAST(1e30 AS DECIMAL(38,0)), 1, 1, 1, map(1, 1), array(1))
          AS r(id, d, key, value, item, m, l)""");
    commit(
        1,
        "add",
        actions("t", 0, "add")
            .get(0)
            .put("dataChange", false)
            .put(
                "stats",
                """
        {"numRecords": 2, "minValues": {"d": -9223372036854775808}, "maxValues": {"d": 9223372036854775807},
         "nullCount": {"key": 0, "value": 0, "item": 2}}"""));
    assertBothGive("SELECT id FROM t WHERE d > 100000000000000000000", "{2}");
    assertBothGive("SELECT id FROM t WHERE d < -100000000000000000000", "{1}");
    assertBothGive("SELECT id FROM t WHERE key IS NULL AND value IS NULL", "{1}");
    assertBothGive("SELECT id FROM t WHERE item = 1", "{2}");
  }

  @Test
  void aNaNThatTheBoundsLeaveOutIsFound() throws IOException {
    spark(
        "CREATE TABLE $t USING delta AS SELECT id, f, named_struct('inner', named_struct('f', f)) AS s, array(f) AS l, map(1, f) AS m"
            + " FROM (SELECT id, if(id = 0, 1D, double('NaN')) AS f FROM range(0, 2, 1, 1))");
    byte[] one =
        ByteBuffer.allocate(Double.BYTES).order(ByteOrder.LITTLE_ENDIAN).putDouble(1).array();
    editFooter(
        parquetFiles(table("t")).get(0),
        footer -> {
          footer.setCreated_by("parquet-rs version 57.0.0");
          footer.getRow_groups().get(0).getColumns().stream()
              .map(ColumnChunk::getMeta_data)
              .filter(chunk -> chunk.getType() == org.apache.parquet.format.Type.DOUBLE)
              .forEach(
                  chunk ->
                      chunk.setStatistics(
                          new Statistics().setMin_value(one).setMax_value(one).setNull_count(0)));
        });
    for (String value : List.of("f", "s.inner.f", "l[0]", "m[1]")) {
      assertBothGive("SELECT id FROM t WHERE " + value + " > 5", "{1}");
      assertThat(texts(embedded.sql("SELECT id FROM t WHERE isnan(" + value + ")")))
          .containsExactly("{1}");
    }
  }
}
