package io.varve;

import java.util.List;

/**
 * Whether one table of the lake is up to date.
 *
 * @param reason why it is stale, or how far it has come
 * @param sources the tables that it reads
 * @param paths the files and folders that it follows
 * @param failure what stopped its last refresh, without the values that it quoted
 */
public record Status(
    String name,
    Kind kind,
    long version,
    boolean stale,
    String reason,
    List<String> sources,
    List<String> paths,
    Alert alert,
    List<Problem> failure) {
  public Status {
    sources = List.copyOf(sources);
    paths = List.copyOf(paths);
    failure = List.copyOf(failure);
  }

  /** Of a table that follows no files, and has not failed. */
  public Status(
      String name, Kind kind, long version, boolean stale, String reason, List<String> sources) {
    this(
        name,
        kind,
        version,
        stale,
        reason,
        sources,
        List.of(),
        stale ? Alert.STALE : Alert.NONE,
        List.of());
  }

  /** The gravest reason for someone to look at a table. */
  public enum Alert {
    /** None. A view that is stale only because it calls the clock has no other. */
    NONE,
    STALE,
    /** It has had no delivery within {@link Option#EXPECT_EVERY}. */
    OVERDUE,
    FAILED
  }

  public enum Kind {
    TABLE,
    HISTORY,
    VIEW
  }
}
