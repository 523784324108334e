package io.varve;

/** What one SQL statement gave. */
public sealed interface Result {
  /** Rows. */
  record Query(Rows rows) implements Result {}

  /** No rows, but a tag as PostgreSQL gives one: {@code INSERT 0 1}, {@code CREATE TABLE}. */
  record Done(String tag) implements Result {}
}
