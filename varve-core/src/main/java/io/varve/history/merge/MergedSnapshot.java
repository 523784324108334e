package io.varve.history.merge;

import io.varve.Time;
import io.varve.history.algebra.CountedRows;
import io.varve.history.run.StoredObservations;
import io.varve.history.state.Ledger;
import io.varve.history.state.Ledger.Part;
import java.util.List;

/**
 * All observations of one time: those that were loaded, together with those that arrive.
 *
 * @param source what messages call it
 * @param lacking the data columns that the arriving rows do not have at all
 * @param altered the parts that this run adds, changes or withdraws
 * @param judged the altered parts that are whole new deliveries, and so go through the guards
 */
record MergedSnapshot(
    Time time,
    String source,
    CountedRows rows,
    List<String> columns,
    List<String> lacking,
    List<Part> parts,
    List<Part> altered,
    List<Part> judged) {

  /** A loaded snapshot for which nothing arrives. */
  static MergedSnapshot of(Ledger.Snapshot loaded, StoredObservations past) {
    return new MergedSnapshot(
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
