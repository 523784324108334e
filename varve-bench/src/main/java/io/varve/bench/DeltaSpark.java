package io.varve.bench;

import io.varve.Lake;
import io.varve.spark.SparkLake;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

/** Local Spark with delta-spark, tuned to the machine's cores: the peer, and Varve's engine. */
final class DeltaSpark implements AutoCloseable {
  private final SparkSession session;

  DeltaSpark(Path scratch) {
    int cores = Runtime.getRuntime().availableProcessors();
    session =
        SparkSession.builder()
            .master("local[*]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
            .config(
                "spark.sql.catalog.spark_catalog",
                "org.apache.spark.sql.delta.catalog.DeltaCatalog")
            .config("spark.sql.warehouse.dir", scratch.resolve("warehouse").toString())
            .config("spark.sql.session.timeZone", "UTC")
            .config("spark.sql.shuffle.partitions", 4L * cores)
            // Varve sets these two for itself, so the peer gets them too.
            .config("spark.sql.codegen.hugeMethodLimit", 8000)
            .config("spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold", "64m")
            .config("spark.databricks.delta.snapshotPartitions", 1)
            // MERGE reads its source twice.
            .config("spark.databricks.delta.merge.materializeSource", "all")
            .getOrCreate();
  }

  static String table(Path folder) {
    return "delta.`" + folder + "`";
  }

  Lake open(Path lake) {
    return SparkLake.open(session, lake.toString());
  }

  void run(String statement) {
    session.sql(statement);
  }

  /** Fails unless two Delta tables hold the same bag of rows, as Spark reads them. */
  void requireSame(Path ours, Path peers) {
    var a = session.table(table(ours));
    var b = session.table(table(peers)).selectExpr(a.columns());
    if (a.count() != b.count() || !a.exceptAll(b).isEmpty()) {
      throw new IllegalStateException(ours + " differs from " + peers);
    }
  }

  @Override
  public void close() {
    session.stop();
  }
}
