package io.varve.history.source;

import io.varve.Column;
import io.varve.Time;
import io.varve.Type;
import io.varve.engine.Session;
import io.varve.engine.UnionBuilder;
import io.varve.history.algebra.CountedRows;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.algebra.ObservationColumns.Kind;
import io.varve.history.algebra.SnapshotDiff;
import io.varve.history.definition.HistorySchema;
import io.varve.history.run.Checked;
import io.varve.history.run.Problems;
import io.varve.history.run.RunContext;
import io.varve.history.run.StoredObservations;
import io.varve.history.source.CommitLog.Commit;
import io.varve.history.source.CommitLog.Unread;
import io.varve.history.source.HistorySource.Reading;
import io.varve.history.state.Ledger;
import io.varve.history.state.SourcePosition;
import io.varve.history.state.SourceProgress;
import io.varve.history.validate.Arrival;
import io.varve.history.validate.Guards;
import io.varve.history.validate.Window;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Frame;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.SortKey;
import io.varve.plan.Weighted;
import io.varve.plan.WindowCall;
import io.varve.program.ProgramBuilder;
import io.varve.program.Step;
import io.varve.table.change.Changes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Reads a table's commits as snapshots. While the table has one row for each key, only each
 * commit's change is read. Otherwise each commit is read whole, until the open versions match the
 * table again.
 */
final class CommitSource implements HistorySource {
  private static final String NET = "(net)";

  private final RunContext context;
  private final PinnedTable source;

  private final boolean inStep;
  private final CommitLog log;

  CommitSource(RunContext context, PinnedTable source) {
    this.context = context;
    this.source = source;
    log = new CommitLog(context, source);
    inStep = log.isInStep();
  }

  @Override
  public Optional<String> waiting() {
    return source.news();
  }

  @Override
  public Columns columns(Problems earlier) {
    return new Columns(List.of(source.sourceSchema()), Type.TIMESTAMP, earlier);
  }

  @Override
  public Step<Reading> addSteps(
      ProgramBuilder program,
      HistorySchema schema,
      Columns columns,
      Step<StoredObservations> past) {
    return program.action(
        "read",
        "Reads each new commit of "
            + source.name()
            + (inStep
                ? " as its change, or whole if a key has several rows or the change is gone."
                : " whole."),
        List.of(),
        List.of(past),
        inputs -> read(schema, columns, inputs.get(past)));
  }

  private Reading read(HistorySchema schema, Columns columns, StoredObservations past) {
    ObservationReader reader = reader(schema);
    columns.require(context, schema, past);
    Unread unread = log.unread(inStep);
    if (unread.commits().isEmpty()) {
      return reading(
          new TreeMap<>(),
          past.ledger(),
          new SourcePosition.Clock(unread.end(), inStep),
          reader,
          Problems.NONE);
    }
    boolean regular =
        inStep
            && unread.commits().stream()
                .noneMatch(
                    commit ->
                        commit.afterGap() || context.runOptions().skipped().contains(commit.time()))
            && past.snapshots().values().stream()
                .skip(Math.max(0, past.snapshots().size() - 1))
                .noneMatch(Ledger.Snapshot::hasRejectedKeys)
            && schema.onlyAddsColumnsTo(past.versions().schema());
    return (regular ? changes(unread, schema, past) : Optional.<Reading>empty())
        .orElseGet(() -> whole(unread, schema, past.ledger(), reader));
  }

  private ObservationReader reader(HistorySchema schema) {
    return new ObservationReader(
        context, schema, context.definition().loading(), List.of(source.sourceSchema()));
  }

  private Reading reading(
      NavigableMap<Time, Arrival> arrivals,
      Ledger ledger,
      SourcePosition.Clock clock,
      ObservationReader reader,
      Problems problems) {
    return new Reading(
        new Window.Snapshots(arrivals),
        SourceProgress.of(ledger.withPosition(source.reached(null, clock))),
        List.of(),
        reader,
        problems.and(new Guards(context).checkTimes(ledger, arrivals.keySet())));
  }

  private Plan timed(Plan rows, Commit commit, HistorySchema schema) {
    return rows.extend(schema.literal(commit.time()).as(ObservationColumns.TIME));
  }

  /** Reads the commits as changes. It returns nothing if they must be read whole. */
  private Optional<Reading> changes(Unread unread, HistorySchema schema, StoredObservations past) {
    List<Commit> commits = unread.commits();
    Session session = context.session();
    Plan now = source.rows();
    if (!now.select(schema.key()).columns().equals(schema.columns(schema.key()))) {
      return Optional.empty();
    }
    List<Column> columns = new ArrayList<>(now.columns());
    columns.addAll(
        List.of(
            new Column(ObservationColumns.TIME, Type.TIMESTAMP),
            new Column(Weighted.WEIGHT, Type.BIGINT)));
    UnionBuilder all = new UnionBuilder(columns, session);
    for (Commit commit : commits) {
      Optional<Changes.Available> change = source.changeOf(commit.version());
      if (change.isEmpty()
          || !change.get().alteredColumns().isEmpty()
          || !now.columns()
              .containsAll(source.named(change.get().rows().withoutWeights()).columns())) {
        return Optional.empty();
      }
      all.add(timed(source.named(change.get().rows().plan()), commit, schema), List.of());
    }
    Weighted net = new Weighted(session.materialize(new Weighted(all.all()).consolidate().plan()));
    if (repeatsKeys(net, now, schema)) {
      return Optional.empty();
    }
    ObservationReader reader = reader(schema);
    Checked<CountedRows> gained = reader.observe(PinnedTable.side(net, true), source.name());
    if (!gained.problems().isEmpty() || reader.rejects().isPresent()) {
      return Optional.empty();
    }
    Plan added = Kind.SEEN.among(gained.get().rows());
    Plan removed =
        Kind.SEEN.among(
            reader.rereading().observe(PinnedTable.side(net, false), source.name()).get().rows());
    Function<Time, SnapshotDiff> differences =
        SnapshotDiff.byTime(
            commits.size() == 1 ? past.locate(removed) : removed, added, schema, session);
    NavigableMap<Time, Arrival> arrivals = new TreeMap<>();
    for (Commit commit : commits) {
      arrivals.put(
          commit.time(),
          new Arrival.Change(
              commit.time(), log.describe(commit), differences.apply(commit.time())));
    }
    return Optional.of(
        reading(
            arrivals,
            past.ledger(),
            new SourcePosition.Clock(unread.end(), true),
            reader,
            Problems.NONE));
  }

  /**
   * Whether some key had several rows after one of the commits. Only a commit that gives a key more
   * rows than it takes can do that, so an update does not look at the table.
   */
  private boolean repeatsKeys(Weighted change, Plan now, HistorySchema schema) {
    Session session = context.session();
    Plan steps =
        change
            .plan()
            .groupBy(
                schema.keyAnd(ObservationColumns.TIME),
                Aggregation.of(NET, Aggregation.Kind.SUM, change.weight()));
    Plan.Materialized inserted =
        session.materialize(
            steps.filter(Expr.of(0).lessThan(steps.ref(NET))).groupBy(schema.key()));
    if (inserted.rows() == 0) {
      return false;
    }
    // Undoing the commits from the last one back gives each key's count before each of them.
    Plan undone = steps.joinMatching(Plan.Join.Kind.SEMI, inserted, schema.key());
    List<Named> back =
        new ArrayList<>(undone.scope().named(schema.keyAnd(ObservationColumns.TIME)));
    back.add(undone.ref(NET).negate().as(NET));
    Plan taken = undone.project(back);
    Plan present =
        now.joinMatching(Plan.Join.Kind.SEMI, inserted, schema.key())
            .groupBy(schema.key(), Aggregation.count(NET));
    Plan all = Plan.union(List.of(taken, present.conformTo(taken.columns())));
    Plan counts =
        all.window(
            schema.key(),
            List.of(new SortKey(all.ref(ObservationColumns.TIME), true, true)),
            WindowCall.of(
                Aggregation.of("(count)", Aggregation.Kind.SUM, all.ref(NET)), Frame.DEFAULT));
    return session.count(counts.filter(Expr.of(1).lessThan(counts.ref("(count)")))) > 0;
  }

  private Reading whole(
      Unread unread, HistorySchema schema, Ledger ledger, ObservationReader reader) {
    List<Commit> commits = unread.commits();
    List<Ledger.Withdrawn> skipped = new ArrayList<>();
    Problems problems = Problems.NONE;
    NavigableMap<Time, Arrival> arrivals = new TreeMap<>();
    boolean gap = false;
    for (Commit commit : commits) {
      Optional<Plan> rows = log.rowsOf(commit);
      gap |= commit.afterGap() || rows.isEmpty();
      if (context.runOptions().skipped().contains(commit.time())) {
        skipped.add(Ledger.Withdrawn.withoutRows(new Ledger.Slot(commit.time(), List.of())));
      } else if (rows.isPresent()) {
        if (gap && !context.runOptions().accepted().contains(commit.time())) {
          problems = problems.and(log.refuseGap(commit));
        }
        gap = false;
        arrivals.put(
            commit.time(),
            new Arrival.Delivered(
                commit.time(),
                log.describe(commit),
                Map.of(),
                List.of(),
                () ->
                    log.withWayPast(
                        commit,
                        reader.observe(timed(rows.get(), commit, schema), log.describe(commit)))));
      }
    }
    boolean endsInStep =
        arrivals.containsKey(commits.get(commits.size() - 1).time())
            && context.session().count(ObservationColumns.repeated(source.rows(), schema.key()))
                == 0;
    return reading(
        arrivals,
        ledger.withdrawing(skipped),
        new SourcePosition.Clock(unread.end(), endsInStep),
        reader,
        problems);
  }
}
