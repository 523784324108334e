package io.varve.spark;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;

/**
 * Kills an executor at the worst moment: a task has written a Parquet file, and the driver has not
 * yet heard of it. The order is a file with the table's path in it, and is carried out once.
 */
public final class Saboteur implements SparkPlugin {
  static final String ORDER = "spark.varve.test.order";

  @Override
  public DriverPlugin driverPlugin() {
    return null;
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return new ExecutorPlugin() {
      private File order;

      @Override
      public void init(PluginContext context, Map<String, String> extra) {
        order = new File(context.conf().get(ORDER));
      }

      @Override
      public void onTaskSucceeded() {
        if (isDue(order) && order.delete()) {
          Runtime.getRuntime().halt(137);
        }
      }
    };
  }

  private static boolean isDue(File order) {
    try (Stream<Path> files = Files.list(Path.of(Files.readString(order.toPath())))) {
      // The order names a view that had one data file before the refresh.
      return files.filter(file -> file.toString().endsWith(".parquet")).count() > 1;
    } catch (IOException | UncheckedIOException carriedOut) {
      return false;
    }
  }
}
