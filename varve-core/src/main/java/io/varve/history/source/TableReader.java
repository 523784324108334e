package io.varve.history.source;

import io.varve.Time;
import io.varve.history.algebra.CountedRows;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.algebra.ObservationColumns.Kind;
import io.varve.history.definition.HistorySchema;
import io.varve.history.run.Checked;
import io.varve.history.run.Problems;
import io.varve.history.run.RunContext;
import io.varve.history.run.StoredObservations;
import io.varve.history.source.HistorySource.Reading;
import io.varve.history.source.HistorySource.Skipped;
import io.varve.history.source.TableSource.Difference;
import io.varve.history.state.Ledger;
import io.varve.history.state.Ledger.Slot;
import io.varve.history.state.PerValues;
import io.varve.history.state.SourceProgress;
import io.varve.history.validate.Arrival;
import io.varve.history.validate.Guards;
import io.varve.history.validate.Window;
import io.varve.history.validate.WithdrawnRows;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.sql.syntax.HistoryClauses;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;

/**
 * Turns the change of a source table into new observations, and checks it against those that were
 * admitted.
 *
 * @param requestedSkips the times that the request skips, including those that the history has
 *     settled
 * @param versions present, like {@code bounds}, if the source has a VERSION column
 */
record TableReader(
    RunContext context,
    PinnedTable source,
    Set<Time> requestedSkips,
    HistorySchema schema,
    StoredObservations past,
    Optional<VersionWindow> versions,
    Optional<VersionWindow.Bounds> bounds) {
  /**
   * The new observations.
   *
   * @param mixed whether some may be of another kind than {@code SEEN}
   * @param fates what has become of the withdrawn slots
   */
  private record Arrived(
      Plan rows, boolean mixed, List<Ledger.Withdrawn> fates, Problems problems) {}

  /**
   * Reads the table.
   *
   * @param inWindow the added rows whose version is to be admitted
   */
  Reading read(Difference difference, Plan inWindow) {
    ObservationReader reader =
        new ObservationReader(
            context, schema, context.definition().loading(), List.of(source.sourceSchema()));
    Arrived arrived = arrived(difference, inWindow, reader);
    Skipped skipped = new Skipped(skipped(arrived.rows()), arrived.rows());
    Plan rows = PerValues.in(Plan.Join.Kind.ANTI, arrived.rows(), skipped.slots(), schema);
    Ledger ledger =
        past.ledger()
            .withdrawing(arrived.fates())
            .withdrawing(skipped.withdrawn())
            .withPosition(
                source.reached(bounds.map(VersionWindow.Bounds::next).orElse(null), null));
    BiFunction<Window, Problems, Reading> reading =
        (window, times) ->
            new Reading(
                window,
                SourceProgress.of(ledger),
                List.of(skipped),
                reader,
                arrived.problems().and(times));
    Guards guards = new Guards(context);
    if (context.definition().kind() == HistoryClauses.Kind.EVENTS) {
      return reading.apply(
          new Window.Events(rows, source.name(), Set.of()), guards.checkEventTimes(ledger));
    }
    NavigableMap<Time, Arrival> arrivals = new TreeMap<>();
    CountedRows.byTime(rows, arrived.mixed(), context.session())
        .forEach((time, its) -> arrivals.put(time, snapshot(time, its)));
    return reading.apply(
        new Window.Snapshots(arrivals), guards.checkTimes(ledger, arrivals.keySet()));
  }

  private Arrival snapshot(Time time, CountedRows rows) {
    return new Arrival.Delivered(
        time,
        "the snapshot of " + time + " in " + source.name(),
        Map.of(),
        schema.dataNames().stream()
            .filter(name -> !source.sourceSchema().names().contains(name))
            .toList(),
        () -> Checked.of(rows));
  }

  private Arrived arrived(Difference difference, Plan inWindow, ObservationReader reader) {
    boolean whole = difference.whole();
    List<Problems> found = new ArrayList<>();
    bounds.ifPresent(fixed -> found.add(fixed.problems()));
    CountedRows observed =
        reader.observe(inWindow, source.name()).reportTo(found::add).orElseThrow();
    // With neither a change nor a τ, old rows are among the new ones.
    boolean withOld = whole && !counted();
    Plan rows =
        withOld
            ? withoutWithdrawn(observed.rows()).reportTo(found::add).orElseThrow()
            : observed.rows();

    ObservationReader rereader = reader.rereading();
    Redeliveries.Found again =
        new Redeliveries(
                context,
                schema,
                source,
                each -> rereader.observe(reached(each), source.name()).get().rows(),
                this::processed)
            .find(difference.change(), rows);
    LoadedObservations admitted = new LoadedObservations(context, schema, past);
    found.add(again.problems());
    found.add(
        audit(
            difference,
            again.slots(),
            new SourceAudit(context, schema, source, rereader, admitted),
            reader));

    if (!again.slots().isEmpty()) {
      rows = Plan.union(List.of(rows, again.rows()));
    }
    if (whole || !past.snapshots().isEmpty()) {
      rows = admitted.lacking(withoutKnownErased(rows), withOld);
    }
    return new Arrived(
        rows, observed.mixed() || !again.slots().isEmpty(), again.fates(), Problems.all(found));
  }

  /** Refuses the rows that the table has taken back, and those that came with a version up to τ. */
  private Problems audit(
      Difference difference, Set<Slot> redelivered, SourceAudit audit, ObservationReader reader) {
    boolean whole = difference.whole();
    List<Problems> found = new ArrayList<>();
    difference.removed().map(this::processed).map(audit::checkRemoved).ifPresent(found::add);
    if (whole && context.ledger().position() != null) {
      found.add(audit.checkAll());
    }
    if (counted()) {
      Checked<CountedRows> late =
          (whole ? audit.rereader() : reader).observe(processed(difference.added()), source.name());
      found.add(whole ? Problems.NONE : late.problems());
      found.add(
          audit.checkLateRows(
              late.get().rows(),
              whole ? context.ledger().withdrawnSlots() : redelivered,
              whole,
              "that came after "
                  + context.name()
                  + " had processed their version (through "
                  + source.position().orElseThrow().bound()
                  + ")",
              "delete them, and deliver them again with a higher version"));
    }
    return Problems.all(found);
  }

  /** Whether there is a VERSION column, and τ is known from an earlier run. */
  private boolean counted() {
    return versions.filter(VersionWindow::continues).isPresent();
  }

  private Plan processed(Plan rows) {
    return versions.map(window -> window.processed(rows)).orElse(rows);
  }

  private Plan reached(Plan rows) {
    return versions.map(window -> window.reached(rows, bounds.orElseThrow())).orElse(rows);
  }

  /** The slots among these rows that this run skips. */
  private List<Slot> skipped(Plan rows) {
    List<Expr> skipped =
        context.runOptions().skipped().stream()
            // In a history of days, a time of day is not its day.
            .filter(time -> HistorySchema.time(schema.literal(time).value()).equals(time))
            .map(time -> rows.ref(ObservationColumns.TIME).equalTo(schema.literal(time)))
            .toList();
    return skipped.isEmpty()
        ? List.of()
        : PerValues.of(rows.filter(Expr.any(skipped)), schema, context.session());
  }

  /**
   * Leaves out the withdrawn times. If one has other rows now, only the user can tell which of them
   * belong.
   */
  private Checked<Plan> withoutWithdrawn(Plan rows) {
    List<Slot> withdrawn =
        context.ledger().withdrawnSlots().stream()
            .filter(slot -> !context.runOptions().accepted().contains(slot.time()))
            .toList();
    if (withdrawn.isEmpty()) {
      return Checked.of(rows);
    }
    Guards guards = new Guards(context);
    Plan theirs =
        ObservationColumns.real(PerValues.in(Plan.Join.Kind.SEMI, rows, withdrawn, schema));
    Plan unknown = new WithdrawnRows(context, schema, past).others(theirs);
    List<Problems> found =
        PerValues.of(
                new LoadedObservations(context, schema, past).lacking(unknown, true),
                schema,
                context.session())
            .stream()
            .map(Slot::time)
            .distinct()
            .filter(time -> !requestedSkips.contains(time))
            .map(
                time ->
                    Problems.data(
                        "the change of %s is gone, and it has rows for %s that %s has not seen, after withdrawing that time"
                            .formatted(source.name(), time, context.name()),
                        "give %s to admit all its rows of that time, or %s to pass over them%s"
                            .formatted(
                                guards.option("accept", time),
                                guards.option("skip", time),
                                guards.where())))
            .toList();
    return Checked.of(
        PerValues.in(Plan.Join.Kind.ANTI, rows, withdrawn, schema), Problems.all(found));
  }

  /** Rows of erased keys add nothing to a snapshot that is loaded. */
  private Plan withoutKnownErased(Plan rows) {
    if (context.ledger().erased().isEmpty()) {
      return rows;
    }
    List<Slot> loaded =
        past.snapshots().values().stream()
            .flatMap(
                snapshot ->
                    snapshot.parts().stream().map(part -> new Slot(snapshot.time(), part.per())))
            .toList();
    return Plan.union(
        List.of(
            rows.filter(Kind.ERASED.of(rows.scope()).not()),
            PerValues.in(Plan.Join.Kind.ANTI, Kind.ERASED.among(rows), loaded, schema)));
  }
}
