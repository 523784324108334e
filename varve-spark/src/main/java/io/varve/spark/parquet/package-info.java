/** Reads and writes Parquet files and deletion vectors with Spark. */
@NullMarked
package io.varve.spark.parquet;

import org.jspecify.annotations.NullMarked;
