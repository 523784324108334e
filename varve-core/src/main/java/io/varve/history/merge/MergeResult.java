package io.varve.history.merge;

import io.varve.history.algebra.Edit;
import io.varve.history.run.Problems;
import io.varve.history.state.Ledger;

/**
 * What merging new observations into a history gives.
 *
 * @param admitted how many snapshots or events were new
 * @param problems all that the run has found; if there are any, nothing may be committed
 */
public record MergeResult(Edit edit, Ledger ledger, long admitted, Problems problems) {}
