package io.varve.spark.diff;

import io.varve.spark.diff.RowCodec.Packed;
import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.jspecify.annotations.Nullable;

/**
 * A join's pairs as Spark's rows. After each side's fields comes TRUE, or NULL if it has no row.
 */
final class PairRows implements Iterator<InternalRow> {
  private final Iterator<BucketJoin.Pair> pairs;
  private final RowCodec left;
  private final RowCodec right;
  private final UnsafeRowWriter writer;

  PairRows(Iterator<BucketJoin.Pair> pairs, RowCodec left, RowCodec right) {
    this.pairs = pairs;
    this.left = left;
    this.right = right;
    writer = new UnsafeRowWriter(left.width() + 1 + right.width() + 1);
  }

  @Override
  public boolean hasNext() {
    return pairs.hasNext();
  }

  /** The row is valid until the next is read. */
  @Override
  public InternalRow next() {
    BucketJoin.Pair pair = pairs.next();
    writer.reset();
    writer.zeroOutNullBytes();
    write(pair.left(), left, 0);
    write(pair.right(), right, left.width() + 1);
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
}
