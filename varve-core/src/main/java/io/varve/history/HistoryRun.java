package io.varve.history;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.Listener;
import io.varve.Refresh.Strategy;
import io.varve.RefreshOption;
import io.varve.Time;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.catalog.Batch;
import io.varve.catalog.Outcome;
import io.varve.engine.Run;
import io.varve.engine.Session;
import io.varve.files.Contents;
import io.varve.files.Conversion;
import io.varve.files.Delivery;
import io.varve.history.Inbox.Pending;
import io.varve.history.Ledger.Passed;
import io.varve.history.Ledger.Snapshot;
import io.varve.plan.Plan;
import io.varve.plan.Weighted;
import io.varve.table.Applied;
import io.varve.table.DeltaTable;
import io.varve.table.Transaction;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of a history, from finding what is new to the one commit that has it all. */
public final class HistoryRun {
  private static final Applied NOTHING = new Applied(0, 0);

  private final String name;
  private final DeltaTable table;
  private final Request request;
  private final Run run;
  private final @Nullable StoredHistory stored;
  private final Ledger ledger;
  private final Definition definition;
  private final Problems problems = new Problems();
  private final Guards guards;
  private final List<Passed> passed;
  private final Batch.Started batch;

  public HistoryRun(String name, DeltaTable table, Request request, Run run) {
    this.name = name;
    this.table = table;
    this.request = request;
    this.run = run;
    stored = table.latest().map(version -> StoredHistory.of(name, version)).orElse(null);
    batch = Batch.after(Optional.ofNullable(stored).map(StoredHistory::table));
    ledger = stored == null ? Ledger.EMPTY : stored.ledger();
    Admission admission = request.admission();
    definition =
        request
            .amendment()
            .applyTo(
                stored == null ? Definition.BLANK : stored.definition(), admission.lasting(), name);
    if (stored == null && (definition.key().isEmpty() || admission.paths().isEmpty())) {
      throw VarveException.usage(
          "there is no history " + name + " yet, so it needs files and a key",
          "varve track " + name + " PATH --key COLUMNS");
    }
    if (admission.asOf() != null && definition.loading().asOfColumn() != null) {
      throw VarveException.usage(
          "the times of " + name + " come from the column " + definition.loading().asOfColumn(),
          "leave out --as-of");
    }
    guards = new Guards(name, definition.loading(), admission, problems);
    passed = new ArrayList<>(ledger.passed());
  }

  public Outcome execute() {
    List<Pending> pending =
        new Inbox(definition, ledger, request.admission(), problems).pending(run.listener());
    problems.throwIfUsage();
    if (stored != null
        && pending.isEmpty()
        && !changesSettings(stored)
        && !request.has(RefreshOption.FULL)) {
      checkTimes(Set.of());
      problems.throwIfAny();
      return Outcome.none("no new snapshot", stored.table().version());
    }
    if (stored != null && stored.table().changedByOthers()) {
      throw stored.changedByOthers();
    }
    List<Pending> toRead = new ArrayList<>(pending);
    toRead.removeIf(file -> skip(file.time(), List.of(file.file())));
    Arrivals files =
        new Arrivals(toRead, definition, definition.loading(), run.session(), problems);
    Shape shape = shape(files);
    NavigableMap<Time, Arrival> arrivals = files.byTime(shape);
    passOverEmpty(toRead, arrivals.values());
    arrivals.values().removeIf(arrival -> skip(arrival.time(), arrival.files()));
    checkTimes(
        Stream.concat(
                arrivals.keySet().stream(),
                toRead.stream().flatMap(file -> Stream.ofNullable(file.time())))
            .collect(Collectors.toSet()));
    guards.checkColumns(ledger, arrivals);
    problems.throwIfUsage();

    Outcome outcome;
    try {
      outcome = load(shape, arrivals, pending);
    } catch (VarveException e) {
      if (e.kind() == VarveException.Kind.DATA && e.getCause() != null) {
        // The engine may not say which file it could not read.
        files.files().forEach(file -> file.requireIntact(run.session()));
      }
      throw e;
    }
    if (stored == null) {
      TypeHints.offer(name, files.files(), shape, definition, run.listener());
    }
    return outcome;
  }

  private boolean changesSettings(StoredHistory history) {
    return !definition.equals(history.definition())
        || !history
            .table()
            .properties()
            .entrySet()
            .containsAll(request.amendment().tableProperties().entrySet());
  }

  private boolean skip(@Nullable Time time, List<Delivery> files) {
    boolean skipped = time != null && request.admission().skipped().contains(time);
    if (skipped) {
      files.forEach(file -> passed.add(new Passed(time, file, true)));
    }
    return skipped;
  }

  /** A file whose rows carry their time, and that has none, is a snapshot of no time at all. */
  private void passOverEmpty(List<Pending> files, Collection<Arrival> arrivals) {
    Set<Delivery> used =
        arrivals.stream().flatMap(arrival -> arrival.files().stream()).collect(Collectors.toSet());
    for (Pending file : files) {
      if (problems.isEmpty() && !used.contains(file.file())) {
        run.listener()
            .warning(file.file().path() + " has no rows, and so no time; it is passed over");
        passed.add(new Passed(null, file.file(), false));
      }
    }
  }

  private void checkTimes(Set<Time> arriving) {
    Set<Time> present = new HashSet<>(arriving);
    present.addAll(ledger.byTime().keySet());
    Set<Time> passedOver =
        passed.stream()
            .filter(Passed::skipped)
            .flatMap(file -> Stream.ofNullable(file.time()))
            .collect(Collectors.toSet());
    for (Time time : request.admission().skipped()) {
      if (present.contains(time) && !passedOver.contains(time)) {
        problems.usage(
            "the snapshot of " + time + " is loaded already, so it cannot be skipped",
            "deliver a corrected one with --replace");
      }
    }
    guards.checkTimes(present, passedOver);
  }

  private Shape shape(Arrivals files) {
    if (stored == null && files.files().isEmpty()) {
      if (files.lackOnlyRequiredColumns()) {
        throw new VarveException(VarveException.Kind.USAGE, problems.list(), null);
      }
      problems.throwIfAny();
      throw noSnapshots();
    }
    List<Column> known = stored == null ? List.of() : stored.shape().data();
    List<Column> data =
        Shapes.dataColumns(known, definition, files.files(), problems, run.listener());
    problems.throwIfUsage();
    return Shape.of(
        data, definition, files.timeType(stored == null ? Type.DATE : stored.shape().timeType()));
  }

  private VarveException noSnapshots() {
    return VarveException.data(
        "there is no snapshot to load in " + Words.some(request.admission().paths()),
        "give files that end in .csv, .tsv or .parquet, or a folder that has some");
  }

  private Outcome load(Shape shape, NavigableMap<Time, Arrival> arrivals, List<Pending> read) {
    Optional<String> whyFull = whyFull(shape);
    Listener listener = run.listener();
    boolean dry = request.has(RefreshOption.DRY_RUN);
    try (Transaction commit =
        stored == null
            ? Transaction.create(table, shape.columns(), listener)
            : Transaction.on(stored.table(), listener)) {
      Timeline timeline =
          new Timeline(
              shape,
              definition.loading(),
              snapshot -> past(snapshot, shape),
              guards,
              problems,
              run.session(),
              rows -> dry ? List.of() : commit.writeState(run.session(), rows));
      NavigableMap<Time, Snapshot> loaded = ledger.byTime();
      NavigableSet<Time> times = new TreeSet<>(loaded.keySet());
      times.addAll(arrivals.keySet());
      long steps = (whyFull.isPresent() ? times.size() : arrivals.size()) + 1L;
      long done = 0;
      for (Time time : times) {
        if (whyFull.isPresent() || arrivals.containsKey(time)) {
          listener.progress(name, done++, steps);
        }
        timeline.advance(loaded.get(time), arrivals.get(time), whyFull.isPresent());
      }
      read.forEach(file -> file.file().checkUnchanged());
      problems.throwIfAny();
      if (timeline.snapshots().isEmpty()) {
        throw noSnapshots();
      }
      listener.progress(name, done, steps);
      String admitted =
          timeline.admitted() == 0
              ? "no new snapshot"
              : Words.count(timeline.admitted(), "snapshot");
      String reason = whyFull.map(why -> why + ", " + admitted).orElse(admitted);
      Strategy strategy =
          whyFull.isPresent()
              ? Strategy.FULL
              : timeline.admitted() == 0 ? Strategy.NONE : Strategy.INCREMENTAL;
      Outcome outcome =
          new Outcome(strategy, reason, NOTHING, stored == null ? -1 : stored.table().version());
      if (!dry) {
        request.amendment().tableProperties().forEach(commit::setProperty);
        Applied applied = write(commit, shape, timeline, whyFull.isPresent());
        Ledger next = ledger.next(timeline.snapshots(), passed);
        StoredHistory.record(commit, table, definition, next);
        outcome =
            batch.commit(
                commit, strategy, reason, applied, next.byTime().lastKey().toString(), Map.of());
      }
      listener.progress(name, steps, steps);
      return outcome;
    }
  }

  private Optional<String> whyFull(Shape shape) {
    if (stored == null) {
      return Optional.of("first load");
    } else if (!shape.merelyExtends(stored.shape())) {
      return Optional.of("restated for a change of type or of what is compared");
    }
    return request.has(RefreshOption.FULL) ? Optional.of("rebuilt on request") : Optional.empty();
  }

  private Optional<Population> past(Snapshot snapshot, Shape shape) {
    Plan rows = requireNonNull(stored).population(snapshot.time());
    if (shape.merelyExtends(stored.shape())) {
      List<Column> kept =
          shape.columns().stream()
              .filter(column -> shape.data().contains(column) || rows.scope().has(column.name()))
              .toList();
      return Optional.of(Population.of(rows.conformTo(kept), snapshot.rows()));
    }
    Contents converted =
        Conversion.of(run.session(), rows, shape.data(), definition.loading().readOptions(), name);
    problems.addAll(converted.problems());
    return converted.problems().isEmpty()
        ? Optional.of(new Population(converted.rows(), snapshot.rows(), converted.held()))
        : Optional.empty();
  }

  private Applied write(Transaction commit, Shape shape, Timeline timeline, boolean full) {
    Intervals intervals = new Intervals(shape);
    Session session = run.session();
    if (full) {
      return commit.overwrite(session, intervals.of(timeline.transitions()), shape.layout());
    }
    commit.addColumns(shape.columns());
    if (timeline.first().isEmpty()) {
      return NOTHING;
    }
    Plan reached =
        requireNonNull(stored).versionsReaching(timeline.first().get()).conformTo(shape.columns());
    Plan touched =
        timeline
            .closedVersions()
            .orElseGet(
                () ->
                    session.hold(
                        intervals.touched(reached, timeline.transitions(), timeline.redone())));
    Weighted change = intervals.change(touched, timeline.transitions(), timeline.redone());
    return timeline.redone().isEmpty()
        ? commit.applyConsolidated(session, change, shape.layout())
        : commit.apply(session, change, shape.layout());
  }
}
