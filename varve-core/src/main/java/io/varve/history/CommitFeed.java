package io.varve.history;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.Time;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.engine.UnionBuilder;
import io.varve.history.Observed.Kind;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Frame;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.SortKey;
import io.varve.plan.Weighted;
import io.varve.plan.WindowCall;
import io.varve.table.Changes;
import io.varve.table.CommitFacts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table's commits as snapshots. While the table has one row a key, a commit's change says
 * all; otherwise, and to get back in step, each commit is read whole.
 */
final class CommitFeed implements Feed {
  /**
   * A commit that may have changed rows.
   *
   * @param lastAlike the last version that has the same rows
   * @param afterGap whether commits before it are missing from the log
   */
  private record Commit(long version, long lastAlike, Time time, boolean afterGap) {}

  private static final String NET = "(net)";

  private final Work work;
  private final SourceTable source;

  private @Nullable Time time;
  private boolean inStep;

  CommitFeed(Work work, SourceTable source) {
    this.work = work;
    this.source = source;
    Optional<Position.Clock> clock = source.position().map(Position::clock);
    inStep = clock.map(Position.Clock::inStep).orElse(false) && !work.readsOtherwise();
    time = clock.map(Position.Clock::time).or(() -> work.ledger().last()).orElse(null);
  }

  @Override
  public Optional<String> waiting() {
    return source.news();
  }

  @Override
  public List<Offer> offers() {
    return List.of(source.offer());
  }

  @Override
  public Type timeType() {
    return Type.TIMESTAMP;
  }

  @Override
  public Window read(Shape shape, Intake intake, Past past, Publication publication) {
    Guards guards = new Guards(work);
    guards.checkColumns(shape, offers(), past.versions().shape().parts());
    work.problems().throwIfAny();
    List<Commit> commits = commits();
    boolean regular =
        inStep
            && commits.stream()
                .noneMatch(
                    commit ->
                        commit.afterGap() || work.admission().skipped().contains(commit.time()))
            && past.snapshots().values().stream()
                .skip(Math.max(0, past.snapshots().size() - 1))
                .noneMatch(Ledger.Snapshot::spares)
            && shape.merelyExtends(past.versions().shape());
    NavigableMap<Time, Arrival> arrivals =
        commits.isEmpty()
            ? new TreeMap<>()
            : (regular
                    ? changes(commits, shape, intake)
                    : Optional.<NavigableMap<Time, Arrival>>empty())
                .orElseGet(() -> whole(commits, shape, intake));
    guards.checkTimes(arrivals.keySet());
    return new Window.Snapshots(arrivals);
  }

  /** A history starts at the version that is current when it first reads the table. */
  private List<Commit> commits() {
    long last = source.table().version();
    List<Commit> commits = new ArrayList<>();
    boolean gap = false;
    for (long version = source.position().map(at -> at.version() + 1).orElse(last);
        version <= last;
        version++) {
      Optional<CommitFacts> facts = source.table().table().facts(version);
      gap |= facts.isEmpty();
      if (facts.isPresent()) {
        tick(facts.get().time(), version);
        if (facts.get().changesRows() || gap || (commits.isEmpty() && !inStep)) {
          commits.add(new Commit(version, version, requireNonNull(time), gap));
          gap = false;
        } else if (!commits.isEmpty()) {
          Commit same = commits.remove(commits.size() - 1);
          commits.add(new Commit(same.version(), version, same.time(), same.afterGap()));
        }
      }
    }
    return commits;
  }

  private void tick(Optional<Instant> stated, long version) {
    Optional<Instant> earliest =
        Optional.ofNullable(time).map(before -> before.instant().plusMillis(1));
    time =
        Stream.concat(stated.stream(), earliest.stream())
            .max(Comparator.naturalOrder())
            .map(Time::of)
            .orElseThrow(
                () ->
                    VarveException.data(
                        "version "
                            + version
                            + " of "
                            + source.name()
                            + " does not say when it was committed",
                        "commit to it with a tool that does"));
  }

  private String describe(Commit commit) {
    return "version " + commit.version() + " of " + source.name() + " (" + commit.time() + ")";
  }

  private Plan timed(Plan rows, Commit commit, Shape shape) {
    return rows.extend(shape.literal(commit.time()).as(Observed.TIME));
  }

  /** Empty if the changes do not say all. */
  private Optional<NavigableMap<Time, Arrival>> changes(
      List<Commit> commits, Shape shape, Intake intake) {
    Session session = work.session();
    Plan now = source.rows();
    if (!now.select(shape.key()).columns().equals(shape.columns(shape.key()))) {
      return Optional.empty();
    }
    List<Column> columns = new ArrayList<>(now.columns());
    columns.addAll(
        List.of(
            new Column(Observed.TIME, Type.TIMESTAMP), new Column(Weighted.WEIGHT, Type.BIGINT)));
    UnionBuilder all = new UnionBuilder(columns, session);
    for (Commit commit : commits) {
      Optional<Changes.Available> change = source.changeOf(commit.version());
      if (change.isEmpty()
          || !change.get().alteredColumns().isEmpty()
          || !now.columns()
              .containsAll(source.named(change.get().rows().withoutWeights()).columns())) {
        return Optional.empty();
      }
      all.add(timed(source.named(change.get().rows().plan()), commit, shape), List.of());
    }
    Weighted net = new Weighted(session.hold(new Weighted(all.all()).consolidate().plan()));
    if (repeatsKeys(net, now, shape)) {
      return Optional.empty();
    }
    Work trial = work.quietly();
    Intake strict = new Intake(trial, shape, work.definition().loading(), offers());
    NavigableMap<Time, Population> added =
        seen(strict.observe(SourceTable.side(net, true), source.name()));
    NavigableMap<Time, Population> removed =
        seen(intake.quiet().observe(SourceTable.side(net, false), source.name()));
    if (!trial.problems().isEmpty() || strict.rejects().isPresent()) {
      return Optional.empty();
    }
    intake.countKeptOut(strict);
    Population none = Population.of(Plan.empty(Observed.located(shape)), 0);
    NavigableMap<Time, Arrival> arrivals = new TreeMap<>();
    for (Commit commit : commits) {
      Time at = commit.time();
      arrivals.put(
          at,
          new Arrival.Change(
              at, describe(commit), removed.getOrDefault(at, none), added.getOrDefault(at, none)));
    }
    return Optional.of(arrivals);
  }

  private NavigableMap<Time, Population> seen(Population rows) {
    return Population.byTime(Kind.SEEN.among(rows.rows()), false, work.session());
  }

  /**
   * Whether some key had several rows after one of the commits. Only a commit that gives a key more
   * rows than it takes can do that, so an update does not look at the table.
   */
  private boolean repeatsKeys(Weighted change, Plan now, Shape shape) {
    Session session = work.session();
    Plan steps =
        change
            .plan()
            .groupBy(
                shape.keyAnd(Observed.TIME),
                Aggregation.of(NET, Aggregation.Kind.SUM, change.weight()));
    Plan.Held inserted =
        session.hold(steps.filter(Expr.of(0).lessThan(steps.ref(NET))).groupBy(shape.key()));
    if (inserted.rows() == 0) {
      return false;
    }
    // Undoing the commits from the last one back gives each key's count before each of them.
    Plan undone = steps.joinMatching(Plan.Join.Kind.SEMI, inserted, shape.key());
    List<Named> back = new ArrayList<>(undone.scope().named(shape.keyAnd(Observed.TIME)));
    back.add(undone.ref(NET).negate().as(NET));
    Plan taken = undone.project(back);
    Plan present =
        now.joinMatching(Plan.Join.Kind.SEMI, inserted, shape.key())
            .groupBy(shape.key(), Aggregation.count(NET));
    Plan all = Plan.union(List.of(taken, present.conformTo(taken.columns())));
    Plan counts =
        all.window(
            shape.key(),
            List.of(new SortKey(all.ref(Observed.TIME), true, true)),
            WindowCall.of(
                Aggregation.of("(count)", Aggregation.Kind.SUM, all.ref(NET)), Frame.DEFAULT));
    return session.count(counts.filter(Expr.of(1).lessThan(counts.ref("(count)")))) > 0;
  }

  private NavigableMap<Time, Arrival> whole(List<Commit> commits, Shape shape, Intake intake) {
    NavigableMap<Time, Arrival> arrivals = new TreeMap<>();
    boolean gap = false;
    for (Commit commit : commits) {
      Optional<Plan> rows = rowsOf(commit);
      gap |= commit.afterGap() || rows.isEmpty();
      if (work.admission().skipped().contains(commit.time())) {
        work.draft().withdraw(new Ledger.Slot(commit.time(), List.of()));
      } else if (rows.isPresent()) {
        if (gap && !work.admission().accepted().contains(commit.time())) {
          Guards guards = new Guards(work);
          work.problems()
              .data(
                  "commits of %s before %s were vacuumed, so %s would miss what they changed"
                      .formatted(source.name(), describe(commit), work.name()),
                  "restore their files, or go on from there with "
                      + guards.option("accept", commit.time())
                      + guards.where());
        }
        gap = false;
        arrivals.put(
            commit.time(),
            new Arrival.Delivered(
                commit.time(),
                describe(commit),
                Map.of(),
                List.of(),
                () ->
                    Optional.of(
                        intake.observe(timed(rows.get(), commit, shape), describe(commit)))));
      }
    }
    inStep =
        arrivals.containsKey(time(commits))
            && work.session().count(Duplicates.repeated(source.rows(), shape.key())) == 0;
    return arrivals;
  }

  private static Time time(List<Commit> commits) {
    return commits.get(commits.size() - 1).time();
  }

  /** Empty if its files have been vacuumed. */
  private Optional<Plan> rowsOf(Commit commit) {
    if (commit.lastAlike() == source.table().version()) {
      return Optional.of(source.rows());
    }
    return source
        .table()
        .table()
        .find(commit.lastAlike())
        .flatMap(version -> new Problems().attempt(version::scan))
        .map(source::named);
  }

  @Override
  public void finish(Shape shape) {
    work.draft().position = source.reached(null, new Position.Clock(requireNonNull(time), inStep));
  }
}
