package io.varve.history.source;

import static java.util.stream.Collectors.toSet;

import io.varve.Location;
import io.varve.Time;
import io.varve.engine.run.Settling;
import io.varve.files.FileFingerprint;
import io.varve.files.listing.FileKind;
import io.varve.files.listing.FileListing;
import io.varve.files.listing.FileTimes;
import io.varve.files.listing.FolderColumns;
import io.varve.files.listing.UnreadFiles;
import io.varve.files.options.HeaderMatch;
import io.varve.files.options.ListedFile;
import io.varve.files.options.ReadOptions;
import io.varve.files.text.Archive;
import io.varve.history.definition.Definition;
import io.varve.history.definition.RunOptions;
import io.varve.history.run.Checked;
import io.varve.history.run.Problems;
import io.varve.history.run.RunContext;
import io.varve.history.state.Ledger;
import io.varve.history.state.Ledger.Passed;
import io.varve.history.state.Ledger.Snapshot;
import io.varve.history.state.Ledger.Standing;
import io.varve.sql.syntax.HistoryClauses;
import io.varve.storage.Storage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the files that a history has not seen. It needs no engine. */
public final class NewFileFinder {
  /** A file to read, with its time unless its rows carry their own. */
  public record Pending(FileFingerprint file, @Nullable Time time) {}

  private record KnownFile(@Nullable Time time, FileFingerprint file, Standing standing) {}

  private final Definition definition;
  private final RunOptions runOptions;

  private final FileListing listing;
  private final FileTimes times;
  private final Settling settling;
  private final Set<Location> named;
  private final Predicate<String> isIgnored;

  /** The times whose retracted events are wanted again. */
  private final List<Time> restored;

  private final List<KnownFile> knownFiles = new ArrayList<>();
  private final Set<@Nullable Time> loaded = new HashSet<>();
  private final Map<String, List<KnownFile>> byPath;
  private final Map<String, List<KnownFile>> byChecksum;

  private NewFileFinder(RunContext context, FileListing listing) {
    definition = context.definition();
    runOptions = context.runOptions();
    settling = context.run().settling();

    named = Set.copyOf(runOptions.paths());
    ReadOptions options = definition.loading().readOptions();
    isIgnored = key -> options.columnOf(key).isEmpty();
    Ledger ledger = context.ledger();
    restored =
        ledger.withdrawnSlots().stream()
            .map(Ledger.Slot::time)
            .filter(
                time ->
                    definition.kind() == HistoryClauses.Kind.EVENTS
                        && runOptions.accepted().contains(time))
            .toList();
    for (Snapshot snapshot : ledger.snapshots()) {
      snapshot
          .files()
          .forEach(file -> knownFiles.add(new KnownFile(snapshot.time(), file, Standing.LOADED)));
    }
    for (Passed passed : ledger.passed()) {
      knownFiles.add(new KnownFile(passed.time(), passed.file(), passed.standing()));
    }
    knownFiles.stream()
        .filter(seen -> seen.standing() == Standing.LOADED)
        .forEach(seen -> loaded.add(seen.time()));
    byPath = knownFiles.stream().collect(Collectors.groupingBy(seen -> seen.file().path()));
    byChecksum = knownFiles.stream().collect(Collectors.groupingBy(seen -> seen.file().checksum()));
    this.listing = listing;
    times = new FileTimes(definition.loading().given(), this::readFiles);
  }

  /** The files that are listed now, and those that earlier runs read. */
  private Stream<ListedFile> readFiles() {
    return Stream.concat(listing.files().stream(), byPath.keySet().stream().map(ListedFile::alone));
  }

  /** The files to read, in order of time. */
  static Checked<List<Pending>> pending(RunContext context, Runnable beforeReading) {
    return new FollowedPaths(context)
        .list()
        .flatMap(listing -> new NewFileFinder(context, listing).pending(beforeReading));
  }

  /** A file that is still growing holds back the other parts of its snapshot. */
  private List<ListedFile> settled(List<ListedFile> files) {
    Set<ListedFile> growing =
        files.stream().filter(file -> settling.isGrowing(file.info())).collect(toSet());
    Set<Time> held =
        growing.stream().flatMap(file -> times.possible(file).stream()).collect(toSet());
    return growing.isEmpty()
        ? files
        : files.stream()
            .filter(
                file ->
                    !growing.contains(file)
                        && (definition.kind() == HistoryClauses.Kind.EVENTS
                            || Collections.disjoint(times.possible(file), held)))
            .toList();
  }

  private Checked<List<Pending>> pending(Runnable beforeReading) {
    List<Problems> problems = new ArrayList<>();
    List<Pending> found = new ArrayList<>();
    List<ListedFile> files = settled(deliveries());
    List<Checked<FileFingerprint>> fingerprints =
        files.parallelStream()
            .map(
                file ->
                    Checked.attempt(
                        () ->
                            FileFingerprint.of(
                                file,
                                knownAt(file).stream().map(KnownFile::file).toList(),
                                beforeReading)))
            .toList();
    for (int i = 0; i < files.size(); i++) {
      ListedFile file = files.get(i);
      fingerprints
          .get(i)
          .flatMap(delivery -> Checked.attempt(() -> look(file, delivery)))
          .reportTo(its -> problems.add(its.inFile(file.path())))
          .ifPresent(found::add);
    }
    if (runOptions.asOf() == null) {
      UnreadFiles.check(
          listing.others(),
          this::readFiles,
          knownFiles.stream().flatMap(seen -> Stream.ofNullable(seen.time())).collect(toSet()),
          times,
          definition.loading().syntax(),
          (file, its) -> problems.add(Problems.of(its).inFile(file)));
    }
    // When one part of a snapshot is corrected in place, the other parts still belong to it.
    Set<@Nullable Time> corrected = new HashSet<>();
    if (definition.kind() != HistoryClauses.Kind.EVENTS || runOptions.replace()) {
      found.forEach(file -> overwritten(file).forEach(seen -> corrected.add(seen.time())));
    }
    List<Pending> wanted =
        found.stream()
            .filter(file -> !overwritten(file).isEmpty() || isWanted(file, corrected))
            .sorted(
                Comparator.comparing(
                    Pending::time, Comparator.nullsFirst(Comparator.naturalOrder())))
            .filter(file -> hasOneTime(file, problems))
            .toList();
    return Checked.of(wanted, Problems.all(problems));
  }

  private boolean hasOneTime(Pending file, List<Problems> problems) {
    Location path = file.file().file();
    return file.time() == null
        || runOptions.skipped().contains(file.time())
        || Checked.attempt(
                () -> {
                  Archive.requireOneTime(path, times);
                  return path;
                })
            .reportTo(its -> problems.add(its.inFile(path)))
            .isPresent();
  }

  /**
   * Beside dated snapshots, a file of a doubtful kind is no delivery if it has no time, or the time
   * of a plainer file.
   */
  private List<ListedFile> deliveries() {
    Predicate<ListedFile> doubtful = file -> FileKind.of(file.path()).mayBeBystander();
    if (runOptions.asOf() != null
        || definition.loading().asOfColumn() != null
        || listing.files().stream().noneMatch(doubtful)) {
      return listing.files();
    }
    boolean byModification = definition.loading().given().datesByModification();
    Set<Time> taken =
        readFiles()
            .filter(doubtful.negate())
            .flatMap(file -> times.possible(file).stream())
            .flatMap(time -> Stream.of(time, Time.of(time.date())))
            .collect(toSet());
    boolean anyDated =
        !byModification && readFiles().anyMatch(file -> !times.possible(file).isEmpty());
    return listing.files().stream()
        .filter(
            file ->
                !doubtful.test(file)
                    || file.path().equals(file.root())
                    || !knownAt(file).isEmpty()
                    || (times.possible(file).isEmpty()
                        ? !anyDated
                        : Collections.disjoint(taken, times.possible(file))))
        .toList();
  }

  /** Touching, copying or moving a file does not make it a new snapshot. */
  private Time timeOfWriting(ListedFile file, FileFingerprint delivery) {
    Comparator<KnownFile> byTime =
        Comparator.comparing(KnownFile::time, Comparator.nullsFirst(Comparator.naturalOrder()));
    List<KnownFile> earlier =
        knownAt(file).isEmpty()
            ? knownFiles.stream()
                .filter(seen -> seen.file().path().endsWith("/" + file.path().name()))
                .toList()
            : knownAt(file).stream().max(byTime).stream().toList();
    return latestTimeOf(delivery, earlier)
        .orElseGet(() -> Time.of(file.info().orElseThrow().modified()));
  }

  private List<KnownFile> knownAt(ListedFile file) {
    return byPath.getOrDefault(file.path().toString(), List.of());
  }

  private Pending look(ListedFile file, FileFingerprint delivery) {
    Optional<Time> time = Optional.ofNullable(runOptions.asOf());
    if (time.isEmpty() && definition.loading().given().datesByModification()) {
      time = Optional.of(timeOfWriting(file, delivery));
    } else if (time.isEmpty() && definition.loading().asOfColumn() == null) {
      // A file that was given its time keeps it, whatever its name says.
      time =
          Optional.of(
              latestTimeOf(delivery, knownAt(file))
                  .or(() -> timeBeforeMove(file, delivery))
                  .orElseGet(() -> timeInName(file, delivery)));
    }
    Map<String, String> renames = definition.loading().renames();
    return new Pending(
        delivery.in(
            FolderColumns.of(
                file, times, time, key -> definition.names(HeaderMatch.column(key, renames)))),
        time.orElse(null));
  }

  /**
   * A file that was moved keeps its time, unless its new path gives another time than the old one
   * did.
   */
  private Optional<Time> timeBeforeMove(ListedFile file, FileFingerprint delivery) {
    return latestTimeOf(
        delivery,
        byChecksum.getOrDefault(delivery.checksum(), List.of()).stream()
            .filter(seen -> seen.file().path().endsWith("/" + file.path().name()))
            .filter(
                seen ->
                    !Storage.exists(seen.file().file())
                        && FileTimes.spellTheSame(seen.file().file(), file.path()))
            .toList());
  }

  private Time timeInName(ListedFile file, FileFingerprint delivery) {
    return times
        .of(file)
        .or(() -> latestTimeOf(delivery, byChecksum.getOrDefault(delivery.checksum(), List.of())))
        .orElseThrow(() -> times.undated(file));
  }

  private static Optional<Time> latestTimeOf(FileFingerprint file, List<KnownFile> knownFiles) {
    return knownFiles.stream()
        .filter(seen -> seen.file().checksum().equals(file.checksum()))
        .flatMap(seen -> Stream.ofNullable(seen.time()))
        .max(Comparator.naturalOrder());
  }

  private boolean isWanted(Pending file, Set<@Nullable Time> corrected) {
    List<KnownFile> earlier = withRowsOf(file, byPath.get(file.file().path()));
    if (earlier.stream().allMatch(seen -> seen.standing() == Standing.SUPERSEDED)) {
      earlier = withRowsOf(file, byChecksum.get(file.file().checksum()));
    }
    return earlier.isEmpty()
        || (runOptions.replace() && named.contains(file.file().file()))
        || earlier.stream()
            .anyMatch(
                seen ->
                    switch (seen.standing()) {
                      case LOADED ->
                          corrected.contains(seen.time())
                              || restored.stream()
                                  .anyMatch(
                                      time -> seen.time() == null || time.equals(seen.time()));
                      case SKIPPED ->
                          isAccepted(seen)
                              || (corrected.contains(seen.time()) && !isLoaded(seen.time()));
                      case SUPERSEDED -> false;
                    });
  }

  private List<KnownFile> withRowsOf(Pending file, @Nullable List<KnownFile> knownFiles) {
    return atTimeOf(file, knownFiles).stream()
        .filter(seen -> seen.file().hasRowsOf(file.file(), isIgnored))
        .toList();
  }

  private boolean isAccepted(KnownFile seen) {
    return seen.time() != null
        && runOptions.accepted().contains(seen.time())
        && (runOptions.replace() || !isLoaded(seen.time()));
  }

  private boolean isLoaded(@Nullable Time time) {
    return loaded.contains(time);
  }

  /**
   * What this file's path held for its time, if that was other content and has not been superseded.
   */
  private List<KnownFile> overwritten(Pending file) {
    List<KnownFile> inForce =
        atTimeOf(file, byPath.get(file.file().path())).stream()
            .filter(seen -> seen.standing() != Standing.SUPERSEDED)
            .toList();
    boolean same =
        inForce.stream().anyMatch(seen -> seen.file().checksum().equals(file.file().checksum()));
    return same ? List.of() : inForce;
  }

  private static List<KnownFile> atTimeOf(Pending file, @Nullable List<KnownFile> knownFiles) {
    Time time = file.time();
    return knownFiles == null
        ? List.of()
        : knownFiles.stream().filter(seen -> time == null || time.equals(seen.time())).toList();
  }
}
