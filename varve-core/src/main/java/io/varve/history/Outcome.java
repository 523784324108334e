package io.varve.history;

import io.varve.Refresh;
import io.varve.table.Applied;

/** What a run did to its table. */
public record Outcome(Refresh.Strategy strategy, String reason, Applied applied, long version) {}
