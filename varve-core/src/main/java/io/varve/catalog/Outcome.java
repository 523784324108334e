package io.varve.catalog;

import io.varve.Refresh;
import io.varve.table.write.RowCounts;

/** What a run did to its table. */
public record Outcome(Refresh.Strategy strategy, String reason, RowCounts applied, long version) {
  public static Outcome none(String reason, long version) {
    return new Outcome(Refresh.Strategy.NONE, reason, new RowCounts(0, 0), version);
  }
}
