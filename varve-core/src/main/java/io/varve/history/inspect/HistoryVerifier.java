package io.varve.history.inspect;

import io.varve.Row;
import io.varve.Time;
import io.varve.Type;
import io.varve.Verification;
import io.varve.catalog.PinnedVersions;
import io.varve.engine.run.LazySession;
import io.varve.history.algebra.ChangeEvents;
import io.varve.history.algebra.CountedRows;
import io.varve.history.algebra.KeyCounts;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.algebra.Squash;
import io.varve.history.algebra.Versions;
import io.varve.history.definition.HistorySchema;
import io.varve.history.definition.SystemColumns;
import io.varve.history.run.Checked;
import io.varve.history.run.Problems;
import io.varve.history.run.RunContext;
import io.varve.history.run.StoredObservations;
import io.varve.history.state.Ledger.Snapshot;
import io.varve.history.state.StoredHistory;
import io.varve.history.validate.Duplicates;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.SortKey;
import io.varve.plan.Weighted;
import io.varve.plan.WindowCall;
import io.varve.table.change.Changes;
import io.varve.table.change.ForeignWrites;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Checks a history. If its versions keep the invariants and give each observation at that
 * observation's time, they are the only ones that do, so this is as good as recomputing them.
 */
public final class HistoryVerifier {
  static final String NEXT =
      "RESTORE the table to a version that passes, or load the source under another name";

  private final StoredHistory history;
  private final PinnedVersions pins;
  private final RunContext context;
  private final HistorySchema schema;
  private final SystemColumns systemColumns;

  public HistoryVerifier(StoredHistory history, PinnedVersions pins, LazySession run) {
    this.history = history;
    this.pins = pins;
    context = RunContext.on(history, run);
    schema = history.schema();
    systemColumns = schema.systemColumns();
  }

  public Verification verify() {
    StoredObservations past = StoredObservations.of(history, context);
    List<Problems> found = new ArrayList<>(List.of(checkVersions()));
    found.add(
        switch (history.definition().kind()) {
          case EVENTS -> checkReplay(past);
          case SNAPSHOTS, COMMITS -> checkCounts();
        });
    String compared =
        new SourceVerifier(context, schema, past, pins)
            .compare()
            .reportTo(found::add)
            .orElseThrow();
    if (ForeignWrites.changedRows(history.table())) {
      if (ForeignWrites.change(history.table()) instanceof Changes.Available change) {
        found.add(
            report(change.rows().consolidate().plan(), row -> "another tool changed its rows"));
      }
      found.add(Problems.of(history.changedByOthers()));
    }
    return new Verification(
        history.name(), "invariants, and " + compared, Problems.all(found).list());
  }

  private Problems checkVersions() {
    Plan table = history.versions().all();
    Expr state =
        new Expr.If(
            systemColumns.isVersion(table.scope()), table.ref(systemColumns.hash()), Expr.of(""));
    Plan rows =
        table.window(
            schema.key(),
            List.of(SortKey.ascending(table.ref(systemColumns.from()))),
            WindowCall.lead("(next from)", table.ref(systemColumns.from())),
            WindowCall.lead("(next state)", state));
    Expr from = rows.ref(systemColumns.from());
    Expr to = rows.ref(systemColumns.to());
    Expr open =
        systemColumns.openEnd() == null
            ? to.isNull()
            : to.matches(schema.literal(systemColumns.openEnd()));
    Expr nextFrom = rows.ref("(next from)");
    Time adopted = history.ledger().freeze().adopted();
    Map<String, Expr> faults = new LinkedHashMap<>();
    faults.put("is valid for no time", from.isNull().or(to.atMost(from)));
    faults.put("overlaps the next", nextFrom.isNotNull().and(open.or(nextFrom.lessThan(to))));
    faults.put(
        "has an " + systemColumns.active() + " that contradicts its " + systemColumns.to(),
        rows.ref(systemColumns.active()).matches(open).not());
    faults.put(
        "has a " + systemColumns.hash() + " that is not that of its values",
        rows.ref(systemColumns.hash()).matches(schema.hashdiff(rows.scope())).not());
    faults.put(
        "is the same as the next",
        Expr.all(
            List.of(
                to.equalTo(nextFrom),
                state.equalTo(rows.ref("(next state)")),
                adopted == null ? Expr.of(true) : schema.literal(adopted).lessThan(to))));
    Plan faulty =
        context.session().materialize(rows.filter(Expr.any(List.copyOf(faults.values()))));
    return Problems.ofEach(
        faults.entrySet(),
        fault ->
            report(
                faulty.filter(fault.getValue()),
                row -> "its version from " + row.get(systemColumns.from()) + " " + fault.getKey()));
  }

  /** The versions that start and end at each time must leave as many keys as the ledger says. */
  private Problems checkCounts() {
    Versions versions = history.versions();
    NavigableMap<Time, Snapshot> snapshots = history.ledger().byTime();
    NavigableMap<Time, Long> keyCounts =
        KeyCounts.of(versions, UnaryOperator.identity(), context.session());
    Problems unattributed =
        keyCounts.keySet().stream()
            .filter(time -> !snapshots.containsKey(time) && !history.ledger().freeze().adopts(time))
            .findFirst()
            .map(
                time ->
                    report(
                        versions.where(
                            Expr.any(
                                Stream.of(systemColumns.from(), systemColumns.to())
                                    .map(
                                        bound ->
                                            versions.row().ref(bound).equalTo(schema.literal(time)))
                                    .toList())),
                        row ->
                            "a version starts or ends at "
                                + time
                                + ", and no snapshot has that time"))
            .orElse(Problems.NONE);
    Problems miscounted =
        snapshots.values().stream()
            .filter(snapshot -> KeyCounts.keysAt(keyCounts, snapshot.time()) != snapshot.rows())
            .findFirst()
            .map(
                snapshot ->
                    Problems.data(
                        "%s has %s at %s, and that snapshot left %d"
                            .formatted(
                                history.name(),
                                Words.count(KeyCounts.keysAt(keyCounts, snapshot.time()), "key"),
                                snapshot.time(),
                                snapshot.rows()),
                        NEXT))
            .orElse(Problems.NONE);
    return unattributed.and(miscounted);
  }

  private Problems checkReplay(StoredObservations past) {
    Plan logged = past.events(history.ledger().events());
    Plan events =
        history.definition().loading().given().isDebezium()
            ? new ChangeEvents(schema, context.session())
                .withValues(logged, Plan.empty(logged.columns()))
            : logged;
    Checked<Problems> replayed =
        new Duplicates(context, schema, history.definition().loading())
            .resolve(
                CountedRows.of(
                    events.extend(
                        Expr.nullOf(Type.STRING).as(ObservationColumns.FILE),
                        Expr.nullOf(Type.BIGINT).as(ObservationColumns.LINE)),
                    0),
                "the ledger of " + history.name())
            .map(
                resolved ->
                    report(
                        Weighted.of(Squash.versions(resolved.winners().rows(), schema))
                            .minus(Weighted.of(history.versions().all()))
                            .consolidate()
                            .plan(),
                        row -> "its versions are not those that its events give"));
    return replayed.value().orElse(replayed.problems());
  }

  private Problems report(Plan rows, Function<Row, String> fault) {
    return context
        .first(rows)
        .map(
            row ->
                Problems.data(
                    history.name() + ", " + schema.keyOf(row) + ": " + fault.apply(row), NEXT))
        .orElse(Problems.NONE);
  }
}
