package io.varve.files;

import io.varve.Location;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A file, and the path that the user gave to find it: the file itself, or a folder above it. Both
 * are absolute.
 */
public record ListedFile(Path path, Path root) {
  /** A file that was seen before, of which only the path is known. */
  public static ListedFile alone(String path) {
    return new ListedFile(Location.parse(path), Location.parse(path));
  }

  /** Its folders from the top down, and then its own name. */
  List<String> names() {
    List<String> names = new ArrayList<>();
    path.forEach(name -> names.add(name.toString()));
    return names;
  }

  /**
   * Where the given folder is among the names. For a file that was given alone, that is its own.
   */
  int top() {
    return Math.max(0, root.getNameCount() - (root.equals(path) ? 2 : 1));
  }
}
