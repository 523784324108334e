package io.varve.spark.diff;

import io.varve.spark.job.UnsafeRows;
import java.io.ByteArrayOutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.Platform;

/**
 * Rows in about half the bytes of Spark's format: the row's length and the hash of its key, and
 * then each field. A field is 0 for NULL, or else a number, which is the value itself or the length
 * of the bytes that follow. A number is one more than the count of its significant bytes, and those
 * bytes.
 *
 * <p>So two rows agree in their first fields just if they agree in those fields' bytes.
 */
final class RowCodec {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int HEADER = Long.BYTES;

  /** A row that starts somewhere in a block of them. */
  @SuppressWarnings("ArrayRecordComponent") // It points into the block, and equals is not used.
  record Packed(byte[] block, int start) {
    int end() {
      return start + (int) (long) LONGS.get(block, start);
    }

    int hash() {
      return (int) ((long) LONGS.get(block, start) >> 32);
    }

    /** Whether the other row starts with the fields that end here at {@code until}. */
    boolean agrees(Packed other, int until) {
      int otherUntil = Math.min(other.end(), other.start + until - start);
      return Arrays.equals(
          block, start + HEADER, until, other.block, other.start + HEADER, otherUntil);
    }
  }

  private final UnsafeRows unsafe;
  private final int keys;
  private final boolean[] fixed;
  private byte[] encoded = new byte[0];
  private int length;

  /**
   * @param keys how many of the first fields are the key
   */
  RowCodec(StructType schema, int keys) {
    unsafe = new UnsafeRows(schema);
    this.keys = keys;
    fixed = new boolean[schema.length()];
    for (int field = 0; field < fixed.length; field++) {
      fixed[field] = UnsafeRow.isFixedLength(schema.fields()[field].dataType());
    }
  }

  int width() {
    return fixed.length;
  }

  /**
   * Encodes a row for {@link #appendTo}. Returns a hash of its key, other than the one that it
   * keeps.
   */
  int encode(InternalRow given) {
    UnsafeRow row = unsafe.of(given);
    // A field grows by a byte at most, and the last is written as a whole long.
    int most = HEADER + row.getSizeInBytes() + fixed.length + Long.BYTES;
    if (encoded.length < most) {
      encoded = new byte[most];
    }
    int keyEnd = put(row, 0, keys, HEADER);
    length = put(row, keys, fixed.length, keyEnd);
    long hash =
        XXH64.hashUnsafeBytes(
            encoded, (long) Platform.BYTE_ARRAY_OFFSET + HEADER, keyEnd - HEADER, 0);
    LONGS.set(encoded, 0, hash << 32 | length);
    return (int) (hash >>> 33);
  }

  void appendTo(ByteArrayOutputStream block) {
    block.write(encoded, 0, length);
  }

  private int put(UnsafeRow row, int from, int to, int start) {
    int at = start;
    for (int field = from; field < to; field++) {
      if (row.isNullAt(field)) {
        encoded[at++] = 0;
      } else if (fixed[field]) {
        at = putNumber(row.getLong(field), at);
      } else {
        // The slot has the value's offset and size. Spark pads values to whole longs.
        long slot = row.getLong(field);
        int size = (int) slot;
        at = putNumber(size, at);
        long source = row.getBaseOffset() + (slot >> 32);
        for (int i = 0; i < size; i += Long.BYTES) {
          Platform.putLong(
              encoded,
              (long) Platform.BYTE_ARRAY_OFFSET + at + i,
              Platform.getLong(row.getBaseObject(), source + i));
        }
        at += size;
      }
    }
    return at;
  }

  private int putNumber(long number, int at) {
    int length = 1 + Long.BYTES - Long.numberOfLeadingZeros(number) / Byte.SIZE;
    encoded[at] = (byte) length;
    LONGS.set(encoded, at + 1, number);
    return at + length;
  }

  private static long number(byte[] block, int at) {
    long number = 0;
    for (int i = block[at] - 1; i > 0; i--) {
      number = number << Byte.SIZE | Byte.toUnsignedLong(block[at + i]);
    }
    return number;
  }

  private int after(byte[] block, int at, int field) {
    return at + Math.max(1, block[at]) + (fixed[field] ? 0 : (int) number(block, at));
  }

  /** Where in its block the row's key ends. */
  int keyEnd(Packed row) {
    int at = row.start() + HEADER;
    for (int field = 0; field < keys; field++) {
      at = after(row.block(), at, field);
    }
    return at;
  }

  /** Writes the row's fields as those of another, from its field {@code first} on. */
  void decode(Packed row, UnsafeRowWriter writer, int first) {
    byte[] block = row.block();
    int at = row.start() + HEADER;
    for (int field = 0; field < fixed.length; field++) {
      if (block[at] == 0) {
        writer.setNullAt(first + field);
      } else if (fixed[field]) {
        writer.write(first + field, number(block, at));
      } else {
        writer.write(first + field, block, at + block[at], (int) number(block, at));
      }
      at = after(block, at, field);
    }
  }
}
