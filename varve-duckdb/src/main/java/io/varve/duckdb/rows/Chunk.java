package io.varve.duckdb.rows;

import io.varve.Column;
import java.util.List;
import java.util.stream.Stream;
import org.duckdb.DuckDBDataChunkWriter;
import org.jspecify.annotations.Nullable;

/** As many rows as DuckDB takes at a time. */
public final class Chunk {
  private static final int MOST_ROWS = 2048;

  /** So that chunks of long rows fit in memory. */
  private static final int MOST_TEXT_BYTES = 1 << 19;

  private final VectorImage[] columns;
  private int rows;
  private long textBytes;

  Chunk(List<Column> columns) {
    this.columns =
        columns.stream().map(column -> new VectorImage(column.type())).toArray(VectorImage[]::new);
  }

  void add(@Nullable Object[] values) {
    for (int i = 0; i < columns.length; i++) {
      textBytes += columns[i].set(rows, values[i]);
    }
    rows++;
  }

  boolean isFull() {
    return rows == MOST_ROWS || textBytes > MOST_TEXT_BYTES;
  }

  int rows() {
    return rows;
  }

  long bytes() {
    return Stream.of(columns).mapToLong(VectorImage::bytes).sum();
  }

  /** The rows can be read there until {@code kept} is closed. */
  void copyTo(DuckDBDataChunkWriter target, LoadedText kept) {
    for (int i = 0; i < columns.length; i++) {
      columns[i].copyTo(target.vector(i), rows, kept);
    }
  }
}
