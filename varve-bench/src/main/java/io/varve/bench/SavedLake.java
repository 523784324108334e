package io.varve.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A lake as it was at one moment, to which it can go back any number of times. */
record SavedLake(Path lake, Path copy) {
  static SavedLake of(Path lake) throws IOException {
    Path copy = Files.createTempDirectory(lake.getParent(), "saved").resolve("lake");
    Folders.link(lake, copy);
    return new SavedLake(lake, copy);
  }

  /** With its list of batches, so that the next run has that to write too. */
  void restore() throws IOException {
    Folders.delete(lake);
    Folders.link(copy, lake);
  }
}
