package io.varve.storage;

import io.varve.VarveException;
import java.nio.file.FileSystems;
import java.nio.file.Path;

/** Tells the paths that the embedded engine can reach from those that only Hadoop does. */
public final class LocalPaths {
  private LocalPaths() {}

  public static boolean isLocal(Path path) {
    return path.getFileSystem().equals(FileSystems.getDefault());
  }

  /** Refuses any other. */
  public static Path require(Path path) {
    if (!isLocal(path)) {
      throw refusal(path.toString());
    }
    return path;
  }

  public static VarveException refusal(String location) {
    return VarveException.usage(
        location + " is not on a local or mounted disk, which the embedded engine needs",
        "use --engine spark, or mount it");
  }
}
