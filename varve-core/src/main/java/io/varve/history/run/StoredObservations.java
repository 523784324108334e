package io.varve.history.run;

import io.varve.Column;
import io.varve.Time;
import io.varve.files.Contents;
import io.varve.files.Conversion;
import io.varve.files.options.ReadOptions;
import io.varve.history.algebra.CountedRows;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.algebra.ObservationColumns.Kind;
import io.varve.history.algebra.PrecedenceParts;
import io.varve.history.algebra.Versions;
import io.varve.history.definition.HistorySchema;
import io.varve.history.state.Ledger;
import io.varve.history.state.Ledger.Events;
import io.varve.history.state.Ledger.Snapshot;
import io.varve.history.state.PerValues;
import io.varve.history.state.StoredHistory;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import io.varve.plan.ScanFile;
import io.varve.plan.Scope;
import io.varve.plan.SortKey;
import io.varve.plan.ValueRange;
import io.varve.plan.WindowCall;
import io.varve.program.KeyRanges;
import io.varve.sql.syntax.HistoryClauses.Precedence;
import io.varve.table.scan.RowPositions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/**
 * The observations that were admitted before this run. They are rebuilt from the versions and the
 * ledger without the source, and converted to the history's new schema.
 */
public final class StoredObservations {

  private static final String OBSERVED_AT = "(marked)";

  private final RunContext context;
  private final Ledger ledger;
  private final Versions versions;
  private final HistorySchema old;
  private final HistorySchema schema;
  private final NavigableMap<Time, Snapshot> snapshots;

  public StoredObservations(
      RunContext context, Ledger ledger, Versions versions, HistorySchema schema) {
    this.context = context;
    this.ledger = ledger;
    this.versions = versions;
    this.old = versions.schema();
    this.schema = schema;
    snapshots = Collections.unmodifiableNavigableMap(ledger.byTime());
  }

  /** For work that leaves the columns as they are. */
  public static StoredObservations of(StoredHistory history, RunContext context) {
    return new StoredObservations(context, history.ledger(), history.versions(), history.schema());
  }

  /** The ledger that describes the versions. After ADOPT it is not the stored one. */
  public Ledger ledger() {
    return ledger;
  }

  /** Whether an open version can be closed where it is stored, without a search for it. */
  public static boolean closesInPlace(Ledger ledger, HistorySchema schema) {
    return !schema.systemColumns().markers() && ledger.freeze().adopted() == null;
  }

  /** The versions, in the schema that they were stored in. */
  public Versions versions() {
    return versions;
  }

  public NavigableMap<Time, Snapshot> snapshots() {
    return snapshots;
  }

  /** The keys that the history had at a snapshot's time, with the values last observed. */
  public CountedRows keysAt(Snapshot snapshot) {
    Plan rows = stored(snapshot.time());
    List<Column> columns = new ArrayList<>(schema.data());
    if (rows.scope().has(Versions.OPENED) && schema.onlyAddsColumnsTo(old)) {
      rows.scope().named(Versions.OF_VERSION).forEach(column -> columns.add(column.column()));
    }
    return fit(CountedRows.of(rows, snapshot.rows()), columns);
  }

  /**
   * Adds {@link Versions#OF_VERSION} to rows that have the values of open versions, so that those
   * can be closed without decoding them. Where that is not enough to close them, it returns the
   * rows as they are.
   */
  public Plan locate(Plan rows) {
    if (!closesInPlace(ledger, old) || !old.equals(schema) || !schema.uncompared().isEmpty()) {
      return rows;
    }
    Plan.Materialized wanted = context.session().materialize(rows);
    if (wanted.rows() == 0) {
      return wanted;
    }
    Plan keys = wanted.select(schema.key());
    List<ValueRange> ranges = ValueRange.read(context.session().only(KeyRanges.measures(keys)), 0);
    Function<BiFunction<ValueRange, String, Expr>, Expr> ofEachKey =
        condition ->
            Expr.all(
                IntStream.range(0, ranges.size())
                    .mapToObj(i -> condition.apply(ranges.get(i), schema.key().get(i)))
                    .toList());
    Plan near =
        versions
            .located()
            .apply(
                versions
                    .isOpen()
                    .and(
                        ofEachKey.apply(
                            (range, name) -> range.contains(versions.row().ref(name)))));
    Plan.Materialized places =
        context
            .session()
            .materialize(
                near.extend(near.ref(old.systemColumns().from()).as(Versions.OPENED))
                    .select(Positions.concat(schema.key(), Versions.OF_VERSION))
                    .join(
                        Plan.Join.Kind.SEMI,
                        keys,
                        (l, r) ->
                            ofEachKey.apply(
                                (range, name) -> range.matching(l.ref(name), r.ref(name)))));
    return places.rows() == wanted.rows()
        ? wanted
            .joinMatching(Plan.Join.Kind.INNER, places, schema.key())
            .select(Positions.concat(schema.dataAnd(ObservationColumns.TIME), Versions.OF_VERSION))
        : wanted;
  }

  /** The observations that a snapshot delivered. */
  public CountedRows observed(Snapshot snapshot) {
    Plan all =
        stored(snapshot.time())
            .select(old.dataNames())
            .extend(old.literal(snapshot.time()).as(ObservationColumns.TIME));
    if (old.per().isEmpty() && snapshot.hiddenObservations().isEmpty()) {
      return fit(
          CountedRows.of(ObservationColumns.as(Kind.SEEN, all, old), snapshot.rows()),
          ObservationColumns.located(schema));
    }
    Plan hiddenObservations =
        context.state(snapshot.hiddenObservations(), ObservationColumns.columns(old));
    Plan shown =
        PerValues.ofParts(Plan.Join.Kind.SEMI, all, snapshot.parts(), old)
            .joinMatching(Plan.Join.Kind.ANTI, Kind.REJECTED.among(hiddenObservations), old.key());
    Plan hidden =
        hiddenObservations.filter(
            hiddenObservations.ref(ObservationColumns.KIND).atMost(Kind.REJECTED.literal()));
    Plan.Materialized rows =
        context
            .session()
            .materialize(
                Plan.union(
                    List.of(
                        ObservationColumns.as(Kind.SEEN, ranked(shown, hiddenObservations), old),
                        hidden.conformTo(ObservationColumns.located(old)))));
    return fit(CountedRows.of(rows, true), ObservationColumns.located(schema));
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
                usual.project(List.of(usual.ref(ObservationColumns.PRECEDENCE).as("(usual)"))),
                List.of());
    List<Named> outputs = new ArrayList<>(shown.scope().named());
    outputs.add(
        new Expr.If(
                rows.ref(ObservationColumns.KIND).isNull(),
                rows.ref("(usual)"),
                rows.ref(ObservationColumns.PRECEDENCE))
            .as(ObservationColumns.PRECEDENCE));
    return rows.project(outputs);
  }

  /** The events of some runs, in the columns of the {@link EventLog}. */
  public Plan events(List<Events> runs) {
    Plan rows =
        context.state(
            runs.stream().flatMap(run -> run.files().stream()).toList(),
            ObservationColumns.logged(old));
    return fit(rows, ObservationColumns.logged(schema));
  }

  /** Converts rows of the stored schema to columns of the new one. */
  public Plan fit(Plan rows, List<Column> columns) {
    return fit(CountedRows.of(rows, 0), columns).rows();
  }

  private CountedRows fit(CountedRows rows, List<Column> columns) {
    if (schema.onlyAddsColumnsTo(old)) {
      return new CountedRows(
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
    return new CountedRows(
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
      if (version.names().containsAll(RowPositions.NAMES) && closesInPlace(ledger, old)) {
        outputs.add(from.as(Versions.OPENED));
        outputs.addAll(version.named(RowPositions.NAMES));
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
