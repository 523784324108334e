package io.varve.files;

import io.varve.Location;
import java.util.function.Function;
import java.util.stream.Stream;

/** The table in a file that Java reads record by record. Its header has been found. */
interface Records {
  Location path();

  Naming naming();

  /** An empty list of bad rows, which names places as the file's format does. */
  BadRows noBadRows();

  /**
   * Opens the file, and streams the records below the header to some work.
   *
   * @throws io.varve.VarveException if the file cannot be read as far as the work asks
   */
  <T> T read(Function<Stream<Line>, T> work);
}
