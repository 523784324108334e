package io.varve.history;

import io.varve.Time;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.files.Delivery;
import io.varve.files.InputFile;
import io.varve.history.Inbox.Pending;
import io.varve.history.Ledger.Passed;
import io.varve.history.Ledger.Standing;
import io.varve.plan.Plan;
import io.varve.sql.HistoryClauses;
import io.varve.text.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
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
    List<Path> names = pending.stream().map(each -> each.file().file().getFileName()).toList();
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
    return events
        ? readEvents(named, shape, intake, past)
        : readSnapshots(named, shape, intake, past, publication);
  }

  private Window readEvents(Set<Time> named, Shape shape, Intake intake, Past past) {
    Guards guards = new Guards(work);
    guards.checkTimes(named);
    guards.checkColumns(
        shape, files().offers(), isFirst() ? List.of() : past.versions().shape().dataNames());
    String source = Words.some(wanted.stream().map(file -> file.file().path()).toList());
    Plan rows = files().rows(shape, intake);
    List<String> readBefore =
        wanted.stream()
            .map(file -> file.file().path())
            .filter(
                path ->
                    !work.admission().replace()
                        && draft.passed.stream().anyMatch(old -> old.file().path().equals(path)))
            .toList();
    draft.withdrawn.keySet().removeIf(slot -> work.admission().accepted().contains(slot.time()));
    return new Window.Events(
        new WithdrawnRows(work, shape, past).events(rows, readBefore),
        source,
        work.admission().replace() ? named : Set.of());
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
            arrival.time(), arrival.source(), arrival.columns(), () -> Optional.of(rest));
  }

  @Override
  public void finish(Shape shape) {
    pending.forEach(file -> file.file().checkUnchanged());
    work.problems().throwIfAny();
    if (events) {
      wanted.forEach(this::noteEvents);
    } else {
      draft.supersedeFiles(work.ledger(), work.definition().loading().asOfColumn() != null);
      noteUnused();
    }
    if (isFirst() && !events && draft.snapshots.isEmpty()) {
      throw nothingToLoad();
    } else if (isFirst()) {
      List<InputFile> all = files().files();
      TypeHints.offer(work, all.get(all.size() - 1), shape);
    }
  }

  private void noteEvents(Pending file) {
    boolean replaces = work.admission().replace();
    for (Passed old : List.copyOf(draft.passed)) {
      boolean samePath = old.file().path().equals(file.file().path());
      boolean listed = wanted.stream().anyMatch(each -> each.file().equals(old.file()));
      if (Objects.equals(old.time(), file.time()) && (samePath || (replaces && !listed))) {
        draft.passed.remove(old);
        if (!samePath) {
          draft.passed.add(new Passed(old.time(), old.file(), Standing.SUPERSEDED));
        }
      }
    }
    draft.passed.add(new Passed(file.time(), file.file(), Standing.LOADED));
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
    files().files().forEach(file -> file.requireIntact(work.session()));
  }

  private VarveException nothingToLoad() {
    return VarveException.data(
        "there is no snapshot to load in " + Words.some(work.admission().paths()),
        "give files that end in .csv, .tsv, .parquet, .jsonl or .xlsx, or a folder that has some");
  }
}
