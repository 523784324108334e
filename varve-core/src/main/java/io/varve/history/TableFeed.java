package io.varve.history;

import static java.util.Objects.requireNonNull;

import io.varve.Time;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.catalog.Pins;
import io.varve.history.Ledger.Slot;
import io.varve.history.Observed.Kind;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Types;
import io.varve.plan.Weighted;
import io.varve.sql.HistoryClauses;
import io.varve.table.Changes;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Reads the snapshots or events that a table has gained, from its change since the last run. Where
 * that change is gone, it compares the whole table with what was admitted.
 */
final class TableFeed implements Feed {
  /**
   * What the table has done since the last run.
   *
   * @param change empty if it is not known, and then every row counts as added
   * @param removed empty if the change only adds, or is not known
   */
  private record Difference(
      Optional<Changes.Available> change, Plan added, Optional<Plan> removed) {
    boolean whole() {
      return change.isEmpty();
    }
  }

  /** The new observations, and whether some may be of another kind than {@code SEEN}. */
  private record Arrived(Plan rows, boolean mixed) {}

  private final Work work;
  private final SourceTable source;
  private final Pins pins;

  /** The times that the request skips, also those that are settled already. */
  private final Set<Time> waived;

  private final Map<String, Long> controls = new TreeMap<>();
  private Optional<VersionWindow> versions = Optional.empty();

  TableFeed(Work work, SourceTable source, Pins pins, Set<Time> waived) {
    this.waived = waived;
    this.work = work;
    this.source = source;
    this.pins = pins;
    work.definition().controls().forEach(name -> controls.put(name, pins.get(name).version()));
  }

  @Override
  public Optional<String> waiting() {
    return source.news().or(() -> source.position().map(Position::counter).flatMap(this::waiting));
  }

  private Optional<String> waiting(Position.Counter counter) {
    if (!counter.controls().equals(controls)) {
      return Optional.of(String.join(", ", controls.keySet()) + " changed");
    }
    String through = work.admission().through();
    return through != null
        ? Optional.of("through " + through)
        : Optional.ofNullable(counter.heldBack())
            .map(
                version ->
                    source.name() + " has versions from " + version + " that are not admitted yet");
  }

  @Override
  public List<Offer> offers() {
    return List.of(source.offer());
  }

  @Override
  public Type timeType() {
    String column = requireNonNull(work.definition().loading().asOfColumn());
    Type own = Offer.typeOf(column, offers()).orElseThrow();
    if (work.definition().timeType().isEmpty() && !Types.isTime(own)) {
      throw VarveException.usage(
          column + " gives the time, and is " + own,
          "use a DATE or TIMESTAMP column, or convert it with "
              + TypeHints.option(column, Type.DATE, work.spelling()));
    }
    return work.definition().timeType().orElse(own.equals(Type.DATE) ? Type.DATE : Type.TIMESTAMP);
  }

  @Override
  public Window read(Shape shape, Intake intake, Past past, Publication publication) {
    Guards guards = new Guards(work);
    guards.checkColumns(shape, offers(), past.versions().shape().parts());
    work.problems().throwIfAny();
    versions =
        Optional.ofNullable(work.definition().loading().version())
            .map(counter -> new VersionWindow(work, source, counter));
    Arrived arrived = arrived(difference(), shape, intake, past);
    Plan rows = withoutSkipped(arrived.rows(), shape, past, publication);
    if (work.definition().kind() == HistoryClauses.Kind.EVENTS) {
      guards.checkEventTimes();
      return new Window.Events(rows, source.name(), Set.of());
    }
    NavigableMap<Time, Arrival> arrivals = new TreeMap<>();
    Population.byTime(rows, arrived.mixed(), work.session())
        .forEach((time, its) -> arrivals.put(time, snapshot(time, its, shape)));
    guards.checkTimes(arrivals.keySet());
    return new Window.Snapshots(arrivals);
  }

  private Arrival snapshot(Time time, Population rows, Shape shape) {
    return new Arrival.Delivered(
        time,
        "the snapshot of " + time + " in " + source.name(),
        Map.of(),
        shape.dataNames().stream().filter(name -> !source.offer().names().contains(name)).toList(),
        () -> Optional.of(rows));
  }

  private Difference difference() {
    boolean sameCounter =
        versions
            .map(VersionWindow::continues)
            .orElseGet(() -> source.position().map(Position::counter).isEmpty());
    Optional<Changes.Available> change = sameCounter ? source.unreadChange() : Optional.empty();
    if (change.isEmpty()) {
      return new Difference(change, source.rows(), Optional.empty());
    }
    Weighted rows = source.rowsOf(change.get());
    if (change.get().onlyAdds()) {
      return new Difference(change, rows.withoutWeights(), Optional.empty());
    }
    Weighted net = new Weighted(work.session().hold(rows.consolidate().plan()));
    return new Difference(
        change, SourceTable.side(net, true), Optional.of(SourceTable.side(net, false)));
  }

  private Arrived arrived(Difference difference, Shape shape, Intake intake, Past past) {
    boolean whole = difference.whole();
    Plan added = difference.added();
    Population observed =
        intake.observe(
            versions.map(window -> window.open(added, whole, pins)).orElse(added), source.name());
    // With neither a change nor a τ, old rows are among the new ones.
    boolean withOld = whole && !counted();
    Plan rows = withOld ? withoutWithdrawn(observed.rows(), shape, past) : observed.rows();

    Intake quiet = intake.quiet();
    Redeliveries.Found again =
        new Redeliveries(
                work,
                shape,
                source,
                each -> quiet.observe(reached(each), source.name()).rows(),
                this::processed)
            .find(difference.change(), rows);
    Admitted admitted = new Admitted(work, shape, past);
    audit(difference, again.slots(), new SourceAudit(work, shape, source, quiet, admitted), intake);

    if (!again.slots().isEmpty()) {
      rows = Plan.union(List.of(rows, again.rows()));
    }
    if (whole || !past.snapshots().isEmpty()) {
      rows = admitted.lacking(withoutKnownErased(rows, shape, past), withOld);
    }
    return new Arrived(rows, observed.mixed() || !again.slots().isEmpty());
  }

  /** Notes the rows that the table has taken back, and those that came behind τ. */
  private void audit(
      Difference difference, Set<Slot> redelivered, SourceAudit audit, Intake intake) {
    boolean whole = difference.whole();
    difference.removed().map(this::processed).ifPresent(audit::checkRemoved);
    if (whole && work.ledger().position() != null) {
      audit.checkAll();
    }
    if (counted()) {
      Intake reading = whole ? audit.quiet() : intake;
      audit.checkStragglers(
          reading.observe(processed(difference.added()), source.name()).rows(),
          whole ? work.ledger().withdrawnSlots() : redelivered,
          whole,
          "that came after "
              + work.name()
              + " had processed their version (through "
              + source.position().orElseThrow().bound()
              + ")",
          "delete them, and deliver them again with a higher version");
    }
  }

  /** Whether there is a VERSION column, and τ is known from an earlier run. */
  private boolean counted() {
    return versions.filter(VersionWindow::continues).isPresent();
  }

  private Plan processed(Plan rows) {
    return versions.map(window -> window.processed(rows)).orElse(rows);
  }

  private Plan reached(Plan rows) {
    return versions.map(window -> window.reached(rows)).orElse(rows);
  }

  /** Notes the times that this run skips as withdrawn. */
  private Plan withoutSkipped(Plan rows, Shape shape, Past past, Publication publication) {
    List<Expr> skipped =
        work.admission().skipped().stream()
            // In a history of days, a time of day is not its day.
            .filter(time -> Shape.time(shape.literal(time).value()).equals(time))
            .map(time -> rows.ref(Observed.TIME).equalTo(shape.literal(time)))
            .toList();
    if (skipped.isEmpty()) {
      return rows;
    }
    List<Slot> slots = Slots.of(rows.filter(Expr.any(skipped)), shape, work.session());
    new WithdrawnRows(work, shape, past).add(slots, () -> rows, publication);
    return Slots.in(Plan.Join.Kind.ANTI, rows, slots, shape);
  }

  /** If a withdrawn time has other rows now, only the user can tell which of them belong. */
  private Plan withoutWithdrawn(Plan rows, Shape shape, Past past) {
    List<Slot> withdrawn =
        work.ledger().withdrawnSlots().stream()
            .filter(slot -> !work.admission().accepted().contains(slot.time()))
            .toList();
    if (withdrawn.isEmpty()) {
      return rows;
    }
    Guards guards = new Guards(work);
    Plan theirs = Observed.real(Slots.in(Plan.Join.Kind.SEMI, rows, withdrawn, shape));
    Plan unknown = new WithdrawnRows(work, shape, past).others(theirs);
    Slots.of(new Admitted(work, shape, past).lacking(unknown, true), shape, work.session()).stream()
        .map(Slot::time)
        .distinct()
        .filter(time -> !waived.contains(time))
        .forEach(
            time ->
                work.problems()
                    .data(
                        "the change of %s is gone, and it has rows for %s that %s has not seen, after withdrawing that time"
                            .formatted(source.name(), time, work.name()),
                        "give %s to admit all its rows of that time, or %s to pass over them%s"
                            .formatted(
                                guards.option("accept", time),
                                guards.option("skip", time),
                                guards.where())));
    return Slots.in(Plan.Join.Kind.ANTI, rows, withdrawn, shape);
  }

  /** Rows of erased keys add nothing to a snapshot that is loaded. */
  private Plan withoutKnownErased(Plan rows, Shape shape, Past past) {
    if (work.ledger().erased().isEmpty()) {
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
            Slots.in(Plan.Join.Kind.ANTI, Kind.ERASED.among(rows), loaded, shape)));
  }

  @Override
  public void finish(Shape shape) {
    work.draft().position =
        source.reached(versions.map(window -> window.next(controls)).orElse(null), null);
  }
}
