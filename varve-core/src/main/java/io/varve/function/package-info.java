/**
 * Spark SQL's functions, operators, casts and coercions in ANSI mode, as typed expressions of a
 * plan. No I/O.
 */
@NullMarked
package io.varve.function;

import org.jspecify.annotations.NullMarked;
