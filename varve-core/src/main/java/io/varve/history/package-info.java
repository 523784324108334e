/**
 * Type 2 history, as plans. A {@code Feed} reads what is new in the source, and a {@code
 * Publication} commits the rows together with the {@code Ledger}.
 *
 * <p>Snapshots and commits go through the {@code Timeline}, which compares each once with its
 * predecessor in time ({@code Boundary}). Events go through the {@code Replay}, which squashes them
 * behind the stored version that precedes them. Either way, only the transitions are mapped into
 * {@code Intervals}. What was admitted before is rebuilt from the rows and the ledger ({@code
 * Past}), so late data, corrections and retractions are the same work, and need no source.
 */
@NullMarked
package io.varve.history;

import org.jspecify.annotations.NullMarked;
