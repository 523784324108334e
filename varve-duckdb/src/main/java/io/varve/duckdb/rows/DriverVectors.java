package io.varve.duckdb.rows;

import static java.lang.invoke.MethodType.methodType;

import io.varve.VarveException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.BitSet;
import org.duckdb.DuckDBBindings;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBWritableVector;

/** What DuckDB's driver offers only to its own package. Check it at each upgrade of the driver. */
final class DriverVectors {
  private static final MethodHandle TYPE;
  private static final MethodHandle VECTOR;
  private static final MethodHandle DATA;
  private static final MethodHandle VALIDITY;
  private static final MethodHandle CREATE;
  private static final MethodHandle DESTROY;
  private static final MethodHandle WRITER;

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
      DATA = driver.findGetter(DuckDBWritableVector.class, "data", ByteBuffer.class);
      VALIDITY = driver.findGetter(DuckDBWritableVector.class, "validity", ByteBuffer.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(
          "this is not the version of DuckDB's driver that Varve was built with", e);
    }
  }

  private DriverVectors() {}

  /** A vector's values, in the layout of DuckDB's C API. */
  static ByteBuffer values(DuckDBWritableVector vector) {
    return (ByteBuffer) call(DATA, vector);
  }

  /** Makes these rows NULL, and no others. */
  static void setNulls(DuckDBWritableVector vector, BitSet nulls) {
    ByteBuffer valid = (ByteBuffer) call(VALIDITY, vector);
    long[] words = Arrays.copyOf(nulls.toLongArray(), valid.capacity() / Long.BYTES);
    for (int i = 0; i < words.length; i++) {
      valid.putLong(i * Long.BYTES, ~words[i]);
    }
  }

  /** A vector for one text, which belongs to no database and must be {@link #destroy destroyed}. */
  static DuckDBWritableVector unowned() {
    try (DuckDBLogicalType type = DuckDBLogicalType.of(DuckDBColumnType.VARCHAR)) {
      return (DuckDBWritableVector) call(WRITER, call(CREATE, call(TYPE, type)), 1L);
    } catch (SQLException e) {
      throw Failures.of(e);
    }
  }

  static void destroy(DuckDBWritableVector vector) {
    call(DESTROY, call(VECTOR, vector));
  }

  private static Object call(MethodHandle method, Object... arguments) {
    try {
      return method.invokeWithArguments(arguments);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw VarveException.bug("cannot hand rows to DuckDB: " + e, e);
    }
  }
}
