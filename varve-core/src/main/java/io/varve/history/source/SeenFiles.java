package io.varve.history.source;

import static java.util.stream.Collectors.toSet;

import io.varve.Time;
import io.varve.files.FileFingerprint;
import io.varve.history.source.NewFileFinder.Pending;
import io.varve.history.state.Ledger;
import io.varve.history.state.Ledger.Passed;
import io.varve.history.state.Ledger.Snapshot;
import io.varve.history.state.Ledger.Standing;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Brings a ledger's list of files up to date after a load, so that no file is read twice. */
final class SeenFiles {
  private SeenFiles() {}

  /**
   * A time that has new files supersedes all its other files.
   *
   * @param manyTimes whether a file's rows carry their own times
   */
  static Ledger afterSnapshots(Ledger before, Ledger merged, boolean manyTimes) {
    NavigableMap<Time, Snapshot> old = before.byTime();
    Set<Passed> passed = new LinkedHashSet<>(merged.passed());
    // A file of many times is known by its checksum alone, so one entry will do.
    Set<Object> listed = new HashSet<>();
    for (Snapshot snapshot : merged.snapshots()) {
      List<FileFingerprint> oldFiles =
          Optional.ofNullable(old.get(snapshot.time())).map(Snapshot::files).orElse(List.of());
      if (oldFiles.equals(snapshot.files())) {
        continue;
      }
      List<Passed> itsPassed =
          passed.stream().filter(file -> snapshot.time().equals(file.time())).toList();
      itsPassed.forEach(passed::remove);
      Set<Object> inUse = snapshot.files().stream().map(SeenFiles::content).collect(toSet());
      Stream.concat(itsPassed.stream().map(Passed::file), oldFiles.stream())
          .filter(file -> !inUse.contains(content(file)))
          .filter(file -> !manyTimes || listed.add(content(file)))
          .forEach(file -> passed.add(new Passed(snapshot.time(), file, Standing.SUPERSEDED)));
    }
    return merged.withPassed(passed.stream());
  }

  private static Object content(FileFingerprint file) {
    return List.of(file.checksum(), file.folderColumns(), file.isLenient());
  }

  /**
   * A file supersedes what its path had for its time. With {@code replace}, it supersedes all files
   * of that time.
   */
  static Ledger afterEvents(Ledger merged, List<Pending> loaded, boolean replace) {
    Map<@Nullable Time, Set<String>> paths = new HashMap<>();
    loaded.forEach(
        file ->
            paths.computeIfAbsent(file.time(), unused -> new HashSet<>()).add(file.file().path()));
    Set<Passed> passed = new LinkedHashSet<>(merged.passed());
    for (Passed old : merged.passed()) {
      Set<String> ofItsTime = paths.get(old.time());
      boolean samePath = ofItsTime != null && ofItsTime.contains(old.file().path());
      if (samePath || (ofItsTime != null && replace)) {
        passed.remove(old);
        // A lenient load is remembered, since its rows stay as it read them.
        if (!samePath || old.file().isLenient()) {
          passed.add(new Passed(old.time(), old.file(), Standing.SUPERSEDED));
        }
      }
    }
    loaded.forEach(file -> passed.add(new Passed(file.time(), file.file(), Standing.LOADED)));
    return merged.withPassed(passed.stream());
  }
}
