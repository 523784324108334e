package io.varve.spark.storage;

import io.varve.Location;
import io.varve.VarveException;
import java.net.URI;
import java.util.Locale;
import org.apache.hadoop.fs.Path;

/** Locations as Spark and Hadoop name them. */
public final class Locations {
  private Locations() {}

  /** Hadoop's spelling, in which nothing is escaped. */
  public static String of(Location location) {
    return hadoop(location).toString();
  }

  public static Path hadoop(Location location) {
    try {
      return location.isLocal()
          ? new Path("file", null, location.toString())
          : new Path(location.toString());
    } catch (IllegalArgumentException e) {
      throw VarveException.usage(
          location + " is not a URI: " + e.getMessage(), "give one such as hdfs://host:8020/lake");
    }
  }

  /** What a file's location has in common with Spark's {@code _metadata.file_path} for it. */
  public static String key(Location file) {
    return key(hadoop(file).toUri());
  }

  public static String key(URI file) {
    return file.getPath();
  }

  static String scheme(Location location) {
    return hadoop(location).toUri().getScheme().toLowerCase(Locale.ROOT);
  }
}
