package io.varve.history.source;

import static java.util.Objects.requireNonNull;

import io.varve.Type;
import io.varve.engine.Session;
import io.varve.engine.UnionBuilder;
import io.varve.files.options.GivenOptions;
import io.varve.function.Functions;
import io.varve.history.algebra.CountedRows;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.algebra.ObservationColumns.Kind;
import io.varve.history.algebra.Squash;
import io.varve.history.definition.HistorySchema;
import io.varve.history.run.Checked;
import io.varve.history.run.Problems;
import io.varve.history.run.RunContext;
import io.varve.history.run.StoredObservations;
import io.varve.history.source.CommitLog.Commit;
import io.varve.history.source.CommitLog.Unread;
import io.varve.history.state.Ledger;
import io.varve.history.state.SourcePosition;
import io.varve.history.state.SourceProgress;
import io.varve.history.validate.Guards;
import io.varve.history.validate.Window;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.SortKey;
import io.varve.plan.Weighted;
import io.varve.plan.WindowCall;
import io.varve.program.ProgramBuilder;
import io.varve.program.Step;
import io.varve.table.change.Changes;
import io.varve.text.Words;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Turns a table's commits into events. A changed row is dated by its own column. A deletion, and a
 * change whose column did not advance past its key's last time, are dated by their commit.
 */
final class DatedCommitSource implements HistorySource {
  private static final String TIME = ObservationColumns.TIME;
  private static final String LAST = "(last time)";

  private final RunContext context;
  private final PinnedTable source;
  private final CommitLog log;

  DatedCommitSource(RunContext context, PinnedTable source) {
    this.context = context;
    this.source = source;
    log = new CommitLog(context, source);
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
        "Reads the change of each new commit of "
            + source.name()
            + ", or the whole table if that is not known, and dates its rows.",
        List.of(),
        List.of(past),
        inputs -> {
          columns.require(context, schema, inputs.get(past));
          return new Walk(schema, inputs.get(past)).read();
        });
  }

  /** One pass over the unread commits. */
  private final class Walk {
    private final HistorySchema schema;
    private final StoredObservations past;
    private final Session session = context.session();
    private final ObservationReader reader;
    private final UnionBuilder events;
    private Problems problems = Problems.NONE;

    Walk(HistorySchema schema, StoredObservations past) {
      this.schema = schema;
      this.past = past;
      reader =
          new ObservationReader(
              context, schema, context.definition().loading(), List.of(source.sourceSchema()));
      events = new UnionBuilder(ObservationColumns.located(schema), session);
    }

    Reading read() {
      boolean inStep = log.isInStep();
      boolean gap = false;
      Unread unread = log.unread(inStep);
      for (Commit commit : unread.commits()) {
        gap |= commit.afterGap();
        if (context.runOptions().skipped().contains(commit.time())) {
          inStep = false;
        } else if (!(inStep && !gap && follow(commit))) {
          Optional<Plan> rows = log.rowsOf(commit);
          if (rows.isPresent() && gap && !context.accepts(commit.time())) {
            problems = problems.and(log.refuseGap(commit));
          }
          rows.ifPresent(all -> compare(all, commit));
          inStep = rows.isPresent();
          gap = rows.isEmpty();
        }
      }
      Ledger ledger =
          past.ledger()
              .withPosition(source.reached(null, new SourcePosition.Clock(unread.end(), inStep)));
      return new Reading(
          new Window.Events(events.all(), source.name(), Set.of()),
          SourceProgress.of(ledger),
          List.of(),
          reader,
          problems);
    }

    /** Takes a commit by its change, and returns whether that was possible. */
    private boolean follow(Commit commit) {
      Optional<Changes.Available> change =
          source.changeOf(commit.version()).filter(found -> found.alteredColumns().isEmpty());
      if (change.isEmpty()) {
        return false;
      }
      Weighted net =
          new Weighted(session.materialize(source.rowsOf(change.get()).consolidate().plan()));
      Plan added = PinnedTable.side(net, true);
      Plan.Materialized lost =
          session.materialize(
              PinnedTable.side(net, false).joinMatching(Plan.Join.Kind.ANTI, added, schema.key()));
      if (lost.rows() == 0) {
        add(observe(added, commit, reader), Plan.empty(schema.columns(schema.key())), commit);
        return true;
      }
      // A key that has lost a row may have had two.
      Optional<Plan> left =
          log.rowsOf(commit)
              .map(
                  all ->
                      session.materialize(
                          all.joinMatching(Plan.Join.Kind.SEMI, lost, schema.key())
                              .conformTo(added.columns())));
      left.ifPresent(
          rows ->
              add(
                  observe(Plan.union(List.of(added, rows)), commit, reader),
                  observe(
                      lost.joinMatching(Plan.Join.Kind.ANTI, rows, schema.key()),
                      commit,
                      reader.rereading()),
                  commit));
      return left.isPresent();
    }

    /** Takes all the rows of a commit, by what differs from each key's latest state. */
    private void compare(Plan rows, Commit commit) {
      Plan observed = observe(rows, commit, reader);
      Plan states = ObservationColumns.real(history());
      Plan ranked =
          states.window(
              schema.key(),
              List.of(new SortKey(states.ref(TIME), true, false)),
              WindowCall.rowNumber("(age)"));
      Plan current =
          session.materialize(
              Kind.SEEN.among(ranked.filter(ranked.ref("(age)").equalTo(Expr.of(1)))));
      add(
          ObservationColumns.sameAs(
              Plan.Join.Kind.ANTI, observed, current, schema.dataAnd(ObservationColumns.KIND)),
          current.joinMatching(Plan.Join.Kind.ANTI, observed, schema.key()),
          commit);
    }

    /**
     * The events so far. A history that adopts a table has none yet, and has those of its versions.
     */
    private Plan history() {
      Plan stored =
          past.ledger().events().isEmpty()
              ? Squash.events(past.versions().all(), schema)
              : past.events(past.ledger().events());
      return Plan.union(
          List.of(stored.conformTo(ObservationColumns.located(schema)), events.all()));
    }

    /** A row without a time has not advanced. */
    private Plan observe(Plan rows, Commit commit, ObservationReader by) {
      String column = requireNonNull(context.definition().loading().asOfColumn());
      Plan timed =
          rows.project(
              rows.scope().named().stream()
                  .map(
                      each ->
                          !each.name().equals(column) || !each.value().type().equals(Type.TIMESTAMP)
                              ? each
                              : each.value().orElse(schema.literal(commit.time())).as(column))
                  .toList());
      Checked<CountedRows> observed =
          log.withWayPast(commit, by.observe(timed, log.describe(commit)));
      problems = problems.and(observed.problems());
      return observed.get().rows();
    }

    private void add(Plan changed, Plan deletedKeys, Commit commit) {
      Expr committed = schema.literal(commit.time());
      Plan.Materialized deleted =
          session.materialize(
              ObservationColumns.as(
                  Kind.DELETED,
                  deletedKeys.groupBy(schema.key()).extend(committed.as(TIME)),
                  schema));
      guard(deleted.rows(), commit);
      Plan rows =
          session.materialize(
              Plan.union(
                  List.of(
                      ObservationColumns.real(changed),
                      deleted.filter(
                          Expr.any(
                              schema.key().stream()
                                  .map(name -> deleted.ref(name).isNotNull())
                                  .toList())))));
      Plan earlier = history().joinMatching(Plan.Join.Kind.SEMI, rows, schema.key());
      Plan joined =
          rows.joinMatching(
              Plan.Join.Kind.LEFT,
              earlier.groupBy(
                  schema.key(), Aggregation.of(LAST, Aggregation.Kind.MAX, earlier.ref(TIME))),
              schema.key());
      // The last time may itself lie ahead of the commit.
      Expr next =
          Functions.call(
              "greatest",
              List.of(
                  committed, Functions.addInterval(joined.ref(LAST), Expr.of(1), "microsecond")));
      Expr time = new Expr.If(joined.ref(TIME).atMost(joined.ref(LAST)), next, joined.ref(TIME));
      Plan.Materialized dated =
          session.materialize(
              joined.project(
                  rows.scope().named().stream()
                      .map(each -> each.name().equals(TIME) ? time.as(TIME) : each)
                      .toList()));
      events.add(dated, List.of(dated));
    }

    private void guard(long deleted, Commit commit) {
      if (deleted < GivenOptions.FEWEST_REFUSED || context.accepts(commit.time())) {
        return;
      }
      long before = deleted + log.rowsOf(commit).map(session::count).orElse(0L);
      if (GivenOptions.exceeds(
          deleted, context.definition().loading().given().maxDeleteShare(), before)) {
        problems =
            problems.and(
                Problems.data(
                    "%s deletes %s of %s"
                        .formatted(log.describe(commit), deleted, Words.count(before, "key")),
                    new Guards(context).skipOrAccept(commit.time())));
      }
    }
  }
}
