/**
 * Type 2 history from complete snapshots, as plans.
 *
 * <p>Each snapshot is compared once with its predecessor in time ({@code Boundary}). That gives the
 * transitions at its time, and only their keys go on to be hashed and mapped into intervals ({@code
 * Intervals}). The population at a time that is already loaded is read from the history and its
 * ledger ({@code StoredHistory}), so a late or corrected snapshot is the same work, done for itself
 * and for its successor ({@code Timeline}), and needs no earlier file.
 */
@NullMarked
package io.varve.history;

import org.jspecify.annotations.NullMarked;
