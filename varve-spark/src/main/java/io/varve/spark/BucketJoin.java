package io.varve.spark;

import io.varve.spark.RowCodec.Packed;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Queue;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * A full join of one partition's {@link Buckets}, without the pairs that have the same bytes in all
 * the left's fields. After each side's fields comes TRUE, or NULL if it has no row.
 */
final class BucketJoin implements Iterator<InternalRow> {
  private record Pair(@Nullable Packed left, @Nullable Packed right) {}

  private final Iterator<Tuple2<Integer, byte[]>> blocks;
  private final Buckets buckets;
  private final RowCodec leftCodec;
  private final RowCodec rightCodec;
  private final UnsafeRowWriter writer;
  private final Queue<Pair> found = new ArrayDeque<>();

  private int bucket;
  private final List<Packed> right = new ArrayList<>();
  private final BitSet matched = new BitSet();

  /** By the low bits of a hash, the index of a right row, or -1. Empty until a left row comes. */
  private int[] first = new int[0];

  /** By a right row's index, that of another with the same low bits, or -1. */
  private int[] next = new int[0];

  BucketJoin(
      Iterator<Tuple2<Integer, byte[]>> blocks,
      Buckets buckets,
      RowCodec leftCodec,
      RowCodec rightCodec) {
    this.blocks = blocks;
    this.buckets = buckets;
    this.leftCodec = leftCodec;
    this.rightCodec = rightCodec;
    writer = new UnsafeRowWriter(leftCodec.width() + 1 + rightCodec.width() + 1);
  }

  @Override
  public boolean hasNext() {
    while (found.isEmpty() && blocks.hasNext()) {
      Tuple2<Integer, byte[]> block = blocks.next();
      if (buckets.bucket(block._1()) != bucket) {
        endBucket();
        bucket = buckets.bucket(block._1());
      }
      take(block._2(), buckets.isLeft(block._1()));
      if (!blocks.hasNext()) {
        endBucket();
      }
    }
    return !found.isEmpty();
  }

  /** The row is valid until the next is read. */
  @Override
  public InternalRow next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    Pair pair = found.remove();
    writer.reset();
    writer.zeroOutNullBytes();
    write(pair.left(), leftCodec, 0);
    write(pair.right(), rightCodec, leftCodec.width() + 1);
    return writer.getRow();
  }

  private void write(@Nullable Packed row, RowCodec codec, int start) {
    if (row == null) {
      for (int field = 0; field <= codec.width(); field++) {
        writer.setNullAt(start + field);
      }
    } else {
      codec.decode(row, writer, start);
      writer.write(start + codec.width(), true);
    }
  }

  private void take(byte[] block, boolean isLeft) {
    if (isLeft && first.length == 0) {
      index();
    }
    for (int start = 0; start < block.length; ) {
      Packed row = new Packed(block, start);
      if (isLeft) {
        probe(row);
      } else {
        right.add(row);
      }
      start = row.end();
    }
  }

  private void index() {
    first = new int[Integer.highestOneBit(right.size() + 1) * 4];
    Arrays.fill(first, -1);
    next = new int[right.size()];
    for (int index = 0; index < right.size(); index++) {
      int slot = slot(right.get(index));
      next[index] = first[slot];
      first[slot] = index;
    }
  }

  private int slot(Packed row) {
    return row.hash() & (first.length - 1);
  }

  private void probe(Packed left) {
    boolean alone = true;
    for (int index = first[slot(left)]; index >= 0; index = next[index]) {
      Packed other = right.get(index);
      boolean same = left.agrees(other, left.end());
      if (same || (left.hash() == other.hash() && left.agrees(other, leftCodec.keyEnd(left)))) {
        if (!same) {
          found.add(new Pair(left, other));
        }
        matched.set(index);
        alone = false;
      }
    }
    if (alone) {
      found.add(new Pair(left, null));
    }
  }

  private void endBucket() {
    for (int index = matched.nextClearBit(0);
        index < right.size();
        index = matched.nextClearBit(index + 1)) {
      found.add(new Pair(null, right.get(index)));
    }
    right.clear();
    matched.clear();
    first = new int[0];
  }
}
