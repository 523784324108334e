package io.varve.spark.job;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Gives rows in Spark's binary format. Most come in it, and then no code is generated. */
public final class UnsafeRows {
  private final StructType schema;
  private @Nullable UnsafeProjection projection;

  public UnsafeRows(StructType schema) {
    this.schema = schema;
  }

  /** The result is valid until the next call. */
  public UnsafeRow of(InternalRow row) {
    if (row instanceof UnsafeRow unsafe) {
      return unsafe;
    }
    if (projection == null) {
      projection = UnsafeProjection.create(schema);
    }
    return projection.apply(row);
  }
}
