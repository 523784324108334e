package io.varve.history.merge;

import static java.util.Objects.requireNonNull;

import io.varve.Problem;
import io.varve.Time;
import io.varve.engine.Session;
import io.varve.history.algebra.CountedRows;
import io.varve.history.algebra.SnapshotDiff;
import io.varve.history.definition.HistorySchema;
import io.varve.history.merge.SnapshotLookahead.Foreseen;
import io.varve.history.run.Problems;
import io.varve.history.run.RunContext;
import io.varve.history.run.StateWriter;
import io.varve.history.run.StoredObservations;
import io.varve.history.state.Ledger;
import io.varve.history.state.Ledger.Marks;
import io.varve.history.state.Ledger.Part;
import io.varve.history.state.Ledger.Snapshot;
import io.varve.history.validate.Arrival;
import io.varve.history.validate.Frontiers;
import io.varve.history.validate.Guards;
import io.varve.plan.Plan;
import io.varve.sql.syntax.HistoryClauses;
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
 * predecessor wherever either is new. However many snapshots wait, only two large ones are
 * materialized at once.
 */
public final class SnapshotMerger {
  /**
   * What is to be merged.
   *
   * @param ledger the ledger so far, which has the snapshots of {@code past}
   * @param problems those that the run has found so far
   */
  public record Input(
      StoredObservations past,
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

  private final RunContext context;
  private final HistorySchema schema;
  private final StoredObservations past;
  private final Input input;
  private final Session session;
  private final Guards guards;
  private final Frontiers frontiers;
  private final SnapshotAssembler assembler;
  private final SnapshotLookahead lookahead;
  private final NavigableMap<Time, Snapshot> snapshots = new TreeMap<>();
  private final Transitions transitions;
  private int admitted;
  private Problems problems;

  /**
   * The keys before the next time. They are rebuilt from the stored versions only if that time
   * needs them.
   */
  private Supplier<CountedRows> previous;

  private Runnable releasePrevious = () -> {};
  private boolean previousIsNew;
  private boolean previousWasUnreadable;

  /** The step of the time before, if a guard refused it. */
  private @Nullable SnapshotStep refused;

  private SnapshotMerger(RunContext context, HistorySchema schema, Input input) {
    this.context = context;
    this.schema = schema;
    this.input = input;
    past = input.past();
    problems = input.problems();
    session = context.session();
    guards = new Guards(context);
    frontiers = new Frontiers(context, schema, input.ledger().freeze());
    assembler = new SnapshotAssembler(context, schema, past, guards);

    lookahead = new SnapshotLookahead(context, schema, input.arrivals(), past.snapshots());
    transitions = new Transitions(schema, session);
    previous = () -> CountedRows.of(Plan.empty(schema.data()), 0);
  }

  /**
   * Compares what arrives with its neighbours in time.
   *
   * @param restate whether to compare every snapshot anew
   */
  static Result compare(RunContext context, HistorySchema schema, Input input, boolean restate) {
    return new SnapshotMerger(context, schema, input).compare(input.arrivals(), restate);
  }

  private Result compare(NavigableMap<Time, Arrival> arrivals, boolean restate) {
    NavigableSet<Time> times = new TreeSet<>(past.snapshots().keySet());
    times.addAll(arrivals.keySet());

    long steps = (restate ? times.size() : arrivals.size()) + 1L;
    long done = 0;
    for (Time time : times) {
      if (restate || arrivals.containsKey(time)) {
        context.listener().progress(context.name(), done++, steps);
      }
      advance(past.snapshots().get(time), arrivals.get(time), restate);
    }
    context.listener().progress(context.name(), steps, steps);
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
          Optional<Foreseen> foreseen =
              problems.isEmpty() ? lookahead.at(delivered.time(), previous) : Optional.empty();
          Optional<MergedSnapshot> merged =
              lookahead
                  .take(delivered)
                  .flatMap(
                      rows ->
                          assembler.with(loaded, delivered, rows, foreseen.map(Foreseen::groups)))
                  .reportTo(this::report);
          previousWasUnreadable |= merged.isEmpty();
          merge(loaded, merged, foreseen.map(Foreseen::step), restate);
        },
        this::follow,
        retraction ->
            merge(
                loaded,
                Optional.of(assembler.without(requireNonNull(loaded), retraction.parts())),
                Optional.empty(),
                restate));
  }

  private void merge(
      @Nullable Snapshot loaded,
      Optional<MergedSnapshot> merged,
      Optional<SnapshotStep> foreseen,
      boolean restate) {
    if (merged.isPresent() && merged.get().altered().isEmpty()) {
      merged.get().rows().release(session);
      if (loaded != null) {
        keep(loaded.withParts(merged.get().parts()), restate);
      }
    } else if ((merged.isEmpty() || !admit(merged.get(), foreseen, loaded != null))
        && loaded != null) {
      keep(loaded, restate);
    }
  }

  private void keep(Snapshot loaded, boolean restate) {
    previousWasUnreadable = false;
    if ((!previousIsNew && !restate) || frontiers.freeze().adopts(loaded.time())) {
      snapshots.put(loaded.time(), loaded);
      setPrevious(() -> past.keysAt(loaded), () -> {});
      return;
    }
    MergedSnapshot merged = MergedSnapshot.of(loaded, past);
    CountedRows before = previous.get();
    SnapshotStep.from(before, merged, context, schema)
        .reportTo(this::report)
        .ifPresent(step -> take(before, step, merged, true));
    // A complete snapshot leaves the same keys, whatever came before it.
    previousIsNew = !schema.per().isEmpty() || loaded.hasRejectedKeys();
  }

  private boolean admit(MergedSnapshot merged, Optional<SnapshotStep> foreseen, boolean wasLoaded) {
    if (!passes(frontiers.checkSnapshot(merged.time(), merged.altered(), merged.source()))
        || !admitsTime(merged, wasLoaded)) {
      merged.rows().release(session);
      return false;
    } else if (merged.parts().isEmpty()) {
      transitions.withdraw(merged.time());
    } else {
      CountedRows before = previous.get();
      Optional<SnapshotStep> step =
          foreseen.or(
              () -> SnapshotStep.from(before, merged, context, schema).reportTo(this::report));
      if (step.isEmpty()) {
        previousWasUnreadable = true;
        return false;
      }
      // Across a snapshot that could not be read, many deletions say nothing about this one.
      boolean judged = !previousWasUnreadable || merged.rows().count() == 0;
      if (judged && !passesGuards(merged, before, step.get())) {
        return false;
      } else if (!passes(
          frontiers.checkKeys(
              merged.time(),
              merged.altered(),
              merged.source(),
              merged.rows().rows(),
              before,
              step.get().after(),
              past))) {
        step.get().release(session);
        return false;
      }
      take(before, step.get(), merged, wasLoaded);
    }
    admitted++;
    previousIsNew = true;
    previousWasUnreadable = false;
    return true;
  }

  private boolean admitsTime(MergedSnapshot merged, boolean wasLoaded) {
    return wasLoaded
        || context.definition().kind() == HistoryClauses.Kind.COMMITS
        || passes(guards.checkNotAhead(merged.time(), merged.source()));
  }

  /** A snapshot that is refused only because the one before it was gets no message of its own. */
  private boolean passesGuards(MergedSnapshot merged, CountedRows before, SnapshotStep step) {
    List<Problem> found = judge(merged, before, step);
    SnapshotStep earlier = refused;
    if (!found.isEmpty() && (earlier == null || !follows(earlier.after(), merged))) {
      report(Problems.of(found));
    }
    if (earlier != null) {
      earlier.release(session);
    }
    refused = found.isEmpty() ? null : step;
    return found.isEmpty();
  }

  private List<Problem> judge(MergedSnapshot merged, CountedRows before, SnapshotStep step) {
    return new SnapshotGuards(context, schema, merged, before, step, snapshots.values()).problems();
  }

  private boolean follows(CountedRows before, MergedSnapshot merged) {
    return before.count() > 0
        && SnapshotStep.from(before, merged, context, schema)
            .reportTo(this::report)
            .filter(step -> judge(merged, before, step).isEmpty())
            .isPresent();
  }

  private void take(
      CountedRows before, SnapshotStep step, MergedSnapshot merged, boolean wasLoaded) {
    CountedRows after = step.after();
    List<String> hiddenObservations = step.hiddenObservations().map(this::write).orElse(List.of());
    Marks uncomparedValues = uncomparedValues(step.boundary(), Optional.of(after));
    snapshots.put(
        merged.time(),
        new Snapshot(
            merged.time(),
            after.count(),
            merged.columns(),
            merged.parts(),
            uncomparedValues,
            hiddenObservations,
            step.hasRejectedKeys()));
    transitions.add(
        merged.time(), step.boundary(), wasLoaded, merged.rows().count(), before.count());
    setPrevious(() -> after, () -> after.release(session));
  }

  /**
   * A change is followed only by other changes, so the full set of keys after it is never needed.
   */
  private void follow(Arrival.Change change) {
    SnapshotDiff boundary = change.difference();
    long open = snapshots.isEmpty() ? 0 : snapshots.lastEntry().getValue().rows();
    long rows = open + boundary.added() - boundary.deleted();
    SnapshotGuards.deletions(
            context, change.time(), change.source(), rows, boundary.deleted(), open)
        .ifPresent(problem -> report(Problems.of(List.of(problem))));
    List<Part> parts = List.of(new Part(List.of(), rows, List.of(), null, false));
    snapshots.put(
        change.time(),
        new Snapshot(
            change.time(),
            rows,
            List.of(),
            parts,
            uncomparedValues(boundary, Optional.empty()),
            List.of(),
            false));
    transitions.add(
        change.time(),
        boundary,
        false,
        boundary.rowsCome() + boundary.rowsLeft(),
        boundary.rowsLeft());
    admitted++;
  }

  private void setPrevious(Supplier<CountedRows> keys, Runnable release) {
    releasePrevious.run();
    previous = keys;
    releasePrevious = release;
  }

  /**
   * Stores the uncompared values that changed. Once those changes outnumber the keys, it stores the
   * values of every key again.
   */
  private Marks uncomparedValues(SnapshotDiff boundary, Optional<CountedRows> after) {
    long changed = boundary.uncomparedChanges();
    if (changed == 0) {
      return Marks.NONE;
    }
    long since =
        Ledger.withUncomparedValues(snapshots).stream()
            .map(Snapshot::uncomparedValues)
            .filter(uncomparedValues -> !uncomparedValues.complete())
            .mapToLong(Marks::rows)
            .sum();
    return after
        .filter(all -> since + changed >= all.count())
        .map(
            all ->
                new Marks(
                    write(all.rows().conformTo(schema.keyAndUncompared())), all.count(), true))
        .orElseGet(() -> new Marks(write(boundary.uncomparedValues(schema)), changed, false));
  }
}
