/** The storage interface on Hadoop's file systems. */
@NullMarked
package io.varve.spark.storage;

import org.jspecify.annotations.NullMarked;
