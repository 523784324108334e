package io.varve.history;

/**
 * What merging new observations into a history gives.
 *
 * @param admitted how many snapshots or events were new
 * @param problems all that the run has found; if there are any, nothing may be committed
 */
record Merged(Edit edit, Ledger ledger, long admitted, Problems problems) {}
