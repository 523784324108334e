package io.varve.files.options;

import io.varve.Location;
import io.varve.storage.FileInfo;
import java.util.List;
import java.util.Optional;

/**
 * A file, and the path that the user gave to find it: the file itself, or a folder above it.
 *
 * @param info what the listing said of it; empty if only its path is known
 */
public record ListedFile(Location path, Location root, Optional<FileInfo> info) {
  public ListedFile(Location path, Location root) {
    this(path, root, Optional.empty());
  }

  /** A file that was seen before, of which only the path is known. */
  public static ListedFile alone(String path) {
    return new ListedFile(Location.of(path), Location.of(path));
  }

  /** Its folders from the top down, and then its own name. */
  public List<String> names() {
    return path.names();
  }

  /**
   * Where the given folder is among the names. For a file that was given alone, that is its own.
   */
  public int top() {
    return Math.max(0, root.names().size() - (root.equals(path) ? 2 : 1));
  }
}
