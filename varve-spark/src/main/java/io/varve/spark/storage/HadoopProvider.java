package io.varve.spark.storage;

import io.varve.Location;
import io.varve.storage.Storage;
import io.varve.storage.StorageProvider;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.apache.spark.sql.SparkSession;

/** Offers every URI to Hadoop, with the settings that Spark would give it. */
public final class HadoopProvider implements StorageProvider {
  @Override
  public Optional<Storage> storage(Location location) {
    return location.isLocal()
        ? Optional.empty()
        : Optional.of(new HadoopStorage(HadoopProvider::settings));
  }

  /** The storage of a location, with the settings of one session. */
  public static Storage on(SparkSession spark, Location location) {
    return location.isLocal() ? Storage.of(location) : new HadoopStorage(() -> settings(spark));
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
