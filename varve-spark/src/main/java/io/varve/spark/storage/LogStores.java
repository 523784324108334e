package io.varve.spark.storage;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.delta.storage.AzureLogStore;
import io.delta.storage.GCSLogStore;
import io.delta.storage.HDFSLogStore;
import io.delta.storage.LocalLogStore;
import io.delta.storage.LogStore;
import io.delta.storage.S3SingleDriverLogStore;
import io.varve.Location;
import io.varve.VarveException;
import io.varve.storage.Storage;
import io.varve.storage.StorageProvider;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * Chooses the LogStore that writes a lake's log entries. Delta falls back on one that may lose
 * commits; Varve refuses instead.
 */
final class LogStores {
  private static final Map<String, Class<? extends LogStore>> ATOMIC =
      Map.of(
          "hdfs", HDFSLogStore.class,
          "viewfs", HDFSLogStore.class,
          "abfs", AzureLogStore.class,
          "abfss", AzureLogStore.class,
          "gs", GCSLogStore.class);

  /** These keep out only the other threads of one JVM. */
  private static final Set<String> NOT_ATOMIC =
      Set.of(S3SingleDriverLogStore.class.getSimpleName(), LocalLogStore.class.getSimpleName());

  /** A LogStore's one method that Varve needs. */
  interface Writer {
    void write(Path file, Iterator<String> lines, boolean overwrite) throws IOException;
  }

  private LogStores() {}

  /**
   * Varve's own client, if that is to put the entries. No LogStore is safe on S3 without a lock
   * service.
   */
  static Optional<Storage> conditionalPut(Location lake, Configuration settings) {
    String scheme = Locations.scheme(lake);
    return scheme.matches("s3a?")
            && settings.get("spark.delta.logStore." + scheme + ".impl") == null
        ? StorageProvider.ordinary(lake)
        : Optional.empty();
  }

  /** It does not connect to the storage. */
  static Writer of(Location lake, Configuration settings) {
    String scheme = Locations.scheme(lake);
    String key = "spark.delta.logStore." + scheme + ".impl";
    String named = settings.get(key);
    if (named == null
        ? !ATOMIC.containsKey(scheme)
        : NOT_ATOMIC.contains(named.substring(named.lastIndexOf('.') + 1))) {
      throw VarveException.usage(
          "%s has no atomic put-if-absent%s, so two writers could overwrite each other's commits"
              .formatted(lake, named == null ? " that Varve knows of" : " with " + named),
          "keep the lake on HDFS or in a bucket, or set " + key + " to a LogStore that has one");
    }
    try {
      Class<?> type = named == null ? ATOMIC.get(scheme) : settings.getClassByName(named);
      return writer(requireNonNull(type), settings);
    } catch (ReflectiveOperationException e) {
      throw VarveException.usage(
          "cannot start the LogStore for " + lake + ": " + requireNonNullElse(e.getCause(), e),
          "set " + key + " to a subclass of Delta's LogStore that is on the classpath");
    }
  }

  /** By reflection, since in the shaded jar a cluster's LogStore is no subclass of ours. */
  private static Writer writer(Class<?> type, Configuration settings)
      throws ReflectiveOperationException {
    Object store = type.getConstructor(Configuration.class).newInstance(settings);
    Method write =
        type.getMethod("write", Path.class, Iterator.class, Boolean.class, Configuration.class);
    return (file, lines, overwrite) -> {
      try {
        write.invoke(store, file, lines, overwrite, settings);
      } catch (ReflectiveOperationException e) {
        if (e.getCause() instanceof VarveException guarded) {
          throw guarded;
        }
        throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
      }
    };
  }
}
