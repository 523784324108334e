package io.varve.spark.storage;

import io.varve.Location;
import io.varve.storage.Storage;
import io.varve.storage.StorageProvider;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.SparkConf;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.apache.spark.sql.SparkSession;

/**
 * Offers every URI to Hadoop, with the settings that Spark would give it. Only a bucket for which
 * Spark has no connector is left to Varve's own client.
 */
public final class HadoopProvider implements StorageProvider {
  private static final Set<String> BUCKETS =
      Set.of("s3", "s3a", "gs", "az", "abfs", "abfss", "wasb", "wasbs");

  @Override
  public Optional<Storage> storage(Location location) {
    return location.isLocal()
        ? Optional.empty()
        : Optional.of(of(location, HadoopProvider::settings));
  }

  @Override
  public boolean comesFirst() {
    return true;
  }

  private static Storage of(Location location, Supplier<Configuration> settings) {
    String scheme = Locations.scheme(location);
    return (BUCKETS.contains(scheme) && !hasConnector(scheme, settings.get())
            ? StorageProvider.ordinary(location)
            : Optional.<Storage>empty())
        .orElseGet(() -> new HadoopStorage(location, settings));
  }

  private static boolean hasConnector(String scheme, Configuration settings) {
    try {
      return !FileSystem.getFileSystemClass(scheme, settings).equals(StorageFileSystem.class);
    } catch (IOException | RuntimeException | LinkageError absent) {
      return false;
    }
  }

  /** Gives a session of Varve's own a file system for each kind of bucket that has no connector. */
  public static void reachBuckets(SparkSession spark) {
    Configuration settings = settings(spark);
    for (String scheme : BUCKETS) {
      if (!hasConnector(scheme, settings)) {
        spark.conf().set("fs." + scheme + ".impl", StorageFileSystem.class.getName());
        spark.conf().set("fs." + scheme + ".impl.disable.cache", "true");
      }
    }
  }

  /** The storage of a location, with the settings of one session. */
  public static Storage on(SparkSession spark, Location location) {
    return location.isLocal() ? Storage.of(location) : of(location, () -> settings(spark));
  }

  /** Those of the JVM's session. Without one, they come from the properties that would start it. */
  private static Configuration settings() {
    if (SparkSession.getActiveSession().isDefined()
        || SparkSession.getDefaultSession().isDefined()) {
      return settings(SparkSession.active());
    }
    SparkConf properties = new SparkConf();
    Configuration settings = SparkHadoopUtil.get().newConfiguration(properties);
    for (var property : properties.getAll()) {
      settings.set(property._1(), property._2());
    }
    return settings;
  }

  private static Configuration settings(SparkSession spark) {
    return spark.sessionState().newHadoopConf();
  }
}
