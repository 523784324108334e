package io.varve.history;

import io.varve.Time;
import io.varve.history.Ledger.Part;
import java.util.List;

/**
 * All that is observed at one time, what was loaded and what arrives together.
 *
 * @param source what messages call it
 * @param lacking the data columns that what arrives does not have at all
 * @param altered the parts that this run adds, changes or withdraws
 * @param judged those of them that are whole new deliveries
 */
record Census(
    Time time,
    String source,
    Population rows,
    List<String> columns,
    List<String> lacking,
    List<Part> parts,
    List<Part> altered,
    List<Part> judged) {

  /** A loaded snapshot, as it is. */
  static Census of(Ledger.Snapshot loaded, Past past) {
    return new Census(
        loaded.time(),
        "the snapshot of " + loaded.time(),
        past.observed(loaded),
        loaded.columns(),
        List.of(),
        loaded.parts(),
        List.of(),
        List.of());
  }
}
