package io.varve.spark;

import java.io.ByteArrayOutputStream;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Queue;
import org.apache.spark.sql.catalyst.InternalRow;
import scala.Tuple2;

/**
 * Packs the rows of a {@link Pairing} into blocks, each of one bucket of keys and one side. A
 * block's number, modulo the partitions, is its partition. In the order of their numbers, a
 * partition's blocks come bucket by bucket, the right side first.
 */
record Buckets(int partitions, int perPartition) implements Serializable {
  /**
   * A task gathers about so many bytes for each bucket before it sends them, up to a limit for all.
   */
  private static final long BLOCK_BYTES = 32 << 10;

  private static final long MOST_GATHERED_BYTES = 16 << 20;

  int bucket(int number) {
    return number / partitions / 2;
  }

  boolean isLeft(int number) {
    return number / partitions % 2 == 1;
  }

  private int number(int bucket, boolean isLeft) {
    return bucket % partitions + partitions * (2 * (bucket / partitions) + (isLeft ? 1 : 0));
  }

  Iterator<Tuple2<Integer, byte[]>> pack(
      Iterator<InternalRow> rows, RowCodec codec, boolean isLeft) {
    ByteArrayOutputStream[] blocks = new ByteArrayOutputStream[partitions * perPartition];
    Arrays.setAll(blocks, bucket -> new ByteArrayOutputStream());
    long enough = Math.min(MOST_GATHERED_BYTES, blocks.length * BLOCK_BYTES);
    return new Iterator<>() {
      private final Queue<Tuple2<Integer, byte[]>> packed = new ArrayDeque<>();

      @Override
      public boolean hasNext() {
        return !packed.isEmpty() || rows.hasNext();
      }

      @Override
      public Tuple2<Integer, byte[]> next() {
        if (packed.isEmpty()) {
          gather();
        }
        return packed.remove();
      }

      private void gather() {
        for (long bytes = 0; bytes < enough && rows.hasNext(); ) {
          int bucket = codec.encode(rows.next()) % blocks.length;
          bytes += codec.appendTo(blocks[bucket]);
        }
        for (int bucket = 0; bucket < blocks.length; bucket++) {
          if (blocks[bucket].size() > 0) {
            packed.add(new Tuple2<>(number(bucket, isLeft), blocks[bucket].toByteArray()));
            blocks[bucket].reset();
          }
        }
      }
    };
  }
}
