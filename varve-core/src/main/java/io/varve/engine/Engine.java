package io.varve.engine;

/** Does the row work. Safe to share between threads. */
public interface Engine extends AutoCloseable {
  /** A place for one run's work. */
  Session open();

  @Override
  void close();
}
