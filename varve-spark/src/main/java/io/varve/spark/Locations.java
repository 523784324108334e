package io.varve.spark;

import java.net.URI;
import java.nio.file.Path;

/** Paths as Spark and Hadoop name them. */
final class Locations {
  private Locations() {}

  /** Hadoop's spelling, in which nothing is escaped. */
  static String of(Path path) {
    return hadoop(path).toString();
  }

  static org.apache.hadoop.fs.Path hadoop(Path path) {
    return new org.apache.hadoop.fs.Path(path.toUri());
  }

  /** What a file's URI has in common with Spark's {@code _metadata.file_path} for it. */
  static String key(URI file) {
    return file.getPath();
  }
}
