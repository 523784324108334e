package io.varve.spark;

import io.varve.VarveException;
import io.varve.storage.Storage;
import io.varve.storage.StorageProvider;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.apache.spark.sql.SparkSession;

/** Offers every URI to Hadoop, with the settings that Spark would give it. */
public final class HadoopProvider implements StorageProvider {
  @Override
  public Optional<Path> path(String location) {
    try {
      URI uri = new org.apache.hadoop.fs.Path(location).toUri();
      return Optional.of(
          new HadoopFileSystem(uri, HadoopProvider::settings).getPath(uri.getPath()));
    } catch (IllegalArgumentException e) {
      throw VarveException.usage(
          location + " is not a URI: " + e.getMessage(), "give one such as hdfs://host:8020/lake");
    }
  }

  @Override
  public Optional<Storage> storage(Path path) {
    return path instanceof HadoopPath ours
        ? Optional.of(new HadoopStorage(ours.system()))
        : Optional.empty();
  }

  /** The same path, reached with the settings of one session. */
  static Path on(SparkSession spark, Path path) {
    return path instanceof HadoopPath ours
        ? new HadoopFileSystem(ours.toUri(), () -> settings(spark)).getPath(ours.toUri().getPath())
        : path;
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
