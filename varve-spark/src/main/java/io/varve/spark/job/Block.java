package io.varve.spark.job;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Iterator;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.Platform;

/**
 * Packs rows into byte arrays: how many there are and the sum of their hashes, then each row's
 * length and its bytes in Spark's format.
 */
final class Block {
  private static final int FULL_BYTES = 1 << 20;
  private static final int HEADER = 2 * Long.BYTES;

  /** What some blocks hold, whatever the order of their rows. */
  record Tally(long rows, long hashes, long bytes) implements Serializable {
    static final Tally NONE = new Tally(0, 0, 0);

    Tally plus(byte[] block) {
      ByteBuffer header = ByteBuffer.wrap(block);
      return new Tally(
          rows + header.getLong(0),
          hashes + header.getLong(Long.BYTES),
          bytes + block.length - HEADER);
    }
  }

  private final UnsafeRows unsafe;
  private ByteBuffer content = ByteBuffer.allocate(1024).position(HEADER);
  private long rows;
  private long hashes;

  Block(StructType schema) {
    unsafe = new UnsafeRows(schema);
  }

  void add(InternalRow row) {
    UnsafeRow packed = unsafe.of(row);
    int size = packed.getSizeInBytes();
    // A long for the length keeps the rows aligned.
    if (content.remaining() < Long.BYTES + size) {
      content = ByteBuffer.allocate(2 * content.capacity() + size).put(content.flip());
    }
    content.putLong(size);
    packed.writeTo(content);
    rows++;
    hashes += packed.hashCode();
  }

  boolean isFull() {
    return content.position() >= FULL_BYTES;
  }

  /** The rows added since the last call. */
  byte[] take() {
    content.putLong(0, rows).putLong(Long.BYTES, hashes);
    byte[] block = Arrays.copyOf(content.array(), content.position());
    content.position(HEADER);
    rows = 0;
    hashes = 0;
    return block;
  }

  static JavaRDD<byte[]> pack(JavaRDD<InternalRow> all, StructType schema) {
    return all.mapPartitions(
        rows ->
            new Iterator<byte[]>() {
              private final Block block = new Block(schema);

              @Override
              public boolean hasNext() {
                return rows.hasNext();
              }

              @Override
              public byte[] next() {
                while (!block.isFull() && rows.hasNext()) {
                  block.add(rows.next());
                }
                return block.take();
              }
            });
  }

  /** Each row is valid until the next is read. */
  static Iterator<InternalRow> rows(byte[] block, int width) {
    ByteBuffer content = ByteBuffer.wrap(block).position(HEADER);
    UnsafeRow row = new UnsafeRow(width);
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return content.hasRemaining();
      }

      @Override
      public InternalRow next() {
        int size = (int) content.getLong();
        row.pointTo(block, (long) Platform.BYTE_ARRAY_OFFSET + content.position(), size);
        content.position(content.position() + size);
        return row;
      }
    };
  }
}
