package io.varve.landing;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.varve.Location;
import io.varve.Problem;
import io.varve.VarveException;
import io.varve.engine.run.Settling;
import io.varve.files.FileFingerprint;
import io.varve.files.listing.FileListing;
import io.varve.files.options.ListedFile;
import io.varve.text.Words;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the files that are there differ from those that a table has taken. All are named by their
 * path within the folder.
 *
 * @param present every file that is there
 * @param fresh those that are new or have changed
 * @param moves the new name of each file that has moved, by its old one
 */
record Arrivals(
    Map<String, FileFingerprint> present, Set<String> fresh, Map<String, String> moves) {
  /** It needs no engine. */
  static Arrivals find(
      FileTable.Source source, FileTable.Taken taken, Intake intake, Settling settling) {
    Location path = Location.of(source.path());
    FileListing listing =
        FileListing.find(path, source.options().given().exclusions())
            .orElseGet(() -> missing(path, taken));
    Map<String, FileFingerprint> present = new TreeMap<>();
    intake
        .find(
            new FileListing(
                listing.files().stream().filter(file -> !settling.isGrowing(file.info())).toList(),
                listing.others()),
            () -> taken.files().values().stream().map(FileFingerprint::path),
            listed ->
                FileFingerprint.of(
                    listed,
                    Stream.ofNullable(taken.files().get(name(listed)))
                        .filter(old -> old.path().equals(listed.path().toString()))
                        .toList()))
        .forEach(found -> present.put(name(found.listed()), found.file()));
    Map<String, Deque<String>> left = new HashMap<>();
    taken
        .files()
        .forEach(
            (name, old) -> {
              if (!isSame(old, present.get(name))) {
                left.computeIfAbsent(content(old), unused -> new ArrayDeque<>()).add(name);
              }
            });
    Arrivals arrivals = new Arrivals(present, new TreeSet<>(), new TreeMap<>());
    present.forEach(
        (name, file) -> {
          Deque<String> earlier = left.getOrDefault(content(file), new ArrayDeque<>());
          if (!taken.files().containsKey(name)
              && !earlier.isEmpty()
              && requireNonNull(taken.files().get(earlier.getFirst()))
                  .hasRowsOf(file, intake::ignores)) {
            arrivals.moves.put(earlier.remove(), name);
          } else if (!isSame(taken.files().get(name), file)) {
            arrivals.fresh.add(name);
          }
        });
    return arrivals;
  }

  /** A file that was taken may go. A folder that is gone may be a share that is not mounted. */
  private static FileListing missing(Location path, FileTable.Taken taken) {
    if (taken.files().values().stream().anyMatch(file -> file.file().equals(path))) {
      return new FileListing(List.of(), List.of());
    }
    throw taken.files().isEmpty()
        ? VarveException.usage("there is no file or folder " + path, "check the path")
        : new VarveException(
            VarveException.Kind.RETRY,
            List.of(
                new Problem(
                    "the folder " + path + " is gone",
                    "run again once it is back, or name another with CREATE OR REPLACE TABLE")),
            null);
  }

  private static boolean isSame(@Nullable FileFingerprint a, @Nullable FileFingerprint b) {
    return a != null && b != null && a.checksum().equals(b.checksum());
  }

  private static String content(FileFingerprint file) {
    return file.checksum() + " " + file.file().name();
  }

  private static String name(ListedFile file) {
    return String.join("/", file.names().subList(file.top() + 1, file.names().size()));
  }

  boolean isEmpty() {
    return fresh.isEmpty() && moves.isEmpty();
  }

  /** In words. */
  String describe() {
    return fresh.isEmpty()
        ? (moves.isEmpty() ? "no new file" : Words.count(moves.size(), "moved file"))
        : Words.count(fresh.size(), "new or changed file") + ": " + Words.some(fresh);
  }

  FileTable.Taken after(FileTable.Taken before) {
    Map<String, FileFingerprint> files = new TreeMap<>(before.files());
    files.keySet().removeAll(moves.keySet());
    files.putAll(present);
    return new FileTable.Taken(
        files,
        before.takenBack().stream()
            .map(name -> moves.getOrDefault(name, name))
            .filter(name -> !fresh.contains(name))
            .collect(toSet()));
  }
}
