package io.varve.files.records;

import io.varve.files.problems.BadRows;
import java.util.function.Function;
import java.util.stream.Stream;

/** A table that Java reads record by record. Its header has been found. */
public interface Records {

  HeaderNames naming();

  /** An empty list of bad rows, which names places as the file's format does. */
  BadRows noBadRows();

  /**
   * Opens the file, and streams the records below the header to some work.
   *
   * @throws io.varve.VarveException if the file cannot be read as far as the work asks
   */
  <T> T read(Function<Stream<Line>, T> work);
}
