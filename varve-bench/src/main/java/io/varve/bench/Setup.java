package io.varve.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.function.Consumer;

/**
 * What every part of the benchmark is given.
 *
 * @param folder its own, empty at the start
 * @param data where generated input is kept, and found again by later parts and runs
 * @param size 1 for the stated sizes, or a fraction of them
 * @param rounds how often a short piece of work is timed
 */
record Setup(Path folder, Path data, double size, int rounds, Consumer<Score> scores) {
  /** The same at a fraction of its size, in a new folder. */
  Setup part(double fraction) throws IOException {
    return new Setup(
        Files.createTempDirectory(folder, "part"), data, size * fraction, rounds, scores);
  }

  long scaled(long count) {
    return Math.max(1, Math.round(count * size));
  }

  /** A folder of input, which is filled unless an earlier run has done so. */
  Path input(String name, Filler filler) throws IOException, SQLException {
    Path done = data.resolve(name);
    if (!Files.exists(done)) {
      System.err.println("making " + name);
      Path draft = data.resolve(name + ".draft");
      Folders.delete(draft);
      filler.fill(Files.createDirectories(draft));
      Folders.force(draft);
      Files.move(draft, done);
    }
    return done;
  }

  interface Filler {
    void fill(Path folder) throws IOException, SQLException;
  }

  void report(Score score) {
    scores.accept(score);
  }
}
