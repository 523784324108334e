/** Compiles a query or a condition, by parsing, resolving and rewriting it. */
@NullMarked
package io.varve.sql;

import org.jspecify.annotations.NullMarked;
