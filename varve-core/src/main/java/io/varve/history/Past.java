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

  private static final String OBSERVED_AT = "(marked)";

  private final Work context;
  private final Ledger ledger;
  private final Versions versions;
  private final Shape old;
  private final Shape schema;
  private final NavigableMap<Time, Snapshot> snapshots;

  Past(Work context, Ledger ledger, Versions versions, Shape schema) {
    this.context = context;
    this.ledger = ledger;
    this.versions = versions;
    this.old = versions.schema();
    this.schema = schema;
    snapshots = Collections.unmodifiableNavigableMap(ledger.byTime());
  }

  /** For work that leaves the columns as they are. */
  static Past of(StoredHistory history, Work context) {
    return new Past(context, history.ledger(), history.versions(), history.schema());
  }

  /** The ledger that describes the versions. After ADOPT it is not the stored one. */
  Ledger ledger() {
    return ledger;
  }

  /** Whether an open version can be closed where it is stored, without a search for it. */
  static boolean closesInPlace(Ledger ledger, Shape schema) {
    return !schema.systemColumns().markers() && ledger.freeze().adopted() == null;
  }

  /** The versions, in the schema that they were stored in. */
  Versions versions() {
    return versions;
  }

  NavigableMap<Time, Snapshot> snapshots() {
    return snapshots;
  }

  /** The keys that the history had at a snapshot's time, with the values last observed. */
  Population keysAt(Snapshot snapshot) {
    Plan rows = stored(snapshot.time());
    List<Column> columns = new ArrayList<>(schema.data());
    if (rows.scope().has(Versions.OPENED) && schema.onlyAddsColumnsTo(old)) {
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
    if (old.per().isEmpty() && snapshot.hiddenObservations().isEmpty()) {
      return fit(
          Population.of(Observed.as(Kind.SEEN, all, old), snapshot.rows()),
          Observed.located(schema));
    }
    Plan hiddenObservations = context.state(snapshot.hiddenObservations(), Observed.columns(old));
    Plan shown =
        Slots.ofParts(Plan.Join.Kind.SEMI, all, snapshot.parts(), old)
            .joinMatching(Plan.Join.Kind.ANTI, Kind.REJECTED.among(hiddenObservations), old.key());
    Plan hidden =
        hiddenObservations.filter(
            hiddenObservations.ref(Observed.KIND).atMost(Kind.REJECTED.literal()));
    Plan.Held rows =
        context
            .session()
            .hold(
                Plan.union(
                    List.of(
                        Observed.as(Kind.SEEN, ranked(shown, hiddenObservations), old),
                        hidden.conformTo(Observed.located(old)))));
    return fit(Population.of(rows, true), Observed.located(schema));
  }

  private Plan ranked(Plan shown, Plan hiddenObservations) {
    if (old.precedence() == null) {
      return shown;
    }
    Plan usual = Kind.USUAL_RANK.among(hiddenObservations);
    Plan rows =
        shown
            .joinMatching(Plan.Join.Kind.LEFT, Kind.RANK.among(hiddenObservations), old.key())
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
        context.state(
            runs.stream().flatMap(run -> run.files().stream()).toList(), Observed.logged(old));
    return fit(rows, Observed.logged(schema));
  }

  /** Converts rows of the stored schema to columns of the new one. */
  Plan fit(Plan rows, List<Column> columns) {
    return fit(Population.of(rows, 0), columns).rows();
  }

  private Population fit(Population rows, List<Column> columns) {
    if (schema.onlyAddsColumnsTo(old)) {
      return new Population(
          rows.rows().conformTo(columns), rows.count(), rows.held(), rows.mixed());
    }
    ReadOptions options = context.definition().loading().readOptions().failingOnBadRows();
    Precedence precedence = context.definition().loading().precedence();
    PrecedenceParts parts =
        new PrecedenceParts(precedence == null ? List.of() : precedence.columns(), columns);
    Contents converted =
        Conversion.of(
            context.session(), parts.split(rows.rows()), parts.columns(), options, context.name());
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
    Expr from = version.ref(old.systemColumns().from());
    List<Snapshot> snapshotsWithValues = Ledger.withUncomparedValues(snapshots.headMap(time, true));
    List<Named> outputs = new ArrayList<>();
    if (snapshotsWithValues.isEmpty()) {
      outputs.addAll(version.named(old.dataNames()));
      if (version.names().containsAll(Places.NAMES) && closesInPlace(ledger, old)) {
        outputs.add(from.as(Versions.OPENED));
        outputs.addAll(version.named(Places.NAMES));
      }
      return rows.project(outputs);
    }
    Plan uncomparedValues = latestUncomparedValues(snapshotsWithValues);
    Scope latest = uncomparedValues.scope().after(rows);
    Expr changedSinceOpening = from.lessThan(latest.ref(OBSERVED_AT));
    List<String> uncompared = old.uncompared();
    for (String column : old.dataNames()) {
      Expr opening = version.ref(column);
      outputs.add(
          (uncompared.contains(column)
                  ? new Expr.If(changedSinceOpening, latest.ref(column), opening)
                  : opening)
              .as(column));
    }
    return rows.joinMatching(Plan.Join.Kind.LEFT, uncomparedValues, old.key()).project(outputs);
  }

  private Plan latestUncomparedValues(List<Snapshot> snapshotsWithValues) {
    List<ScanFile> files = new ArrayList<>();
    for (Snapshot snapshot : snapshotsWithValues) {
      for (String file : snapshot.uncomparedValues().files()) {
        files.add(
            new ScanFile(
                context.table().stateFile(file),
                List.of(old.literal(snapshot.time())),
                new RoaringBitmap(),
                false));
      }
    }
    Plan uncomparedValues =
        new Plan.Scan(
            files, old.keyAndUncompared(), List.of(new Column(OBSERVED_AT, old.timeType())), false);
    if (snapshotsWithValues.size() == 1) {
      return uncomparedValues;
    }
    Plan ranked =
        uncomparedValues.window(
            old.key(),
            List.of(SortKey.descending(uncomparedValues.ref(OBSERVED_AT))),
            WindowCall.rowNumber("(rank)"));
    return ranked.filter(ranked.ref("(rank)").equalTo(Expr.of(1)));
  }
}
