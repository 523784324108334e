package io.varve.spark.diff;

import io.varve.spark.diff.RowCodec.Packed;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * A full join of one partition's {@link Buckets}, without the pairs that have the same bytes in all
 * the left's fields.
 */
final class BucketJoin implements Iterator<BucketJoin.Pair> {
  record Pair(@Nullable Packed left, @Nullable Packed right) {}

  private final Iterator<Tuple2<Integer, byte[]>> blocks;
  private final Buckets buckets;
  private final RowCodec codec;
  private final long mostBytes;
  private final Queue<Pair> found = new ArrayDeque<>();
  private final Queue<BucketJoin> spilled = new ArrayDeque<>();

  private int bucket;
  private long rightBytes;
  private @Nullable Spill spill;
  private final List<Packed> right = new ArrayList<>();
  private final BitSet matched = new BitSet();

  /** By the low bits of a hash, the index of a right row, or -1. Empty until a left row comes. */
  private int[] first = new int[0];

  /** By a right row's index, that of another with the same low bits, or -1. */
  private int[] next = new int[0];

  /**
   * @param codec that of either side
   * @param mostBytes of a bucket's right side, above which it is split
   */
  BucketJoin(
      Iterator<Tuple2<Integer, byte[]>> blocks, Buckets buckets, RowCodec codec, long mostBytes) {
    this.blocks = blocks;
    this.buckets = buckets;
    this.codec = codec;
    this.mostBytes = mostBytes;
  }

  @Override
  public boolean hasNext() {
    while (found.isEmpty() && (!spilled.isEmpty() || blocks.hasNext())) {
      if (spilled.isEmpty()) {
        read(blocks.next());
      } else if (spilled.element().hasNext()) {
        found.add(spilled.element().next());
      } else {
        spilled.remove();
      }
    }
    return !found.isEmpty();
  }

  @Override
  public Pair next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return found.remove();
  }

  private void read(Tuple2<Integer, byte[]> block) {
    if (buckets.bucket(block._1()) != bucket) {
      endBucket();
      bucket = buckets.bucket(block._1());
    }
    boolean isLeft = buckets.isLeft(block._1());
    if (isLeft && first.length == 0) {
      index();
    }
    for (int start = 0; start < block._2().length; ) {
      Packed row = new Packed(block._2(), start);
      take(row, isLeft);
      start = row.end();
    }
    if (!blocks.hasNext()) {
      endBucket();
    }
  }

  private void take(Packed row, boolean isLeft) {
    if (spill != null) {
      spill.add(row, isLeft);
    } else if (isLeft) {
      probe(row);
    } else {
      right.add(row);
      rightBytes += row.end() - row.start();
      if (rightBytes > mostBytes) {
        spill = new Spill();
        for (Packed each : right) {
          spill.add(each, false);
        }
        right.clear();
      }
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
      if (same || (left.hash() == other.hash() && left.agrees(other, codec.keyEnd(left)))) {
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
    if (spill != null) {
      spilled.add(new BucketJoin(spill.blocks(), Spill.BUCKETS, codec, Long.MAX_VALUE));
      spill = null;
    }
    rightBytes = 0;
    right.clear();
    matched.clear();
    first = new int[0];
  }
}
