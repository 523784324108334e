/** Reads and writes Parquet files with DuckDB. */
@NullMarked
package io.varve.duckdb.parquet;

import org.jspecify.annotations.NullMarked;
