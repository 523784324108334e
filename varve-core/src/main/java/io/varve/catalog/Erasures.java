package io.varve.catalog;

import io.varve.table.TableVersion;
import io.varve.table.Transaction;

/**
 * Counts the erasures behind a table. A view that finds more behind a source than it did last time
 * is written anew, since masked rows and old state would still hold the erased values.
 */
public final class Erasures {
  private static final String PROPERTY = "varve.erasures";

  private Erasures() {}

  public static long of(TableVersion table) {
    return Long.parseLong(table.properties().getOrDefault(PROPERTY, "0"));
  }

  public static void record(Transaction commit, long count) {
    if (count > 0) {
      commit.setProperty(PROPERTY, String.valueOf(count));
    }
  }
}
