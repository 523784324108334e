package io.varve.spark.job;

import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.TableScan;
import org.apache.spark.sql.types.StructType;

/** Materialized rows as a table whose size Spark's planner knows. */
final class MaterializedRelation extends BaseRelation implements TableScan {
  private final SparkSession spark;
  private final StructType schema;
  private final JavaRDD<InternalRow> rows;
  private final long bytes;

  MaterializedRelation(
      SparkSession spark, StructType schema, JavaRDD<InternalRow> rows, long bytes) {
    this.spark = spark;
    this.schema = schema;
    this.rows = rows;
    this.bytes = bytes;
  }

  @Override
  public SQLContext sqlContext() {
    return spark.sqlContext();
  }

  @Override
  public StructType schema() {
    return schema;
  }

  @Override
  public long sizeInBytes() {
    return bytes;
  }

  @Override
  public boolean needConversion() {
    return false;
  }

  /** A relation that needs no conversion passes internal rows off as public ones. */
  @Override
  @SuppressWarnings("unchecked")
  public RDD<org.apache.spark.sql.Row> buildScan() {
    return (RDD<org.apache.spark.sql.Row>) (RDD<?>) rows.rdd();
  }
}
