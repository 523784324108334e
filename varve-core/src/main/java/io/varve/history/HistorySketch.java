package io.varve.history;

import io.varve.Explanation.Stage;
import io.varve.Time;
import io.varve.catalog.Pins;
import io.varve.engine.Run;
import io.varve.engine.Session;
import io.varve.plan.Plan;
import io.varve.plan.Weighted;
import io.varve.sql.HistoryClauses;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;

/**
 * The stages of a history's usual run, for reading: names stand for files and for earlier stages.
 */
public final class HistorySketch {
  private HistorySketch() {}

  public static List<Stage> of(StoredHistory history, Pins pins, Run run) {
    Work work = Work.on(history, run);
    Shape shape = history.shape();
    Output output = shape.output();
    Intervals intervals = new Intervals(shape);
    Plan window = window(work, shape, pins);
    Plan observed = named("window", window);
    Plan stored = new Plan.Held(history.name().replace('.', '_'), shape.columns(), 0);
    Versions versions = Versions.of(shape, stored);
    HistoryClauses.Kind kind = history.definition().kind();
    Plan boundary =
        switch (kind) {
          case SNAPSHOTS -> versions.where(versions.isOpen()).select(shape.dataNames());
          case EVENTS ->
              stored
                  .filter(stored.ref(output.active()))
                  .joinMatching(Plan.Join.Kind.SEMI, observed, shape.key());
          case COMMITS -> new Plan.Held("removed_rows", shape.data(), 0).select(shape.dataNames());
        };
    Plan before = named("boundary", boundary);
    boolean events = kind == HistoryClauses.Kind.EVENTS;
    Plan transitions =
        events
            ? Squash.points(before, observed.conformTo(EventLog.columns(shape)), shape)
            : Boundary.changes(before, observed, shape);
    Plan points =
        events
            ? named("transitions", transitions)
            : new Plan.Held("transitions", Intervals.transition(shape), 0);
    Weighted change =
        events
            ? Weighted.of(intervals.versions(points)).minus(Weighted.of(before))
            : intervals.change(
                intervals.touched(stored.filter(stored.ref(output.active())), points, List.of()),
                points,
                List.of());
    Ledger.Stages rows = history.ledger().stages();
    Session session = run.session();
    return List.of(
        new Stage("window", rows.window(), session.spell(window)),
        new Stage("boundary", rows.boundary(), session.spell(boundary)),
        new Stage("transitions", rows.transitions(), session.spell(transitions)),
        new Stage("intervals", rows.intervals(), session.spell(change.plan())));
  }

  private static Plan named(String stage, Plan plan) {
    return new Plan.Held(stage + "_rows", plan.columns(), 0);
  }

  private static Plan window(Work work, Shape shape, Pins pins) {
    Loading loading = work.definition().loading();
    Optional<SourceTable> source =
        Optional.ofNullable(work.definition().table())
            .map(name -> new SourceTable(work, pins.get(name)));
    Intake intake =
        new Intake(work, shape, loading, source.map(SourceTable::offer).stream().toList());
    Plan rows = new Plan.Held("new_rows", intake.wanted(), 0);
    HistoryClauses.Counter counter = loading.version();
    if (source.isPresent() && counter != null) {
      rows = new VersionWindow(work, source.get(), counter).sketch(rows);
    }
    boolean timed = loading.asOfColumn() != null || rows.scope().has(Observed.TIME);
    Time time = timed ? null : work.ledger().last().orElse(Time.of(LocalDate.EPOCH));
    return intake.project(rows, time, "").select(Observed.names(shape));
  }
}
