/** Runs jobs in a private session, and keeps their rows. */
@NullMarked
package io.varve.spark.job;

import org.jspecify.annotations.NullMarked;
