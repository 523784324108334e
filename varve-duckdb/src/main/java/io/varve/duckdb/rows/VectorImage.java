package io.varve.duckdb.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.Type;
import io.varve.VarveException;
import io.varve.duckdb.callback.Wire;
import io.varve.duckdb.syntax.Literals;
import io.varve.plan.Types;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.BitSet;
import org.apache.commons.io.output.UnsynchronizedByteArrayOutputStream;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * One column of a chunk of rows, in the layout of DuckDB's C API. The thread that makes the values
 * writes it while they are still in its cache, and DuckDB's thread only copies it.
 *
 * <p>An entry of text is a {@code duckdb_string_t}: the length, and then either the whole text, or
 * its first four bytes and its address.
 */
final class VectorImage {
  private static final int FIRST_ROWS = 64;
  private static final int TEXT_ENTRY_BYTES = 16;
  private static final int INLINE_BYTES = 12;
  private static final int TEXT_AT = 4;
  static final int ADDRESS_AT = 8;

  private final Type type;
  private final boolean isText;
  private final int width;
  private final BitSet nulls = new BitSet();

  /** The texts that do not fit their entries, one after the other. */
  private final UnsynchronizedByteArrayOutputStream longTexts =
      UnsynchronizedByteArrayOutputStream.builder().get();

  private ByteBuffer entries;

  VectorImage(Type type) {
    this.type = type;
    isText = isText(type);
    width = isText ? TEXT_ENTRY_BYTES : width(type);
    entries = zeros(FIRST_ROWS * width);
  }

  /** Bytes and nested values travel as text. */
  private static boolean isText(Type type) {
    return type.equals(Type.STRING) || type.equals(Type.BINARY) || Types.isNested(type);
  }

  /** DuckDB keeps a decimal's digits in the narrowest integer that holds its precision. */
  private static int width(Type type) {
    if (type instanceof Type.Decimal decimal) {
      int digits = decimal.precision();
      return digits <= 4
          ? Short.BYTES
          : digits <= 9 ? Integer.BYTES : digits <= 18 ? Long.BYTES : 2 * Long.BYTES;
    }
    return switch ((Type.Simple) type) {
      case BOOLEAN, TINYINT -> Byte.BYTES;
      case SMALLINT -> Short.BYTES;
      case INT, FLOAT, DATE, VOID -> Integer.BYTES;
      case BIGINT, DOUBLE, TIMESTAMP, TIMESTAMP_NTZ -> Long.BYTES;
      case STRING, BINARY -> TEXT_ENTRY_BYTES;
    };
  }

  private static ByteBuffer zeros(int bytes) {
    return ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
  }

  /** Sets the next row, and returns how many bytes of text it has. */
  int set(int row, @Nullable Object value) {
    int at = row * width;
    // Most loads are tiny, and some have thousands of columns.
    if (at == entries.capacity()) {
      entries = zeros(at * 2).put(0, entries, 0, at);
    }
    if (value == null) {
      nulls.set(row);
    } else if (isText) {
      return putText(at, value instanceof String text ? text : Wire.write(value, type));
    } else if (type instanceof Type.Decimal decimal) {
      putDecimal(at, (BigDecimal) value, decimal);
    } else {
      putSimple(at, value);
    }
    return 0;
  }

  private int putText(int at, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    entries
        .putInt(at, bytes.length)
        .put(at + TEXT_AT, bytes, 0, Math.min(bytes.length, INLINE_BYTES));
    if (bytes.length > INLINE_BYTES) {
      longTexts.write(bytes, 0, bytes.length);
    }
    return bytes.length;
  }

  private void putDecimal(int at, BigDecimal value, Type.Decimal decimal) {
    BigDecimal digits =
        value
            .setScale(decimal.scale(), RoundingMode.UNNECESSARY)
            .scaleByPowerOfTen(decimal.scale());
    if (digits.precision() > decimal.precision()) {
      throw VarveException.bug("a value does not fit " + type, null);
    }
    switch (width) {
      case Short.BYTES -> entries.putShort(at, digits.shortValue());
      case Integer.BYTES -> entries.putInt(at, digits.intValue());
      case Long.BYTES -> entries.putLong(at, digits.longValue());
      default -> {
        BigInteger all = digits.toBigInteger();
        entries
            .putLong(at, all.longValue())
            .putLong(at + Long.BYTES, all.shiftRight(Long.SIZE).longValue());
      }
    }
  }

  private void putSimple(int at, Object value) {
    switch ((Type.Simple) type) {
      case BOOLEAN -> entries.put(at, (byte) ((Boolean) value ? 1 : 0));
      case TINYINT -> entries.put(at, (Byte) value);
      case SMALLINT -> entries.putShort(at, (Short) value);
      case INT -> entries.putInt(at, (Integer) value);
      case BIGINT -> entries.putLong(at, (Long) value);
      case FLOAT -> entries.putFloat(at, (Float) value);
      case DOUBLE -> entries.putDouble(at, (Double) value);
      case DATE -> entries.putInt(at, Math.toIntExact(((LocalDate) value).toEpochDay()));
      case TIMESTAMP -> entries.putLong(at, Literals.micros((Instant) value));
      case TIMESTAMP_NTZ ->
          entries.putLong(at, Literals.micros(((LocalDateTime) value).toInstant(ZoneOffset.UTC)));
      case STRING, BINARY, VOID ->
          throw new IllegalArgumentException("no fixed value has the type " + type);
    }
  }

  long bytes() {
    return (long) entries.capacity() + longTexts.size();
  }

  /** Fills a vector's first rows. They can be read until {@code kept} is closed. */
  void copyTo(DuckDBWritableVector vector, int rows, LoadedText kept) {
    if (longTexts.size() > 0) {
      long address = kept.keep(longTexts.toByteArray());
      for (int at = 0; at < rows * width; at += width) {
        int length = entries.getInt(at);
        if (length > INLINE_BYTES) {
          entries.putLong(at + ADDRESS_AT, address);
          address += length;
        }
      }
    }
    DriverVectors.values(vector).put(0, entries, 0, rows * width);
    DriverVectors.setNulls(vector, nulls);
  }
}
