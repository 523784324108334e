package io.varve.history;

import io.varve.Time;
import io.varve.plan.Plan;
import java.util.NavigableMap;
import java.util.Set;

/** The new observations of a source. */
sealed interface Window {
  record Snapshots(NavigableMap<Time, Arrival> byTime) implements Window {}

  /**
   * {@link Observed} rows of any times.
   *
   * @param replaced the times whose earlier events are replaced
   */
  record Events(Plan rows, String source, Set<Time> replaced) implements Window {}
}
