package io.varve.spark.diff;

import java.io.ByteArrayOutputStream;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Queue;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import scala.Tuple2;

/**
 * Packs the rows of a {@link Pairing} into blocks, each of one bucket of keys and one side. A
 * block's number, modulo the partitions, is its partition. In the order of their numbers, a
 * partition's blocks come bucket by bucket, the right side first.
 */
record Buckets(int partitions, int perPartition) implements Serializable {
  private static final int BLOCK_BYTES = 32 << 10;

  /** For all buckets together. If they are many, blocks are smaller. */
  private static final int MOST_GATHERED_BYTES = 16 << 20;

  int bucket(int number) {
    return number / partitions / 2;
  }

  boolean isLeft(int number) {
    return number / partitions % 2 == 1;
  }

  int number(int bucket, boolean isLeft) {
    return bucket % partitions + partitions * (2 * (bucket / partitions) + (isLeft ? 1 : 0));
  }

  Iterator<Tuple2<Integer, byte[]>> pack(
      Iterator<InternalRow> rows, RowCodec codec, boolean isLeft) {
    ByteArrayOutputStream[] blocks = new ByteArrayOutputStream[partitions * perPartition];
    Arrays.setAll(blocks, bucket -> new ByteArrayOutputStream());
    int full = Math.min(BLOCK_BYTES, MOST_GATHERED_BYTES / blocks.length);
    return new Iterator<>() {
      private final Queue<Tuple2<Integer, byte[]>> packed = new ArrayDeque<>();

      @Override
      public boolean hasNext() {
        return !packed.isEmpty() || rows.hasNext();
      }

      @Override
      public Tuple2<Integer, byte[]> next() {
        while (packed.isEmpty() && rows.hasNext()) {
          int bucket = codec.encode(rows.next()) % blocks.length;
          codec.appendTo(blocks[bucket]);
          if (blocks[bucket].size() >= full) {
            send(bucket);
          }
          if (!rows.hasNext()) {
            IntStream.range(0, blocks.length)
                .filter(rest -> blocks[rest].size() > 0)
                .forEach(this::send);
          }
        }
        return packed.remove();
      }

      private void send(int bucket) {
        byte[] block = blocks[bucket].toByteArray();
        packed.add(new Tuple2<>(number(bucket, isLeft), block));
        if (block.length > 2 * full) {
          // The room that a long row took is not kept.
          blocks[bucket] = new ByteArrayOutputStream();
        }
        blocks[bucket].reset();
      }
    };
  }
}
