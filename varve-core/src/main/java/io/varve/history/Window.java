package io.varve.history;

import io.varve.Time;
import io.varve.plan.Plan;
import java.util.NavigableMap;
import java.util.Set;

/** What a source has that is new. */
sealed interface Window {
  record Snapshots(NavigableMap<Time, Arrival> byTime) implements Window {}

  /**
   * {@link Observed} rows of any times.
   *
   * @param replaced the times whose earlier events give way
   */
  record Events(Plan rows, String source, Set<Time> replaced) implements Window {}
}
