package io.varve.catalog;

import io.varve.Refresh;
import io.varve.table.Applied;

/** What a run did to its table. */
public record Outcome(Refresh.Strategy strategy, String reason, Applied applied, long version) {
  public static Outcome none(String reason, long version) {
    return new Outcome(Refresh.Strategy.NONE, reason, new Applied(0, 0), version);
  }
}
