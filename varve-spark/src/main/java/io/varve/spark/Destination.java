package io.varve.spark;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;

/**
 * A folder that tasks write to. Each attempt makes up its own file names, and the driver hears only
 * those of the attempt that Spark accepts, so no other's can be committed.
 *
 * @param settings Hadoop's. They travel as a map, since its own form compresses each entry apart
 */
record Destination(String folder, Map<String, String> settings) implements Serializable {
  static Destination of(Path folder, Configuration hadoop) {
    Map<String, String> settings = new HashMap<>();
    hadoop.forEach(setting -> settings.put(setting.getKey(), setting.getValue()));
    return new Destination(Locations.of(folder), settings);
  }

  Configuration hadoop() {
    Configuration hadoop = new Configuration(false);
    settings.forEach(hadoop::set);
    return hadoop;
  }

  org.apache.hadoop.fs.Path newFile(String extension) {
    return new org.apache.hadoop.fs.Path(folder, "part-" + UUID.randomUUID() + extension);
  }
}
