package io.varve.history;

import io.varve.Column;
import io.varve.Time;
import io.varve.files.Contents;
import io.varve.files.Conversion;
import io.varve.files.ReadOptions;
import io.varve.history.Ledger.Events;
import io.varve.history.Ledger.Snapshot;
import io.varve.history.Observed.Kind;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.ScanFile;
import io.varve.plan.Scope;
import io.varve.plan.SortKey;
import io.varve.plan.WindowCall;
import io.varve.sql.HistoryClauses.Precedence;
import io.varve.table.Places;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/**
 * The observations that were admitted before this run. They are rebuilt from the versions and the
 * ledger without the source, and converted to the history's new schema.
 */
final class Past {

  private static final String MARKED = "(marked)";

  private final Work work;
  private final Ledger ledger;
  private final Versions versions;
  private final Shape old;
  private final Shape shape;
  private final NavigableMap<Time, Snapshot> snapshots;

  Past(Work work, Ledger ledger, Versions versions, Shape shape) {
    this.work = work;
    this.ledger = ledger;
    this.versions = versions;
    this.old = versions.shape();
    this.shape = shape;
    snapshots = Collections.unmodifiableNavigableMap(ledger.byTime());
  }

  /** For work that leaves the columns as they are. */
  static Past of(StoredHistory history, Work work) {
    return new Past(work, history.ledger(), history.versions(), history.shape());
  }

  /** The ledger that describes the versions. After ADOPT it is not the stored one. */
  Ledger ledger() {
    return ledger;
  }

  /** Whether an open version can be closed where it is stored, without a search for it. */
  static boolean closesInPlace(Ledger ledger, Shape shape) {
    return !shape.output().markers() && ledger.freeze().adopted() == null;
  }

  /** The versions, in the schema that they were stored in. */
  Versions versions() {
    return versions;
  }

  NavigableMap<Time, Snapshot> snapshots() {
    return snapshots;
  }

  /** The keys that the history had at a snapshot's time, with the values last observed. */
  Population population(Snapshot snapshot) {
    Plan rows = stored(snapshot.time());
    List<Column> columns = new ArrayList<>(shape.data());
    if (rows.scope().has(Versions.OPENED) && shape.merelyExtends(old)) {
      rows.scope().named(Versions.OF_VERSION).forEach(column -> columns.add(column.column()));
    }
    return fit(Population.of(rows, snapshot.rows()), columns);
  }

  /** The observations that a snapshot delivered. */
  Population observed(Snapshot snapshot) {
    Plan all =
        stored(snapshot.time())
            .select(old.dataNames())
            .extend(old.literal(snapshot.time()).as(Observed.TIME));
    if (old.per().isEmpty() && snapshot.notes().isEmpty()) {
      return fit(
          Population.of(Observed.as(Kind.SEEN, all, old), snapshot.rows()),
          Observed.located(shape));
    }
    Plan notes = work.state(snapshot.notes(), Observed.columns(old));
    Plan shown =
        Slots.ofParts(Plan.Join.Kind.SEMI, all, snapshot.parts(), old)
            .joinMatching(Plan.Join.Kind.ANTI, Kind.REJECTED.among(notes), old.key());
    Plan hidden = notes.filter(notes.ref(Observed.KIND).atMost(Kind.REJECTED.literal()));
    Plan.Held rows =
        work.session()
            .hold(
                Plan.union(
                    List.of(
                        Observed.as(Kind.SEEN, ranked(shown, notes), old),
                        hidden.conformTo(Observed.located(old)))));
    return fit(Population.of(rows, true), Observed.located(shape));
  }

  private Plan ranked(Plan shown, Plan notes) {
    if (old.precedence() == null) {
      return shown;
    }
    Plan usual = Kind.USUAL_RANK.among(notes);
    Plan rows =
        shown
            .joinMatching(Plan.Join.Kind.LEFT, Kind.RANK.among(notes), old.key())
            .joinMatching(
                Plan.Join.Kind.LEFT,
                usual.project(List.of(usual.ref(Observed.PRECEDENCE).as("(usual)"))),
                List.of());
    List<Named> outputs = new ArrayList<>(shown.scope().named());
    outputs.add(
        new Expr.If(
                rows.ref(Observed.KIND).isNull(),
                rows.ref("(usual)"),
                rows.ref(Observed.PRECEDENCE))
            .as(Observed.PRECEDENCE));
    return rows.project(outputs);
  }

  /** The events of some runs, in the columns of the {@link EventLog}. */
  Plan events(List<Events> runs) {
    Plan rows =
        work.state(
            runs.stream().flatMap(run -> run.files().stream()).toList(), Observed.logged(old));
    return fit(rows, Observed.logged(shape));
  }

  /** Converts rows of the stored schema to columns of the new one. */
  Plan fit(Plan rows, List<Column> columns) {
    return fit(Population.of(rows, 0), columns).rows();
  }

  private Population fit(Population rows, List<Column> columns) {
    if (shape.merelyExtends(old)) {
      return new Population(
          rows.rows().conformTo(columns), rows.count(), rows.held(), rows.mixed());
    }
    ReadOptions options = work.definition().loading().readOptions().failingOnBadRows();
    Precedence precedence = work.definition().loading().precedence();
    PrecedenceParts parts =
        new PrecedenceParts(precedence == null ? List.of() : precedence.columns(), columns);
    Contents converted =
        Conversion.of(
            work.session(), parts.split(rows.rows()), parts.columns(), options, work.name());
    Problems.of(converted.problems()).throwIfAny();
    return new Population(
        parts.joined(converted.rows()),
        converted.count(),
        Stream.concat(rows.held().stream(), converted.held().stream()).toList(),
        rows.mixed());
  }

  private Plan stored(Time time) {
    boolean last = snapshots.higherKey(time) == null;
    Plan rows =
        last ? versions.located().apply(versions.isOpen()) : versions.where(versions.validAt(time));
    Scope version = rows.scope();
    Expr from = version.ref(old.output().from());
    List<Snapshot> marked = Ledger.markedSince(snapshots.headMap(time, true));
    List<Named> outputs = new ArrayList<>();
    if (marked.isEmpty()) {
      outputs.addAll(version.named(old.dataNames()));
      if (version.names().containsAll(Places.NAMES) && closesInPlace(ledger, old)) {
        outputs.add(from.as(Versions.OPENED));
        outputs.addAll(version.named(Places.NAMES));
      }
      return rows.project(outputs);
    }
    Plan marks = latestMarks(marked);
    Scope mark = marks.scope().after(rows);
    Expr markIsNewer = from.lessThan(mark.ref(MARKED));
    List<String> uncompared = old.uncompared();
    for (String column : old.dataNames()) {
      Expr opening = version.ref(column);
      outputs.add(
          (uncompared.contains(column)
                  ? new Expr.If(markIsNewer, mark.ref(column), opening)
                  : opening)
              .as(column));
    }
    return rows.joinMatching(Plan.Join.Kind.LEFT, marks, old.key()).project(outputs);
  }

  private Plan latestMarks(List<Snapshot> marked) {
    List<ScanFile> files = new ArrayList<>();
    for (Snapshot snapshot : marked) {
      for (String file : snapshot.marks().files()) {
        files.add(
            new ScanFile(
                work.table().stateFile(file),
                List.of(old.literal(snapshot.time())),
                new RoaringBitmap(),
                false));
      }
    }
    Plan marks =
        new Plan.Scan(files, old.marked(), List.of(new Column(MARKED, old.timeType())), false);
    if (marked.size() == 1) {
      return marks;
    }
    Plan ranked =
        marks.window(
            old.key(),
            List.of(SortKey.descending(marks.ref(MARKED))),
            WindowCall.rowNumber("(rank)"));
    return ranked.filter(ranked.ref("(rank)").equalTo(Expr.of(1)));
  }
}
