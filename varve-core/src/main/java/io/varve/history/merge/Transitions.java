package io.varve.history.merge;

import io.varve.Time;
import io.varve.engine.Session;
import io.varve.engine.UnionBuilder;
import io.varve.history.algebra.SnapshotDiff;
import io.varve.history.algebra.VersionIntervals;
import io.varve.history.definition.HistorySchema;
import io.varve.history.state.Ledger;
import io.varve.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Collects the transitions that the comparisons of a {@link SnapshotMerger} find. */
final class Transitions {
  private final HistorySchema schema;

  private final UnionBuilder all;
  private final List<Time> redone = new ArrayList<>();
  private Optional<Time> first = Optional.empty();
  private Ledger.Stages counts = Ledger.Stages.NONE;
  private Optional<SnapshotDiff.Append> append = Optional.empty();

  Transitions(HistorySchema schema, Session session) {
    this.schema = schema;
    all = new UnionBuilder(VersionIntervals.transition(schema), session);
  }

  /**
   * Adds those of one time, which is later than all that were added.
   *
   * @param wasLoaded whether they replace stored transitions of that time
   */
  void add(
      Time time, SnapshotDiff boundary, boolean wasLoaded, long rowsObserved, long rowsBefore) {
    append = first.isEmpty() && !wasLoaded ? boundary.asAppend(schema, time) : Optional.empty();
    counts =
        new Ledger.Stages(
            counts.window() + rowsObserved,
            counts.boundary() + rowsBefore,
            counts.transitions() + boundary.moved(),
            0);
    first = Optional.of(first.orElse(time));
    if (wasLoaded) {
      redone.add(time);
    }
    all.add(boundary.transitions(schema, time), boundary.changes().held());
  }

  /** Takes away the stored transitions of a time. */
  void withdraw(Time time) {
    append = Optional.empty();
    first = Optional.of(first.orElse(time));
    redone.add(time);
  }

  Plan rows() {
    return all.all();
  }

  /** The earliest time that was compared or withdrawn. */
  Optional<Time> first() {
    return first;
  }

  /** The loaded times whose stored transitions are replaced. */
  List<Time> redone() {
    return List.copyOf(redone);
  }

  /** The whole change, if the only comparison was of a later snapshot with the open versions. */
  Optional<SnapshotDiff.Append> append() {
    return append;
  }

  Ledger.Stages counts() {
    return counts;
  }
}
