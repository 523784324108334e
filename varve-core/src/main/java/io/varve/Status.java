package io.varve;

import java.util.List;

/**
 * Whether one table of the lake is up to date.
 *
 * @param reason why it is stale, or how far it has come
 * @param sources the tables that it reads
 */
public record Status(
    String name, Kind kind, long version, boolean stale, String reason, List<String> sources) {
  public Status {
    sources = List.copyOf(sources);
  }

  public enum Kind {
    TABLE,
    HISTORY,
    VIEW
  }
}
