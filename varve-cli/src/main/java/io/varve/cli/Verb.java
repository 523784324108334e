package io.varve.cli;

import io.varve.Lake;
import java.io.IOException;

/** One command. Picocli fills its fields. */
interface Verb {
  /** Whether {@code --output} names a file for its rows. */
  default boolean givesRows() {
    return true;
  }

  /** Returns the exit code. */
  int run(Lake lake, Output output) throws IOException;
}
