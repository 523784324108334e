package io.varve.cli;

import io.varve.Lake;
import io.varve.Settings;
import java.io.IOException;

/** One command. Picocli fills its fields. */
interface Verb {
  /** Whether {@code --output} names a file for its rows. */
  default boolean givesRows() {
    return true;
  }

  /** The settings with which to open the lake. */
  default Settings settings(Settings given) {
    return given;
  }

  /** Returns the exit code. */
  int run(Lake lake, Output output) throws IOException;
}
