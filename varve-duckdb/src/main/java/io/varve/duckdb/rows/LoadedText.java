package io.varve.duckdb.rows;

import java.util.ArrayList;
import java.util.List;
import org.duckdb.DuckDBWritableVector;

/**
 * The text of one chunk of rows, kept outside DuckDB's memory limit.
 *
 * <p>Text that is set in a chunk's own vector counts against the limit, and if there is no room,
 * the driver lets the native exception end the process. A vector that belongs to no database has no
 * limit. So a column's text is joined in such a vector, and the chunk gets entries that point into
 * it. DuckDB copies the text when it stores the chunk, and there a lack of room is an ordinary
 * error.
 */
final class LoadedText implements AutoCloseable {

  private final List<DuckDBWritableVector> vectors = new ArrayList<>();

  /** The address of a copy, which lasts until this is closed. */
  synchronized long keep(byte[] text) {
    DuckDBWritableVector own = DriverVectors.unowned();
    vectors.add(own);
    own.setStringUtf8Batch(0, new byte[][] {text});
    return DriverVectors.values(own).getLong(VectorImage.ADDRESS_AT);
  }

  /** Frees the text that was kept. More may be kept afterwards. */
  @Override
  public synchronized void close() {
    while (!vectors.isEmpty()) {
      DriverVectors.destroy(vectors.remove(vectors.size() - 1));
    }
  }
}
