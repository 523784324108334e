package io.varve.safety;

import io.varve.Location;
import io.varve.storage.LocalDisk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;

/** Copies and lists folders. */
final class Folders {
  private Folders() {}

  /** Makes one folder what another is. */
  static void mirror(Path from, Path to) {
    try {
      new LocalDisk().deleteTree(Location.of(to));
      for (Path path : contents(from)) {
        Files.copy(from.resolve(path), to.resolve(path), StandardCopyOption.COPY_ATTRIBUTES);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The relative paths of a folder and all below it, in order. */
  static List<Path> contents(Path folder) {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.map(folder::relativize).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The same with the random parts of names left out, so that two runs can be compared. */
  static List<String> shape(Path folder) {
    return contents(folder).stream()
        .map(path -> path + (Files.isDirectory(folder.resolve(path)) ? "/" : ""))
        .map(name -> name.replaceAll("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}", "*"))
        .sorted()
        .toList();
  }
}
