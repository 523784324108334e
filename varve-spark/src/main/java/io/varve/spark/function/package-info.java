/** Varve's functions in Spark's SQL. */
@NullMarked
package io.varve.spark.function;

import org.jspecify.annotations.NullMarked;
