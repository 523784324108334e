package io.varve;

import java.time.Duration;

/**
 * What one run did to one view or history.
 *
 * @param reason why it took that strategy, or what it read
 * @param version the table's Delta version afterwards; -1 after a dry run of a new table
 */
public record Refresh(
    String name,
    Strategy strategy,
    String reason,
    String engine,
    long rowsAdded,
    long rowsRemoved,
    long version,
    Duration took) {

  /** How a view or history is brought up to date. */
  public enum Strategy {
    /** It was up to date. */
    NONE,
    /** Only what changed was computed and written. */
    INCREMENTAL,
    /** Everything was computed again. */
    FULL
  }
}
