package io.varve.spark.diff;

import io.varve.Column;
import io.varve.plan.Plan;
import io.varve.plan.Types;
import io.varve.spark.syntax.SparkTypes;
import org.apache.spark.HashPartitioner;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.ShuffledRDD;
import org.apache.spark.serializer.KryoSerializer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/**
 * Runs {@link Plan.Differences} faster than Spark's join, which shuffles each row by itself and
 * compares each column by itself. Here rows travel in blocks, and are compared as bytes. Pairs that
 * differ only in their bytes, such as two NaNs, are left for the plan's condition to drop.
 *
 * @param volume that of both sides
 */
public record Pairing(Plan.Differences plan, long volume) {
  /** Of eight columns' volume. One bucket's right side is in memory at a time. */
  private static final long BYTES_PER_BUCKET = 4L << 20;

  /** Of a bucket's packed right side. A bigger one goes to the disk. */
  private static final long MOST_BUCKET_BYTES = 32L << 20;

  /** With more, a task would send only a few rows in each block. */
  private static final int MOST_BUCKETS = 1 << 15;

  /** Equal keys must have equal bytes, which Spark does not promise of a nested value's. */
  public boolean suits() {
    return buckets() <= MOST_BUCKETS
        && plan.left().columns().stream()
            .limit(plan.keys())
            .map(Column::type)
            .noneMatch(type -> Types.isNested(type) || Types.isFloating(type));
  }

  private long buckets() {
    return volume / BYTES_PER_BUCKET * Math.max(8, plan.left().columns().size()) / 8;
  }

  /** Takes the rows of both sides. */
  public JavaRDD<InternalRow> pairs(
      JavaRDD<InternalRow> leftRows, JavaRDD<InternalRow> rightRows, int partitions) {
    StructType left = SparkTypes.positional(plan.left().columns());
    StructType right = SparkTypes.positional(plan.right().columns());
    int keys = plan.keys();
    Buckets buckets = new Buckets(partitions, Math.toIntExact(1 + buckets() / partitions));
    JavaPairRDD<Integer, byte[]> blocks =
        leftRows
            .mapPartitionsToPair(rows -> buckets.pack(rows, new RowCodec(left, keys), true))
            .union(
                rightRows.mapPartitionsToPair(
                    rows -> buckets.pack(rows, new RowCodec(right, keys), false)));
    JavaPairRDD<Integer, byte[]> sorted =
        blocks.repartitionAndSortWithinPartitions(new HashPartitioner(partitions));
    // Java's serializer, which is Spark's default, would keep the last blocks of each partition in
    // memory.
    ((ShuffledRDD<?, ?, ?>) sorted.rdd()).setSerializer(new KryoSerializer(new SparkConf(false)));
    return sorted.mapPartitions(
        own -> {
          RowCodec codec = new RowCodec(left, keys);
          return new PairRows(
              new BucketJoin(own, buckets, codec, MOST_BUCKET_BYTES),
              codec,
              new RowCodec(right, keys));
        });
  }
}
