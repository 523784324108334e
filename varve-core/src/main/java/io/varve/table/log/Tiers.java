package io.varve.table.log;

import java.util.List;
import java.util.function.ToLongFunction;

/**
 * Decides which runs of state files are merged. A run takes in those before it while they are not
 * much bigger. So the number of runs, and how often a row is written, grow with the logarithm of
 * the state.
 *
 * @param ratio how many times bigger than the newer rows a run may be, and still be merged
 * @param smallRows a run of at most this many rows is always merged
 */
public record Tiers(int ratio, long smallRows) {
  /**
   * How many runs stay as they are. The others are merged with the newer rows.
   *
   * @param runs the oldest first
   */
  public <R> int kept(List<R> runs, ToLongFunction<R> size, long newerRows) {
    int kept = runs.size();
    long merged = newerRows;
    while (kept > 0
        && size.applyAsLong(runs.get(kept - 1)) <= Math.max(smallRows, ratio * merged)) {
      merged += size.applyAsLong(runs.get(--kept));
    }
    return kept;
  }
}
