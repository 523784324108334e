/** The functions for which DuckDB calls Java. */
@NullMarked
package io.varve.duckdb.callback;

import org.jspecify.annotations.NullMarked;
