/** Types, constants and quoting in Spark's SQL. */
@NullMarked
package io.varve.spark.syntax;

import org.jspecify.annotations.NullMarked;
