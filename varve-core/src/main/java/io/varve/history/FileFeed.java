package io.varve.history;

import static java.util.stream.Collectors.toSet;

import io.varve.Time;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.files.Delivery;
import io.varve.files.OpenedFile;
import io.varve.files.ReadOptions;
import io.varve.history.Inbox.Pending;
import io.varve.history.Ledger.Passed;
import io.varve.history.Ledger.Standing;
import io.varve.plan.Plan;
import io.varve.sql.HistoryClauses;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the files that a history has not seen. */
final class FileFeed implements Feed {
  private final Work work;
  private final Draft draft;
  private final boolean events;
  private final List<Pending> pending;
  private final List<Pending> wanted = new ArrayList<>();
  private final Set<Delivery> timed = new HashSet<>();
  private @Nullable OpenFiles files;

  FileFeed(Work work) {
    this.work = work;
    draft = work.draft();
    events = work.definition().kind() == HistoryClauses.Kind.EVENTS;
    pending = new Inbox(work).pending();
  }

  @Override
  public Optional<String> waiting() {
    List<String> names = pending.stream().map(each -> each.file().file().name()).toList();
    return names.isEmpty()
        ? Optional.empty()
        : Optional.of(Words.count(names.size(), "new file") + ": " + Words.some(names));
  }

  private OpenFiles files() {
    if (files == null) {
      pending.stream()
          .filter(file -> !skip(file.time(), List.of(file.file())))
          .forEach(wanted::add);
      files = new OpenFiles(work, wanted, work.definition().loading());
    }
    return files;
  }

  private boolean isFirst() {
    return work.ledger().equals(Ledger.EMPTY);
  }

  @Override
  public List<Offer> offers() {
    if (isFirst() && files().files().isEmpty()) {
      if (files().lackOnlyRequiredColumns()) {
        throw new VarveException(VarveException.Kind.USAGE, work.problems().list(), null);
      }
      work.problems().throwIfAny();
      throw nothingToLoad();
    }
    return files().offers();
  }

  @Override
  public Type timeType() {
    return files().timeType();
  }

  private boolean skip(@Nullable Time time, List<Delivery> its) {
    boolean skipped = time != null && work.admission().skipped().contains(time);
    if (skipped) {
      its.forEach(file -> draft.passed.add(new Passed(time, file, Standing.SKIPPED)));
    }
    return skipped;
  }

  @Override
  public Window read(Shape shape, Intake intake, Past past, Publication publication) {
    Set<Time> named =
        wanted.stream().flatMap(file -> Stream.ofNullable(file.time())).collect(Collectors.toSet());
    requireFoldersAskedFor();
    return events
        ? readEvents(named, shape, intake, past)
        : readSnapshots(named, shape, intake, past, publication);
  }

  /**
   * Lenient loads passed over the folders' columns, so taking one up would make versions unasked.
   */
  private void requireFoldersAskedFor() {
    Set<String> keys = new TreeSet<>();
    ReadOptions options = work.definition().loading().readOptions();
    for (OpenedFile file : files().files()) {
      file.delivery().folderColumns().keySet().stream()
          .filter(
              key ->
                  options
                      .columnOf(key)
                      .filter(
                          name ->
                              file.constants().containsKey(name)
                                  && !work.columns().contains(name)
                                  && !work.definition().names(name))
                      .isPresent())
          .forEach(keys::add);
    }
    boolean accepted =
        wanted.stream()
            .anyMatch(
                file ->
                    file.time() == null
                        ? !work.admission().accepted().isEmpty()
                        : work.admission().accepted().contains(file.time()));
    keys.removeIf(
        key ->
            accepted
                || work.ledger()
                    .files()
                    .noneMatch(file -> file.isLenient() && file.path().contains("/" + key + "=")));
    for (String key : keys) {
      String column = options.columnOf(key).orElseThrow();
      work.problems()
          .data(
              "the folders named %s=… give the column %s, which the earlier loads of %s left out; it would make a new version of each key"
                  .formatted(key, column, work.name()),
              "%s to go on without it, or %s to keep it from now on (%s does that too)"
                  .formatted(
                      work.spelling().of("ignore", column),
                      TypeHints.option(column, Type.STRING, work.spelling()),
                      work.spelling().of("accept", "TIME")));
    }
    if (!keys.isEmpty()) {
      work.problems().throwIfAny();
    }
  }

  private Window readEvents(Set<Time> named, Shape shape, Intake intake, Past past) {
    Guards guards = new Guards(work);
    guards.checkTimes(named);
    Set<@Nullable Time> known =
        draft.passed.stream()
            .filter(old -> old.standing() == Standing.LOADED)
            .map(Passed::time)
            .collect(Collectors.toCollection(HashSet::new));
    for (Pending file : wanted) {
      Time time = file.time();
      if (time != null && known.add(time)) {
        guards.admitsTime(time, file.file().path());
      }
    }
    String source = Words.some(wanted.stream().map(file -> file.file().path()).toList());
    Plan rows = files().rows(shape, intake);
    guards.checkColumns(
        shape, withValues(rows, shape), isFirst() ? List.of() : past.versions().shape().parts());
    Set<String> seen =
        work.admission().replace()
            ? Set.of()
            : draft.passed.stream().map(old -> old.file().path()).collect(toSet());
    List<String> readBefore =
        wanted.stream().map(file -> file.file().path()).filter(seen::contains).toList();
    draft.withdrawn.keySet().removeIf(slot -> work.admission().accepted().contains(slot.time()));
    return new Window.Events(
        new WithdrawnRows(work, shape, past).events(rows, readBefore),
        source,
        work.admission().replace() ? named : Set.of());
  }

  /** The files that have more than deletions, which need no column but the key. */
  private List<Offer> withValues(Plan events, Shape shape) {
    List<Offer> offers = files().offers();
    if (work.definition().loading().deleteWhen() == null
        || offers.stream().allMatch(offer -> offer.parts(shape).containsAll(shape.parts()))) {
      return offers;
    }
    Set<@Nullable String> sources = new HashSet<>();
    work.session()
        .query(Observed.Kind.SEEN.among(events).groupBy(List.of(Observed.FILE)))
        .toList()
        .forEach(row -> sources.add(row.text(0)));
    return offers.stream().filter(offer -> sources.contains(offer.source())).toList();
  }

  private Window readSnapshots(
      Set<Time> named, Shape shape, Intake intake, Past past, Publication publication) {
    Guards guards = new Guards(work);
    WithdrawnRows withdrawn = new WithdrawnRows(work, shape, past);
    NavigableMap<Time, Arrival.Delivered> arrivals = files().byTime(shape, intake);
    arrivals.values().forEach(arrival -> timed.addAll(arrival.files()));
    for (Arrival.Delivered arrival : List.copyOf(arrivals.values())) {
      if (skip(arrival.time(), arrival.files())) {
        arrivals.remove(arrival.time());
        arrival
            .reader()
            .get()
            .ifPresent(
                rows ->
                    withdrawn.add(
                        Slots.of(Observed.real(rows.rows()), shape, work.session()),
                        rows::rows,
                        publication));
      } else if (withdrawn.has(arrival.time())) {
        arrivals.compute(
            arrival.time(), (time, same) -> withoutWithdrawn(arrival, withdrawn, shape));
      }
    }
    guards.checkTimes(
        Stream.concat(named.stream(), arrivals.keySet().stream()).collect(Collectors.toSet()));
    guards.checkColumns(arrivals);
    return new Window.Snapshots(new TreeMap<>(arrivals));
  }

  /** Null if it has nothing else. */
  private Arrival.@Nullable Delivered withoutWithdrawn(
      Arrival.Delivered arrival, WithdrawnRows withdrawn, Shape shape) {
    Optional<Population> rows = arrival.reader().get();
    List<Ledger.Part> same =
        rows.map(found -> withdrawn.unchanged(arrival.time(), found)).orElse(List.of());
    if (same.isEmpty()) {
      return arrival;
    }
    arrival
        .files()
        .forEach(file -> draft.passed.add(new Passed(arrival.time(), file, Standing.SKIPPED)));
    Plan others = Slots.ofParts(Plan.Join.Kind.ANTI, rows.orElseThrow().rows(), same, shape);
    Population rest = new Population(others, work.session().count(others), List.of(), true);
    return rest.count() == 0
        ? null
        : new Arrival.Delivered(
            arrival.time(),
            arrival.source(),
            arrival.columns(),
            arrival.lacking(),
            () -> Optional.of(rest));
  }

  @Override
  public void finish(Shape shape) {
    pending.forEach(file -> file.file().checkUnchanged());
    work.problems().throwIfAny();
    if (events) {
      noteEvents();
    } else {
      draft.supersedeFiles(work.ledger(), work.definition().loading().asOfColumn() != null);
      noteUnused();
    }
    if (isFirst() && !events && draft.snapshots.isEmpty()) {
      throw nothingToLoad();
    } else if (isFirst()) {
      List<OpenedFile> all = files().files();
      TypeHints.offer(work, all.get(all.size() - 1).file(), shape);
    }
    new FollowedPaths(work).announce();
  }

  /** A file takes the place of what its path had for its time; with {@code replace}, of all. */
  private void noteEvents() {
    Map<@Nullable Time, Set<String>> paths = new HashMap<>();
    wanted.forEach(
        file ->
            paths.computeIfAbsent(file.time(), unused -> new HashSet<>()).add(file.file().path()));
    for (Passed old : List.copyOf(draft.passed)) {
      Set<String> ofItsTime = paths.get(old.time());
      boolean samePath = ofItsTime != null && ofItsTime.contains(old.file().path());
      if (samePath || (ofItsTime != null && work.admission().replace())) {
        draft.passed.remove(old);
        // A lenient load is remembered, since its rows stay as it read them.
        if (!samePath || old.file().isLenient()) {
          draft.passed.add(new Passed(old.time(), old.file(), Standing.SUPERSEDED));
        }
      }
    }
    wanted.forEach(file -> draft.passed.add(new Passed(file.time(), file.file(), Standing.LOADED)));
  }

  /** A file that gave no snapshot a row is not read again either. */
  private void noteUnused() {
    Set<Delivery> known = new HashSet<>();
    draft.snapshots.values().forEach(snapshot -> known.addAll(snapshot.files()));
    draft.passed.forEach(passed -> known.add(passed.file()));
    for (Pending file : wanted) {
      if (!known.contains(file.file())) {
        if (!timed.contains(file.file())) {
          work.listener()
              .warning(file.file().path() + " has no rows, and so no time; it is passed over");
        }
        draft.passed.add(new Passed(file.time(), file.file(), Standing.SUPERSEDED));
      }
    }
  }

  @Override
  public void explainFailure() {
    files().files().forEach(file -> file.file().requireIntact(work.session()));
  }

  private VarveException nothingToLoad() {
    return VarveException.data(
        "there is no snapshot to load in " + Words.some(work.admission().paths()),
        "give files that end in .csv, .tsv, .parquet, .jsonl or .xlsx, or a folder that has some");
  }
}
