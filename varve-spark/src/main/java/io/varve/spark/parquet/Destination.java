package io.varve.spark.parquet;

import io.varve.Location;
import io.varve.engine.parquet.FileTarget;
import io.varve.spark.storage.Locations;
import io.varve.storage.FileInfo;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * The folders that tasks write to. Each attempt makes up its own file names, and the driver hears
 * only those of the attempt that Spark accepts, so no other's can be committed.
 *
 * @param folders by group
 * @param settings Hadoop's. They travel as a map, since its own form compresses each entry apart
 */
record Destination(Map<Long, String> folders, FileTarget.Names names, Map<String, String> settings)
    implements Serializable {
  static Destination of(FileTarget target, Configuration hadoop) {
    Map<Long, String> folders = new HashMap<>();
    target.folders().forEach((group, folder) -> folders.put(group, Locations.of(folder)));
    Map<String, String> settings = new HashMap<>();
    hadoop.forEach(setting -> settings.put(setting.getKey(), setting.getValue()));
    return new Destination(folders, target.names(), settings);
  }

  Configuration hadoop() {
    Configuration hadoop = new Configuration(false);
    settings.forEach(hadoop::set);
    return hadoop;
  }

  Path newFile(long group) {
    return new Path(folders.get(group), names.next());
  }

  /**
   * Runs a job that writes to a target, and deletes the files of the attempts that failed. If the
   * job fails, it reports all its files to the target, whose owner discards them. What a task
   * writes later still is left for VACUUM.
   *
   * @param fileOf gives the file that one of the job's results names
   */
  static <T> List<T> write(FileTarget target, Supplier<List<T>> job, Function<T, Location> fileOf) {
    Set<Location> accepted = new LinkedHashSet<>();
    boolean succeeded = false;
    try {
      List<T> results = job.get();
      results.forEach(result -> accepted.add(fileOf.apply(result)));
      accepted.forEach(target.created());
      succeeded = true;
      return results;
    } finally {
      clearOthers(target, accepted, succeeded);
    }
  }

  private static void clearOthers(FileTarget target, Set<Location> accepted, boolean delete) {
    try {
      for (Location folder : Set.copyOf(target.folders().values())) {
        for (FileInfo file : target.storage().list(folder)) {
          // Hadoop's local file system puts a checksum beside each file, which no log names.
          boolean checksum = file.name().startsWith(".");
          if (target.names().includes(file.name().substring(checksum ? 1 : 0))
              && !accepted.contains(file.location())) {
            if (delete) {
              target.storage().delete(file.location());
            } else {
              target.created().accept(file.location());
            }
          }
        }
      }
    } catch (IOException ignored) {
      // No version names these files, so VACUUM deletes them.
    }
  }
}
