package io.varve.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Lake;
import io.varve.Refresh;
import io.varve.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.ExecutorLostFailure;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On executors that are processes of their own, with the serializer that many clusters use. */
@Tag("long")
class ClusterTest {
  @TempDir Path folder;

  @Test
  void aRefreshSurvivesAnExecutorThatDiesWithAnUnreportedFile() throws Exception {
    Path place = folder.resolve("lake");
    Path order = Files.writeString(folder.resolve("order"), place.resolve("v").toString());
    try (Lake embedded = Lake.open(place);
        SparkSession spark = cluster(order);
        Lake lake = SparkLake.open(spark, place.toUri().toString())) {
      AtomicInteger lostTasks = countLostTasks(spark);
      embedded.sql(
          """
          CREATE TABLE t TBLPROPERTIES (delta.enableDeletionVectors = true)
            AS SELECT id, 1 AS n FROM range(40000);
          CREATE MATERIALIZED VIEW v TBLPROPERTIES (delta.enableDeletionVectors = true)
            REFRESH POLICY INCREMENTAL STRICT AS SELECT id, n * 10 AS tens FROM t;
          UPDATE t SET n = 2 WHERE id % 4 = 0""");

      Refresh refresh = lake.refresh().get(0);

      assertThat(order).doesNotExist();
      spark.sparkContext().listenerBus().waitUntilEmpty();
      assertThat(lostTasks).hasPositiveValue();
      assertThat(List.of(refresh.strategy(), refresh.rowsAdded(), refresh.rowsRemoved()))
          .containsExactly(Refresh.Strategy.INCREMENTAL, 10_000L, 10_000L);
      assertThat(embedded.sql("SELECT tens, id % 4 = 0, count(*), sum(id) FROM v GROUP BY 1, 2"))
          .map(Row::toString)
          .containsExactlyInAnyOrder(
              "{10, false, 30000, 600000000}", "{20, true, 10000, 199980000}");
      String log =
          Files.readString(place.resolve("v/_delta_log/00000000000000000000.json"))
              + Files.readString(place.resolve("v/_delta_log/00000000000000000001.json"));
      assertThat(place.resolve("v"))
          .as("the file of the lost task is gone")
          .isDirectoryNotContaining(
              file ->
                  Files.isRegularFile(file)
                      && !file.toString().endsWith(".bin")
                      && !log.contains(file.getFileName().toString()));
    }
  }

  private static AtomicInteger countLostTasks(SparkSession spark) {
    AtomicInteger lost = new AtomicInteger();
    spark
        .sparkContext()
        .addSparkListener(
            new SparkListener() {
              @Override
              public void onTaskEnd(SparkListenerTaskEnd end) {
                lost.addAndGet(end.reason() instanceof ExecutorLostFailure ? 1 : 0);
              }
            });
    return lost;
  }

  /** The worker replaces an executor that dies. Its cached rows and shuffle files die with it. */
  private static SparkSession cluster(Path order) throws IOException {
    Files.createDirectories(Path.of(System.getenv("SPARK_HOME"), "jars"));
    return SparkSession.builder()
        .master("local-cluster[1,2,1024]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
        .config("spark.executor.extraClassPath", System.getProperty("java.class.path"))
        .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
        .config("spark.buffer.pageSize", "2m")
        .config("spark.locality.wait", 0)
        .config("spark.shuffle.io.maxRetries", 0)
        .config("spark.plugins", Saboteur.class.getName())
        .config(Saboteur.ORDER, order.toString())
        .getOrCreate();
  }
}
