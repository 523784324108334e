package io.varve.history;

import io.varve.Time;
import io.varve.engine.UnionBuilder;
import io.varve.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Collects the transitions of a {@link Timeline}'s steps, and turns them into one {@link Edit}. */
final class Transitions {
  private final Work work;
  private final Shape shape;
  private final Past past;
  private final UnionBuilder all;
  private final List<Time> redone = new ArrayList<>();
  private @Nullable Time first;
  private Ledger.Stages counts = Ledger.Stages.NONE;

  /** The whole change, if the run was one step from the open versions. */
  private Optional<Edit> onlyStep = Optional.empty();

  Transitions(Work work, Shape shape, Past past) {
    this.work = work;
    this.shape = shape;
    this.past = past;
    all = new UnionBuilder(Intervals.transition(shape), work.session());
  }

  /**
   * Takes a step.
   *
   * @param wasLoaded whether the stored transitions of its time give way
   */
  void add(Time time, Boundary boundary, boolean wasLoaded, long rowsObserved, long rowsBefore) {
    onlyStep = first == null && !wasLoaded ? boundary.asEdit(shape, time) : Optional.empty();
    counts =
        new Ledger.Stages(
            counts.window() + rowsObserved,
            counts.boundary() + rowsBefore,
            counts.transitions() + boundary.moved(),
            0);
    first = Objects.requireNonNullElse(first, time);
    if (wasLoaded) {
      redone.add(time);
    }
    all.add(boundary.transitions(shape, time), List.of(boundary.changes()));
  }

  /** Takes away a loaded time. */
  void withdraw(Time time) {
    onlyStep = Optional.empty();
    first = Objects.requireNonNullElse(first, time);
    redone.add(time);
  }

  Edit edit(boolean restate) {
    Intervals intervals = new Intervals(shape);
    work.draft().stages = counts;
    if (restate) {
      return new Edit.Overwrite(
          intervals.versions(intervals.hashed(Plan.union(List.of(adopted(), all.all())))));
    } else if (first == null || !work.problems().isEmpty()) {
      return new Edit.None();
    } else if (onlyStep.isPresent()) {
      return onlyStep.get();
    }
    Plan reached = past.versions().reaching(first).conformTo(shape.columns());
    Plan touched = work.session().hold(intervals.touched(reached, all.all(), redone));
    return new Edit.Change(intervals.change(touched, all.all(), redone), redone.isEmpty());
  }

  /** Adopted versions follow from no snapshot, so they stay as they are. */
  private Plan adopted() {
    Time end = work.draft().freeze.adopted();
    if (end == null) {
      return Plan.empty(Intervals.transition(shape));
    }
    Shape old = past.versions().shape();
    Plan points = new Intervals(old).points(past.versions().all());
    return past.fit(
        points.filter(points.ref(Observed.TIME).atMost(old.literal(end))),
        Intervals.transition(shape));
  }
}
