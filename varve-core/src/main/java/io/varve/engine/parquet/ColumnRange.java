package io.varve.engine.parquet;

import org.jspecify.annotations.Nullable;

/**
 * What is known of a column's values in a file.
 *
 * @param min a Java value that no value lies below, or null if none is known
 * @param max a Java value that no value lies above, or null if none is known
 */
public record ColumnRange(@Nullable Object min, @Nullable Object max, long nulls) {}
