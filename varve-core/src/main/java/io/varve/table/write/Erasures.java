package io.varve.table.write;

import io.varve.table.TableVersion;
import io.varve.table.format.Metadata;
import java.util.Map;

/**
 * Counts how often a table was written anew to be rid of erased keys. A view that finds another
 * count in a source than it did last time is written anew too, since masked rows and old state
 * would still hold the values. The log holds some until {@link LogPurge} has run.
 */
public final class Erasures {
  private static final String COUNT = "varve.erasures";
  private static final String PURGED = "varve.purgedErasures";

  private Erasures() {}

  public static long of(TableVersion table) {
    return of(table.properties());
  }

  static long of(Map<String, String> properties) {
    return Long.parseLong(properties.getOrDefault(COUNT, "0"));
  }

  /** Marks a commit that writes all rows and state anew. */
  public static void record(Transaction commit, TableVersion base) {
    commit.setProperty(COUNT, String.valueOf(of(base) + 1));
  }

  /** Whether the log may still hold erased values. */
  public static boolean awaitPurge(TableVersion table) {
    return of(table) > purged(table);
  }

  static long purged(TableVersion table) {
    return Long.parseLong(table.properties().getOrDefault(PURGED, "0"));
  }

  static Metadata purgedThrough(long count, Metadata metadata) {
    return metadata.withProperty(PURGED, String.valueOf(count));
  }

  /**
   * The given version; or, if it is an erasure, an empty one after it. An erasure's own log entry
   * names the files that it removes, and so must go. Readers that note the next version keep their
   * place.
   */
  public static TableVersion settled(TableVersion latest) {
    boolean erases =
        awaitPurge(latest)
            && latest.version() > 0
            && latest
                .propertiesAt(latest.version() - 1)
                .filter(before -> of(before) != of(latest))
                .isPresent();
    return erases ? Commit.empty(latest, "ERASE END", latest.metadata()) : latest;
  }
}
