package io.varve.cli;

import io.varve.Lake;
import java.io.IOException;

/** One command. Picocli fills its fields. */
interface Verb {
  /** Returns the exit code. */
  int run(Lake lake, Output output) throws IOException;
}
