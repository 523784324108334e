/** Compares two large inputs by key, faster than Spark's join. */
@NullMarked
package io.varve.spark.diff;

import org.jspecify.annotations.NullMarked;
