package io.varve;

/**
 * Whether one table of the lake is up to date.
 *
 * @param reason why it is stale, or how far it has come
 */
public record Status(String name, Kind kind, long version, boolean stale, String reason) {
  public enum Kind {
    TABLE,
    HISTORY,
    VIEW
  }
}
