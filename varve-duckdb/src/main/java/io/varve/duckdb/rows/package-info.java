/** Moves rows between Java and DuckDB. */
@NullMarked
package io.varve.duckdb.rows;

import org.jspecify.annotations.NullMarked;
