package io.varve.history;

import static java.util.Objects.requireNonNull;

import io.varve.Problem;
import io.varve.Time;
import io.varve.engine.Session;
import io.varve.history.Ledger.Marks;
import io.varve.history.Ledger.Part;
import io.varve.history.Ledger.Snapshot;
import io.varve.plan.Plan;
import io.varve.sql.HistoryClauses;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Walks the times of a history of snapshots in order, and compares each snapshot with its
 * predecessor wherever either is new. However many snapshots wait, only two are materialized at
 * once.
 */
final class Timeline {
  /**
   * What is to be merged.
   *
   * @param ledger the ledger so far, which has the snapshots of {@code past}
   * @param problems those that the run has found so far
   */
  record Input(
      Past past,
      Ledger ledger,
      NavigableMap<Time, Arrival> arrivals,
      StateWriter writer,
      Problems problems) {}

  /**
   * What the comparisons give.
   *
   * @param admitted how many arrivals brought other rows than their time had
   */
  record Result(Transitions transitions, Ledger ledger, long admitted, Problems problems) {}

  private final Work work;
  private final Shape shape;
  private final Past past;
  private final Input input;
  private final Session session;
  private final Guards guards;
  private final Frontiers frontiers;
  private final Censuses censuses;
  private final NavigableMap<Time, Snapshot> snapshots = new TreeMap<>();
  private final Transitions transitions;
  private int admitted;
  private Problems problems;

  /**
   * The keys before the next time. They are rebuilt from the stored versions only if that time
   * needs them.
   */
  private Supplier<Population> previous;

  private Runnable releasePrevious = () -> {};
  private boolean previousIsNew;
  private boolean previousWasUnreadable;

  /** The step of the time before, if a guard refused it. */
  private @Nullable SnapshotStep refused;

  private Timeline(Work work, Shape shape, Input input) {
    this.work = work;
    this.shape = shape;
    this.input = input;
    past = input.past();
    problems = input.problems();
    session = work.session();
    guards = new Guards(work);
    frontiers = new Frontiers(work, shape, input.ledger().freeze());
    censuses = new Censuses(work, shape, past, guards);

    transitions = new Transitions(shape, session);
    previous = () -> Population.of(Plan.empty(shape.data()), 0);
  }

  /**
   * Compares what arrives with its neighbours in time.
   *
   * @param restate whether to compare every snapshot anew
   */
  static Result compare(Work work, Shape shape, Input input, boolean restate) {
    return new Timeline(work, shape, input).compare(input.arrivals(), restate);
  }

  private Result compare(NavigableMap<Time, Arrival> arrivals, boolean restate) {
    NavigableSet<Time> times = new TreeSet<>(past.snapshots().keySet());
    times.addAll(arrivals.keySet());

    long steps = (restate ? times.size() : arrivals.size()) + 1L;
    long done = 0;
    for (Time time : times) {
      if (restate || arrivals.containsKey(time)) {
        work.listener().progress(work.name(), done++, steps);
      }
      advance(past.snapshots().get(time), arrivals.get(time), restate);
    }
    work.listener().progress(work.name(), steps, steps);
    return new Result(
        transitions,
        input.ledger().withSnapshots(snapshots.values()).withStages(transitions.counts()),
        admitted,
        problems);
  }

  private void report(Problems found) {
    problems = problems.and(found);
  }

  private boolean passes(Problems found) {
    report(found);
    return found.isEmpty();
  }

  private List<String> write(Plan rows) {
    return input.writer().unless(problems).write(rows);
  }

  private void advance(@Nullable Snapshot loaded, @Nullable Arrival arrival, boolean restate) {
    if (arrival == null) {
      keep(requireNonNull(loaded), restate);
      return;
    }
    arrival.match(
        delivered -> {
          Optional<Census> census = censuses.with(loaded, delivered).reportTo(this::report);
          previousWasUnreadable |= census.isEmpty();
          merge(loaded, census, restate);
        },
        this::follow,
        retraction ->
            merge(
                loaded,
                Optional.of(censuses.without(requireNonNull(loaded), retraction.parts())),
                restate));
  }

  private void merge(@Nullable Snapshot loaded, Optional<Census> census, boolean restate) {
    if (census.isPresent() && census.get().altered().isEmpty()) {
      census.get().rows().release(session);
      if (loaded != null) {
        keep(loaded.withParts(census.get().parts()), restate);
      }
    } else if ((census.isEmpty() || !admit(census.get(), loaded != null)) && loaded != null) {
      keep(loaded, restate);
    }
  }

  private void keep(Snapshot loaded, boolean restate) {
    previousWasUnreadable = false;
    if ((!previousIsNew && !restate) || frontiers.freeze().adopts(loaded.time())) {
      snapshots.put(loaded.time(), loaded);
      setPrevious(() -> past.population(loaded), () -> {});
      return;
    }
    Census census = Census.of(loaded, past);
    Population before = previous.get();
    SnapshotStep.from(before, census, work, shape)
        .reportTo(this::report)
        .ifPresent(step -> take(before, step, census, true));
    // A complete snapshot leaves the same keys, whatever came before it.
    previousIsNew = !shape.per().isEmpty() || loaded.spares();
  }

  private boolean admit(Census census, boolean wasLoaded) {
    if (!passes(frontiers.checkSnapshot(census.time(), census.altered(), census.source()))
        || !admitsTime(census, wasLoaded)) {
      census.rows().release(session);
      return false;
    } else if (census.parts().isEmpty()) {
      transitions.withdraw(census.time());
    } else {
      Population before = previous.get();
      Optional<SnapshotStep> step =
          SnapshotStep.from(before, census, work, shape).reportTo(this::report);
      if (step.isEmpty()) {
        previousWasUnreadable = true;
        return false;
      }
      // Across a snapshot that could not be read, many deletions say nothing about this one.
      boolean judged = !previousWasUnreadable || census.rows().count() == 0;
      if (judged && !passesGuards(census, before, step.get())) {
        return false;
      } else if (!passes(
          frontiers.checkKeys(
              census.time(),
              census.altered(),
              census.source(),
              census.rows().rows(),
              before,
              step.get().after(),
              past))) {
        step.get().release(session);
        return false;
      }
      take(before, step.get(), census, wasLoaded);
    }
    admitted++;
    previousIsNew = true;
    previousWasUnreadable = false;
    return true;
  }

  private boolean admitsTime(Census census, boolean wasLoaded) {
    return wasLoaded
        || work.definition().kind() == HistoryClauses.Kind.COMMITS
        || passes(guards.checkNotAhead(census.time(), census.source()));
  }

  /** A snapshot that is refused only because the one before it was gets no message of its own. */
  private boolean passesGuards(Census census, Population before, SnapshotStep step) {
    List<Problem> found = judge(census, before, step);
    SnapshotStep earlier = refused;
    if (!found.isEmpty() && (earlier == null || !follows(earlier.after(), census))) {
      report(Problems.of(found));
    }
    if (earlier != null) {
      earlier.release(session);
    }
    refused = found.isEmpty() ? null : step;
    return found.isEmpty();
  }

  private List<Problem> judge(Census census, Population before, SnapshotStep step) {
    return new SnapshotGuards(work, shape, census, before, step, snapshots.values()).problems();
  }

  private boolean follows(Population before, Census census) {
    return before.count() > 0
        && SnapshotStep.from(before, census, work, shape)
            .reportTo(this::report)
            .filter(step -> judge(census, before, step).isEmpty())
            .isPresent();
  }

  private void take(Population before, SnapshotStep step, Census census, boolean wasLoaded) {
    Population after = step.after();
    List<String> notes = step.notes().map(this::write).orElse(List.of());
    Marks marks = marks(step.boundary(), Optional.of(after));
    snapshots.put(
        census.time(),
        new Snapshot(
            census.time(),
            after.count(),
            census.columns(),
            census.parts(),
            marks,
            notes,
            step.spares()));
    transitions.add(
        census.time(), step.boundary(), wasLoaded, census.rows().count(), before.count());
    setPrevious(() -> after, () -> after.release(session));
  }

  /**
   * A change is followed only by other changes, so the full set of keys after it is never needed.
   */
  private void follow(Arrival.Change change) {
    Boundary boundary = Boundary.between(change.removed(), change.added(), shape, session);
    long open = snapshots.isEmpty() ? 0 : snapshots.lastEntry().getValue().rows();
    long rows = open + change.added().count() - change.removed().count();
    SnapshotGuards.deletions(work, change.time(), change.source(), rows, boundary.deleted(), open)
        .ifPresent(problem -> report(Problems.of(List.of(problem))));
    List<Part> parts = List.of(new Part(List.of(), rows, List.of(), null, false));
    snapshots.put(
        change.time(),
        new Snapshot(
            change.time(),
            rows,
            List.of(),
            parts,
            marks(boundary, Optional.empty()),
            List.of(),
            false));
    transitions.add(
        change.time(),
        boundary,
        false,
        change.added().count() + change.removed().count(),
        change.removed().count());
    admitted++;
  }

  private void setPrevious(Supplier<Population> population, Runnable release) {
    releasePrevious.run();
    previous = population;
    releasePrevious = release;
  }

  /**
   * Stores the uncompared values that changed. Once those changes outnumber the keys, it stores the
   * values of every key again.
   */
  private Marks marks(Boundary boundary, Optional<Population> after) {
    long changed = boundary.marked();
    if (changed == 0) {
      return Marks.NONE;
    }
    long since =
        Ledger.markedSince(snapshots).stream()
            .map(Snapshot::marks)
            .filter(marks -> !marks.complete())
            .mapToLong(Marks::rows)
            .sum();
    return after
        .filter(all -> since + changed >= all.count())
        .map(all -> new Marks(write(all.rows().conformTo(shape.marked())), all.count(), true))
        .orElseGet(() -> new Marks(write(boundary.marks(shape)), changed, false));
  }
}
