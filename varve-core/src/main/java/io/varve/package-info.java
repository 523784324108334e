/**
 * The public API. Start at {@link io.varve.Lake}. Packages below this one are internal, but for
 * {@code io.varve.zset} and the class {@code SparkLake}.
 */
@NullMarked
package io.varve;

import org.jspecify.annotations.NullMarked;
