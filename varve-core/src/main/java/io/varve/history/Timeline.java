package io.varve.history;

import io.varve.Time;
import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.history.Ledger.Marks;
import io.varve.history.Ledger.Snapshot;
import io.varve.plan.Plan;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Walks the times in order, and compares each with its predecessor wherever either is new. A
 * backlog costs the sum of its steps, and holds two snapshots at once.
 */
final class Timeline {
  /** Keeps the union that gathers the steps' results well within what an engine will parse. */
  private static final int MOST_PARTS = 64;

  /** What was loaded before. */
  interface Past {
    /**
     * A loaded snapshot's rows in the new shape; nothing if they do not convert, which is then
     * noted.
     */
    Optional<Population> at(Snapshot snapshot);
  }

  private record Step(Population after, Boundary boundary) {}

  private final Shape shape;
  private final Loading loading;
  private final Past past;
  private final Guards guards;
  private final Problems problems;
  private final Session session;
  private final Function<Plan, List<Path>> writeState;

  private final NavigableMap<Time, Snapshot> snapshots = new TreeMap<>();
  private final List<Time> redone = new ArrayList<>();
  private final List<Plan> transitions = new ArrayList<>();
  private final List<Plan.Held> behindTransitions = new ArrayList<>();
  private @Nullable Time first;
  private Optional<Plan> closedVersions = Optional.empty();
  private int admitted;

  /** The population before the next time. It is read from the past only if that time needs it. */
  private Supplier<Optional<Population>> previous;

  private Runnable releasePrevious = () -> {};
  private boolean previousIsNew;
  private boolean previousWasUnreadable;

  Timeline(
      Shape shape,
      Loading loading,
      Past past,
      Guards guards,
      Problems problems,
      Session session,
      Function<Plan, List<Path>> writeState) {
    this.shape = shape;
    this.loading = loading;
    this.past = past;
    this.guards = guards;
    this.problems = problems;
    this.session = session;
    this.writeState = writeState;
    previous = () -> Optional.of(Population.of(Plan.empty(shape.data()), 0));
  }

  /**
   * Takes the next time.
   *
   * @param restate whether to compare a loaded snapshot anew even though its predecessor is as it
   *     was
   */
  void advance(@Nullable Snapshot loaded, @Nullable Arrival arrival, boolean restate) {
    Snapshot standing = arrival == null ? loaded : arrive(arrival, loaded);
    if (standing == null || snapshots.containsKey(standing.time())) {
      return;
    }
    previousWasUnreadable = false;
    if (previousIsNew || restate) {
      past.at(standing)
          .flatMap(rows -> step(previous, rows, "the snapshot of " + standing.time()))
          .ifPresent(step -> take(step, standing, true));
    } else {
      snapshots.put(standing.time(), standing);
      setPrevious(() -> past.at(standing), () -> {});
    }
    previousIsNew = false;
  }

  /** Admits an arrival if it may be, and returns the snapshot that stands for its time. */
  private @Nullable Snapshot arrive(Arrival arrival, @Nullable Snapshot loaded) {
    Optional<Population> rows = arrival.read();
    if (loaded != null && rows.isPresent()) {
      Optional<Step> against = step(() -> past.at(loaded), rows.get(), arrival.toString());
      long differing = against.map(step -> step.boundary().changes().rows()).orElse(0L);
      against.ifPresent(step -> session.release(step.boundary().changes()));
      rows = against.map(Step::after);
      if (rows.isPresent() && (differing == 0 || !guards.mayReplace(arrival, loaded, differing))) {
        rows.get().release(session);
        return snapshot(arrival, loaded.rows()).withMarks(loaded.marks());
      }
    }
    Optional<Step> judged = rows.flatMap(after -> step(previous, after, arrival.toString()));
    if (judged.isEmpty()) {
      previousWasUnreadable = true;
      return loaded;
    }
    Step step = judged.get();
    long open = snapshots.isEmpty() ? 0 : snapshots.lastEntry().getValue().rows();
    long count = step.after().count();
    // Across a snapshot that could not be read, many deletions say nothing about this one.
    if (!(previousWasUnreadable && count > 0)
        && !guards.admits(arrival, count, step.boundary().deleted(), open)) {
      step.after().release(session);
      session.release(step.boundary().changes());
      return loaded;
    }
    Snapshot snapshot = snapshot(arrival, count);
    take(step, snapshot, loaded != null);
    admitted++;
    previousIsNew = true;
    previousWasUnreadable = false;
    return snapshot;
  }

  private Snapshot snapshot(Arrival arrival, long rows) {
    return new Snapshot(
        arrival.time(), rows, arrival.allColumns(), arrival.files(), loading, Marks.NONE);
  }

  /** Most snapshots have no duplicates, and comparing shows that for free. */
  private Optional<Step> step(
      Supplier<Optional<Population>> earlier, Population after, String source) {
    return earlier
        .get()
        .flatMap(
            before -> {
              Boundary boundary = Boundary.between(before, after, shape, session);
              if (boundary.keysAreUnique()) {
                return Optional.of(new Step(after, boundary));
              }
              session.release(boundary.changes());
              return new Duplicates(shape, loading.precedence(), session, problems)
                  .resolve(after, source)
                  .map(
                      resolved ->
                          new Step(
                              resolved,
                              unique(Boundary.between(before, resolved, shape, session))));
            });
  }

  private static Boundary unique(Boundary boundary) {
    if (!boundary.keysAreUnique()) {
      throw VarveException.data(
          "the history's rows do not agree with its ledger", "run varve verify");
    }
    return boundary;
  }

  private void take(Step step, Snapshot old, boolean wasLoaded) {
    Time time = old.time();
    Population after = step.after();
    snapshots.put(
        time,
        new Snapshot(time, after.count(), old.columns(), old.files(), old.loading(), marks(step)));
    if (wasLoaded) {
      redone.add(time);
    }
    closedVersions =
        first == null && !wasLoaded ? step.boundary().closedVersions(shape) : Optional.empty();
    if (first == null) {
      first = time;
    }
    transitions.add(
        step.boundary().transitions(shape).extend(shape.literal(time).as(Intervals.TIME)));
    behindTransitions.add(step.boundary().changes());
    if (behindTransitions.size() == MOST_PARTS) {
      gather();
    }
    setPrevious(() -> Optional.of(after), () -> after.release(session));
  }

  private void gather() {
    List<Plan> recent =
        transitions.subList(transitions.size() - behindTransitions.size(), transitions.size());
    Plan.Held all = session.hold(Plan.union(recent));
    behindTransitions.forEach(session::release);
    behindTransitions.clear();
    recent.clear();
    transitions.add(all);
  }

  private void setPrevious(Supplier<Optional<Population>> population, Runnable release) {
    releasePrevious.run();
    previous = population;
    releasePrevious = release;
  }

  /** Lists every key again once that is no more than the changes since it last did. */
  private Marks marks(Step step) {
    long changed = step.boundary().marked();
    if (changed == 0 || !problems.isEmpty()) {
      return Marks.NONE;
    }
    long since =
        Ledger.markedSince(snapshots).stream()
            .map(Snapshot::marks)
            .filter(marks -> !marks.complete())
            .mapToLong(Marks::rows)
            .sum();
    boolean complete = since + changed >= step.after().count();
    Plan rows =
        complete ? step.after().rows().conformTo(shape.marked()) : step.boundary().marks(shape);
    List<String> files =
        writeState.apply(rows).stream().map(file -> file.getFileName().toString()).toList();
    return new Marks(files, complete ? step.after().count() : changed, complete);
  }

  List<Snapshot> snapshots() {
    return List.copyOf(snapshots.values());
  }

  /** How many arrivals brought other rows than their time had. */
  int admitted() {
    return admitted;
  }

  /** The first time compared, if any was. */
  Optional<Time> first() {
    return Optional.ofNullable(first);
  }

  /** The times compared that had been loaded before. */
  List<Time> redone() {
    return redone;
  }

  /** The transitions at every time compared. */
  Plan transitions() {
    return Plan.union(transitions);
  }

  /** All the stored versions that change, if the run was one step from the open versions. */
  Optional<Plan> closedVersions() {
    return closedVersions;
  }
}
