package io.varve.spark;

import io.varve.Lake;
import io.varve.Location;
import io.varve.Settings;
import io.varve.spark.storage.HadoopProvider;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;

/**
 * Opens lakes whose work runs on a session of yours.
 *
 * <pre>{@code
 * try (Lake lake = SparkLake.open(spark, "/data/lake")) {
 *   lake.sql("REFRESH MATERIALIZED VIEW branch_totals");
 * }
 * }</pre>
 *
 * <p>The session keeps its settings, views and functions, and outlives the lake.
 */
public final class SparkLake {
  private SparkLake() {}

  /** Takes a folder's path or URI, which the driver and every executor must reach. */
  public static Lake open(SparkSession spark, String folder) {
    return open(spark, folder, Settings.defaults());
  }

  /** The same, with a listener. The settings' engine, master and memory limit play no part. */
  public static Lake open(SparkSession spark, String folder, Settings settings) {
    Location lake = Location.of(folder);
    return Lake.open(
        lake, settings, new SparkProvider(Optional.of(spark)), HadoopProvider.on(spark, lake));
  }
}
