package io.varve.engine;

import org.jspecify.annotations.Nullable;

/** Takes rows into an engine. */
public interface RowSink {
  /** Adds a row of the Java values that {@link io.varve.Type} names. The array may be reused. */
  void add(@Nullable Object[] values);
}
