package io.varve.spark;

import io.varve.VarveException;
import java.net.URI;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Paths as Spark and Hadoop name them, and back. */
final class Locations {
  private static final Pattern SCHEME = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]+:/.*");

  private Locations() {}

  /** A user's path or URI. */
  static Path parse(String location) {
    if (!SCHEME.matcher(location).matches()) {
      return Path.of(location);
    }
    try {
      return Path.of(new org.apache.hadoop.fs.Path(location).toUri());
    } catch (FileSystemNotFoundException | IllegalArgumentException e) {
      throw VarveException.usage(
          "cannot keep a lake at " + location + ": " + e.getMessage(),
          "give a folder that the driver and every executor have mounted");
    }
  }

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
