package io.varve.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Export;
import io.varve.Lake;
import io.varve.Location;
import io.varve.Refresh;
import io.varve.Row;
import io.varve.Settings;
import io.varve.Track;
import io.varve.bucket.Servers;
import io.varve.spark.SparkLake;
import io.varve.spark.storage.StorageFileSystem;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The two engines take turns on a lake in MinIO, and delta-spark reads it. */
class BucketTest {
  @Test
  void eachEngineContinuesTheOther() {
    Location top = Servers.s3(Servers.minio());
    Location place = top.resolve("the lake");
    try (Lake embedded = Lake.open(place, Settings.defaults().withEngine("duckdb"));
        Lake spark = SparkLake.open(Spark.session(), place.toString())) {
      Export.text("id,v\n1,a\n2,a\n", top.resolve("in/2026-01.csv"));
      embedded.track(Track.of("h").from(top.resolve("in")).key("id"));
      embedded.sql(
          "CREATE MATERIALIZED VIEW v REFRESH POLICY INCREMENTAL STRICT AS SELECT v, max(id) AS id FROM h WHERE isactive GROUP BY v");
      Export.text("id,v\n1,a\n2,b c\n", top.resolve("in/2026-02.csv"));
      assertThat(spark.refresh()).extracting(Refresh::engine).containsExactly("spark", "spark");
      Export.text("id,v\n1,a\n2,b c\n3,a\n", top.resolve("in/2026-03.csv"));
      embedded.refresh();
      assertThat(spark.verify()).hasSize(2).allMatch(each -> each.problems().isEmpty());
      assertThat(spark.sql("TABLE v"))
          .extracting(Row::toString)
          .containsExactlyInAnyOrder("{a, 3}", "{b c, 2}");
      Map<String, String> connector =
          Map.of(
              "fs.s3.impl", StorageFileSystem.class.getName(), "fs.s3.impl.disable.cache", "true");
      connector.forEach(Spark.session().conf()::set);
      try {
        for (String name : List.of("h", "v")) {
          assertThat(Spark.sql("SELECT * FROM delta.`" + place.resolve(name) + "`"))
              .containsExactlyInAnyOrderElementsOf(embedded.sql("TABLE " + name));
        }
      } finally {
        connector.keySet().forEach(Spark.session().conf()::unset);
      }
    }
  }
}
