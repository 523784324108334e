/** Spark's functions in DuckDB's SQL. */
@NullMarked
package io.varve.duckdb.function;

import org.jspecify.annotations.NullMarked;
