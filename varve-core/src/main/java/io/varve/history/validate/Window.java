package io.varve.history.validate;

import io.varve.Time;
import io.varve.history.algebra.ObservationColumns;
import io.varve.plan.Plan;
import java.util.NavigableMap;
import java.util.Set;

/** The new observations of a source. */
public sealed interface Window {
  record Snapshots(NavigableMap<Time, Arrival> byTime) implements Window {}

  /**
   * {@link ObservationColumns} rows of any times.
   *
   * @param replaced the times whose earlier events are replaced
   */
  record Events(Plan rows, String source, Set<Time> replaced) implements Window {}
}
