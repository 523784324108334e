package io.varve.duckdb.rows;

import static java.lang.invoke.MethodType.methodType;

import io.varve.VarveException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.duckdb.DuckDBBindings;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * The text of one chunk of rows, kept outside DuckDB's memory limit.
 *
 * <p>Text that is set in a chunk's own vector counts against the limit, and if there is no room,
 * the driver lets the native exception end the process. A vector that belongs to no database has no
 * limit. So the text is set in such a vector, and the chunk gets the 16-byte entries that point to
 * it. DuckDB copies the text when it stores the chunk, and there a lack of room is an ordinary
 * error. The driver offers such vectors only to its own package.
 */
final class LoadedText implements AutoCloseable {
  private static final int ENTRY_BYTES = 16;

  private static final MethodHandle TYPE;
  private static final MethodHandle VECTOR;
  private static final MethodHandle VALIDITY;
  private static final MethodHandle CREATE;
  private static final MethodHandle DESTROY;
  private static final MethodHandle WRITER;
  private static final MethodHandle ENTRIES;

  static {
    try {
      MethodHandles.Lookup driver =
          MethodHandles.privateLookupIn(DuckDBWritableVector.class, MethodHandles.lookup());
      TYPE =
          driver.findVirtual(
              DuckDBLogicalType.class, "logicalTypeRef", methodType(ByteBuffer.class));
      CREATE =
          driver.findStatic(
              DuckDBBindings.class,
              "duckdb_create_vector",
              methodType(ByteBuffer.class, ByteBuffer.class));
      DESTROY =
          driver.findStatic(
              DuckDBBindings.class,
              "duckdb_destroy_vector",
              methodType(void.class, ByteBuffer.class));
      WRITER =
          driver.findConstructor(
              DuckDBWritableVector.class, methodType(void.class, ByteBuffer.class, long.class));
      VECTOR = driver.findGetter(DuckDBWritableVector.class, "vectorRef", ByteBuffer.class);
      VALIDITY = driver.findGetter(DuckDBWritableVector.class, "validity", ByteBuffer.class);
      ENTRIES =
          driver.findStatic(
              DuckDBBindings.class,
              "duckdb_vector_get_data",
              methodType(ByteBuffer.class, ByteBuffer.class, long.class));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(
          "this is not the version of DuckDB's driver that Varve was built with", e);
    }
  }

  private final List<ByteBuffer> vectors = new ArrayList<>();

  /** Fills a vector's first rows. They can be read until this is closed. */
  synchronized void set(DuckDBWritableVector target, @Nullable String[] texts) {
    try (DuckDBLogicalType type = DuckDBLogicalType.of(DuckDBColumnType.VARCHAR)) {
      ByteBuffer vector = (ByteBuffer) CREATE.invoke((ByteBuffer) TYPE.invoke(type));
      vectors.add(vector);
      DuckDBWritableVector own = (DuckDBWritableVector) WRITER.invoke(vector, (long) texts.length);
      // The entry of a NULL is never written, and must not point anywhere.
      entries(vector, texts.length).put(new byte[texts.length * ENTRY_BYTES]);
      own.setStrings(0, texts);
      entries((ByteBuffer) VECTOR.invoke(target), texts.length).put(entries(vector, texts.length));
      ByteBuffer notNull = (ByteBuffer) VALIDITY.invoke(own);
      ((ByteBuffer) VALIDITY.invoke(target)).put(0, notNull, 0, notNull.capacity());
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw VarveException.bug("cannot hand text to DuckDB: " + e, e);
    }
  }

  private static ByteBuffer entries(ByteBuffer vector, int rows) throws Throwable {
    return (ByteBuffer) ENTRIES.invoke(vector, (long) rows * ENTRY_BYTES);
  }

  /** Frees the text that was set. More may be set afterwards. */
  @Override
  public synchronized void close() {
    try {
      while (!vectors.isEmpty()) {
        DESTROY.invoke(vectors.remove(vectors.size() - 1));
      }
    } catch (Throwable e) {
      throw VarveException.bug("cannot free the text that DuckDB loaded: " + e, e);
    }
  }
}
