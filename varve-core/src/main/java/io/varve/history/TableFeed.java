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
  private final Work work;
  private final SourceTable source;
  private final Pins pins;
  private final Map<String, Long> controls = new TreeMap<>();
  private Optional<VersionWindow> versions = Optional.empty();

  TableFeed(Work work, SourceTable source, Pins pins) {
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
    guards.checkColumns(shape, offers(), past.versions().shape().dataNames());
    work.problems().throwIfAny();
    Population rows = arrived(shape, intake, past);
    Set<Time> skipped = work.admission().skipped();
    if (!skipped.isEmpty()) {
      Plan named =
          rows.rows()
              .filter(
                  Expr.any(
                      skipped.stream()
                          .map(time -> rows.rows().ref(Observed.TIME).equalTo(shape.literal(time)))
                          .toList()));
      List<Slot> slots = Slots.of(named, shape, work.session());
      slots.forEach(work.draft()::withdraw);
      return window(
          new Population(
              Slots.in(Plan.Join.Kind.ANTI, rows.rows(), slots, shape),
              0,
              rows.held(),
              rows.mixed()),
          guards);
    }
    return window(rows, guards);
  }

  private Window window(Population rows, Guards guards) {
    if (work.definition().kind() == HistoryClauses.Kind.EVENTS) {
      return new Window.Events(rows.rows(), source.name(), Set.of());
    }
    NavigableMap<Time, Arrival> arrivals = new TreeMap<>();
    rows.byTime(work.session())
        .forEach(
            (time, its) ->
                arrivals.put(
                    time,
                    new Arrival.Delivered(
                        time,
                        "the snapshot of " + time + " in " + source.name(),
                        Map.of(),
                        () -> Optional.of(its))));
    guards.checkTimes(arrivals.keySet());
    return new Window.Snapshots(arrivals);
  }

  /** The new observations. Their count is not known. */
  private Population arrived(Shape shape, Intake intake, Past past) {
    versions =
        Optional.ofNullable(work.definition().loading().version())
            .map(counter -> new VersionWindow(work, source, counter));
    Optional<Changes.Available> change = change();
    boolean whole = change.isEmpty();
    Optional<Weighted> net =
        change
            .filter(found -> !found.onlyAdds())
            .map(
                found ->
                    new Weighted(work.session().hold(source.rowsOf(found).consolidate().plan())));
    Plan added =
        net.map(rows -> SourceTable.side(rows, true))
            .orElseGet(
                () ->
                    change
                        .map(found -> source.rowsOf(found).withoutWeights())
                        .orElseGet(source::rows));
    Population arrived =
        intake.observe(
            versions.map(window -> window.open(added, whole, pins)).orElse(added), source.name());

    Intake quiet = intake.quiet();
    Admitted admitted = new Admitted(work, shape, past);
    SourceAudit audit = new SourceAudit(work, shape, source, quiet, admitted);
    List<Slot> withdrawn = work.ledger().withdrawnSlots();
    boolean counted = versions.filter(VersionWindow::continues).isPresent();
    Plan rows = arrived.rows();
    if (whole && !counted && !withdrawn.isEmpty()) {
      work.listener()
          .warning(
              "the change of "
                  + source.name()
                  + " is gone, so rows of the times that "
                  + work.name()
                  + " retracted or skipped are passed over; accept such a time to admit it");
      rows = Slots.in(Plan.Join.Kind.ANTI, rows, withdrawn, shape);
    }
    Redeliveries.Found again =
        new Redeliveries(
                work,
                shape,
                source,
                each -> quiet.observe(reached(each), source.name()).rows(),
                this::processed)
            .find(change, rows);
    if (net.isPresent()) {
      audit.checkRemoved(processed(SourceTable.side(net.get(), false)));

    } else if (whole && work.ledger().position() != null) {
      audit.checkAll();
    }
    if (counted) {
      audit.checkStragglers(
          (whole ? quiet : intake).observe(processed(added), source.name()).rows(),
          whole ? withdrawn : again.slots(),
          whole,
          "that came after "
              + work.name()
              + " had processed their version (through "
              + source.position().orElseThrow().bound()
              + ")",
          "delete them, and deliver them again with a higher version");
    }
    if (!again.slots().isEmpty()) {
      rows = Plan.union(List.of(rows, again.rows()));
    }
    if (whole || !past.snapshots().isEmpty()) {
      rows = admitted.lacking(withoutKnownErased(rows, shape, past), whole && !counted);
    }
    return new Population(rows, 0, List.of(), arrived.mixed() || !again.slots().isEmpty());
  }

  private Optional<Changes.Available> change() {
    boolean sameCounter =
        versions
            .map(VersionWindow::continues)
            .orElseGet(() -> source.position().map(Position::counter).isEmpty());
    return source
        .position()
        .filter(unused -> sameCounter)
        .map(at -> Changes.since(at.version(), source.table()))
        .filter(Changes.Available.class::isInstance)
        .map(Changes.Available.class::cast);
  }

  private Plan processed(Plan rows) {
    return versions.map(window -> window.processed(rows)).orElse(rows);
  }

  private Plan reached(Plan rows) {
    return versions.map(window -> window.reached(rows)).orElse(rows);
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
