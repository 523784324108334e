/** Types, constants and quoting in DuckDB's SQL. */
@NullMarked
package io.varve.duckdb.syntax;

import org.jspecify.annotations.NullMarked;
