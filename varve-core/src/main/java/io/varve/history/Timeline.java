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
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Walks the times of a history of snapshots in order, and compares each with its predecessor
 * wherever either is new. A backlog costs the sum of its steps, and holds two snapshots at once.
 */
final class Timeline {
  private final Work work;
  private final Shape shape;
  private final Past past;
  private final Publication publication;
  private final Session session;
  private final Guards guards;
  private final Frontiers frontiers;
  private final Censuses censuses;
  private final NavigableMap<Time, Snapshot> snapshots;
  private final Transitions transitions;
  private int admitted;

  /** The population before the next time. It is read from the past only if that time needs it. */
  private Supplier<Population> previous;

  private Runnable releasePrevious = () -> {};
  private boolean previousIsNew;
  private boolean previousWasUnreadable;

  /** The step of the time before, if a guard refused it. */
  private @Nullable Step refused;

  Timeline(Work work, Shape shape, Past past, Publication publication) {
    this.work = work;
    this.shape = shape;
    this.past = past;
    this.publication = publication;
    session = work.session();
    guards = new Guards(work);
    frontiers = new Frontiers(work, shape);
    censuses = new Censuses(work, shape, past, guards);
    snapshots = work.draft().snapshots;
    transitions = new Transitions(work, shape, past);
    previous = () -> Population.of(Plan.empty(shape.data()), 0);
  }

  /**
   * Takes the arrivals into the draft, and says what becomes of the rows.
   *
   * @param restate whether to compare every snapshot anew
   */
  Edit admit(NavigableMap<Time, Arrival> arrivals, boolean restate) {
    NavigableSet<Time> times = new TreeSet<>(past.snapshots().keySet());
    times.addAll(arrivals.keySet());
    snapshots.clear();
    long steps = (restate ? times.size() : arrivals.size()) + 1L;
    long done = 0;
    for (Time time : times) {
      if (restate || arrivals.containsKey(time)) {
        work.listener().progress(work.name(), done++, steps);
      }
      advance(past.snapshots().get(time), arrivals.get(time), restate);
    }
    work.listener().progress(work.name(), steps, steps);
    return transitions.edit(restate);
  }

  /** How many arrivals brought other rows than their time had. */
  int admitted() {
    return admitted;
  }

  private void advance(@Nullable Snapshot loaded, @Nullable Arrival arrival, boolean restate) {
    if (arrival instanceof Arrival.Change change) {
      follow(change);
      return;
    }
    Optional<Census> census = Optional.empty();
    if (arrival instanceof Arrival.Delivered delivered) {
      census = censuses.with(loaded, delivered);
      previousWasUnreadable |= census.isEmpty();
    } else if (arrival instanceof Arrival.Retraction retraction) {
      census = Optional.of(censuses.without(requireNonNull(loaded), retraction.parts()));
    }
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
    if ((!previousIsNew && !restate) || frontiers.isAdopted(loaded.time())) {
      snapshots.put(loaded.time(), loaded);
      setPrevious(() -> past.population(loaded), () -> {});
      return;
    }
    Census census = Census.of(loaded, past);
    Population before = previous.get();
    Step.from(before, census, work, shape).ifPresent(step -> take(before, step, census, true));
    // A complete snapshot leaves the population that it always did, whatever came before it.
    previousIsNew = !shape.per().isEmpty() || loaded.spares();
  }

  private boolean admit(Census census, boolean wasLoaded) {
    if (!frontiers.admits(census) || !admitsTime(census, wasLoaded)) {
      census.rows().release(session);
      return false;
    } else if (census.parts().isEmpty()) {
      transitions.withdraw(census.time());
    } else {
      Population before = previous.get();
      Optional<Step> step = Step.from(before, census, work, shape);
      if (step.isEmpty()) {
        previousWasUnreadable = true;
        return false;
      }
      // Across a snapshot that could not be read, many deletions say nothing about this one.
      boolean judged = !previousWasUnreadable || census.rows().count() == 0;
      if (judged && !passesGuards(census, before, step.get())) {
        return false;
      } else if (!frontiers.admitsKeys(census, before, step.get().after(), past)) {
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
        || guards.admitsTime(census.time(), census.source());
  }

  /** A snapshot that is refused only because the one before it was gets no message of its own. */
  private boolean passesGuards(Census census, Population before, Step step) {
    List<Problem> problems = new SnapshotGuards(work, shape, census, before, step).problems();
    Step earlier = refused;
    if (!problems.isEmpty() && (earlier == null || !follows(earlier.after(), census))) {
      work.problems().addAll(problems);
    }
    if (earlier != null) {
      earlier.release(session);
    }
    refused = problems.isEmpty() ? null : step;
    return problems.isEmpty();
  }

  private boolean follows(Population before, Census census) {
    return before.count() > 0
        && Step.from(before, census, work, shape)
            .filter(
                step -> new SnapshotGuards(work, shape, census, before, step).problems().isEmpty())
            .isPresent();
  }

  private void take(Population before, Step step, Census census, boolean wasLoaded) {
    Population after = step.after();
    List<String> notes = step.notes().map(publication::keep).orElse(List.of());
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

  /** Only other changes follow one, so the population after it is never needed. */
  private void follow(Arrival.Change change) {
    Boundary boundary = Boundary.between(change.removed(), change.added(), shape, session);
    long open = snapshots.isEmpty() ? 0 : snapshots.lastEntry().getValue().rows();
    long rows = open + change.added().count() - change.removed().count();
    SnapshotGuards.deletions(work, change.time(), change.source(), rows, boundary.deleted(), open)
        .ifPresent(problem -> work.problems().addAll(List.of(problem)));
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

  /** Lists every key again once that is no more than the changes since it last did. */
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
        .map(
            all ->
                new Marks(
                    publication.keep(all.rows().conformTo(shape.marked())), all.count(), true))
        .orElseGet(() -> new Marks(publication.keep(boundary.marks(shape)), changed, false));
  }
}
