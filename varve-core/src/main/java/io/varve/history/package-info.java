/**
 * Type 2 history, as plans. A refresh is a program: a {@code HistorySource} reads what is new, a
 * merge turns that into a change and the next {@code Ledger}, and a {@code HistoryTransaction}
 * commits both.
 *
 * <p>The {@code SnapshotMerger} compares each snapshot or commit once with its predecessor in time.
 * The {@code EventMerger} squashes events after the stored version that precedes them. Either way,
 * only the transitions are mapped into intervals. What was admitted before is rebuilt from the rows
 * and the ledger, so late data, corrections and retractions are the same work, and need no source.
 */
@NullMarked
package io.varve.history;

import org.jspecify.annotations.NullMarked;
