package io.varve.duckdb.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * The text of one chunk of rows, kept outside DuckDB's memory limit.
 *
 * <p>Text that is set in a chunk's own vector counts against the limit, and if there is no room,
 * the driver lets the native exception end the process. A vector that belongs to no database has no
 * limit. So a column's text is joined in such a vector, and the chunk gets entries that point into
 * it. DuckDB copies the text when it stores the chunk, and there a lack of room is an ordinary
 * error.
 *
 * <p>An entry is the C API's {@code duckdb_string_t}: the length, and then either the whole text,
 * or its first four bytes and its address.
 */
final class LoadedText implements AutoCloseable {
  private static final int ENTRY_BYTES = 16;
  private static final int INLINE_BYTES = 12;
  private static final int TEXT_AT = 4;
  private static final int ADDRESS_AT = 8;

  private final List<DuckDBWritableVector> vectors = new ArrayList<>();

  /** Fills a vector's first rows. They can be read until this is closed. */
  synchronized void set(DuckDBWritableVector target, @Nullable String[] texts) {
    ByteBuffer entries = DriverVectors.values(target);
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    for (int row = 0; row < texts.length; row++) {
      String text = texts[row];
      if (text == null) {
        target.setNull(row);
        continue;
      }
      byte[] bytes = text.getBytes(UTF_8);
      int entry = row * ENTRY_BYTES;
      entries
          .putInt(entry, bytes.length)
          .put(entry + TEXT_AT, bytes, 0, Math.min(bytes.length, INLINE_BYTES));
      if (bytes.length > INLINE_BYTES) {
        joined.writeBytes(bytes);
      }
    }
    if (joined.size() > 0) {
      long address = keep(joined.toByteArray());
      for (int entry = 0; entry < texts.length * ENTRY_BYTES; entry += ENTRY_BYTES) {
        int length = entries.getInt(entry);
        if (length > INLINE_BYTES) {
          entries.putLong(entry + ADDRESS_AT, address);
          address += length;
        }
      }
    }
  }

  /** The address of a copy. */
  private long keep(byte[] text) {
    DuckDBWritableVector own = DriverVectors.unowned();
    vectors.add(own);
    own.setStringUtf8Batch(0, new byte[][] {text});
    return DriverVectors.values(own).getLong(ADDRESS_AT);
  }

  /** Frees the text that was set. More may be set afterwards. */
  @Override
  public synchronized void close() {
    while (!vectors.isEmpty()) {
      DriverVectors.destroy(vectors.remove(vectors.size() - 1));
    }
  }
}
