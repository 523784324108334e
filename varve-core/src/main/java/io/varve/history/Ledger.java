package io.varve.history;

import io.varve.Time;
import io.varve.files.Delivery;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a history knows beyond its rows. It is stored as JSON in the table's state, so the names of
 * its components are part of the stored format.
 *
 * @param snapshots those admitted, in order of time
 * @param passed files that were seen and hold no admitted snapshot
 */
record Ledger(List<Snapshot> snapshots, List<Passed> passed) {
  static final Ledger EMPTY = new Ledger(List.of(), List.of());

  /**
   * One time observed.
   *
   * @param rows the number of its keys
   * @param columns the data columns that its files had
   */
  record Snapshot(
      Time time,
      long rows,
      List<String> columns,
      List<Delivery> files,
      Loading loading,
      Marks marks) {
    Snapshot withMarks(Marks others) {
      return new Snapshot(time, rows, columns, files, loading, others);
    }
  }

  /**
   * A file as it was read.
   *
   * @param skipped whether the user skipped it, rather than another file superseding it
   */
  record Passed(@Nullable Time time, Delivery file, boolean skipped) {}

  /**
   * The values that columns which are not compared took at one time. A version shows only those it
   * opened with, and a late snapshot may split it anywhere.
   *
   * @param files state files of the key and those columns
   * @param complete whether they list every key, rather than those whose values changed within a
   *     version
   */
  record Marks(List<String> files, long rows, boolean complete) {
    static final Marks NONE = new Marks(List.of(), 0, false);
  }

  NavigableMap<Time, Snapshot> byTime() {
    NavigableMap<Time, Snapshot> byTime = new TreeMap<>();
    snapshots.forEach(snapshot -> byTime.put(snapshot.time(), snapshot));
    return byTime;
  }

  /** The ledger that has these snapshots. A time that has new files supersedes all its others. */
  Ledger next(List<Snapshot> now, List<Passed> allPassed) {
    Set<Passed> kept = new LinkedHashSet<>(allPassed);
    NavigableMap<Time, Snapshot> before = byTime();
    // A file of many times is known by its checksum alone, so one entry will do.
    Set<String> stacked = new HashSet<>();
    for (Snapshot snapshot : now) {
      Snapshot old = before.get(snapshot.time());
      if (old != null && old.files().equals(snapshot.files())) {
        continue;
      }
      List<Passed> itsPassed =
          kept.stream().filter(file -> snapshot.time().equals(file.time())).toList();
      itsPassed.forEach(kept::remove);
      List<String> inUse = snapshot.files().stream().map(Delivery::checksum).toList();
      Stream.concat(
              itsPassed.stream().map(Passed::file),
              old == null ? Stream.empty() : old.files().stream())
          .filter(file -> !inUse.contains(file.checksum()))
          .filter(file -> snapshot.loading().asOfColumn() == null || stacked.add(file.checksum()))
          .forEach(file -> kept.add(new Passed(snapshot.time(), file, false)));
    }
    return new Ledger(now, List.copyOf(kept));
  }

  /** The snapshots whose marks bear on the last of these: those back to a complete one. */
  static List<Snapshot> markedSince(NavigableMap<Time, Snapshot> snapshots) {
    List<Snapshot> chain = new ArrayList<>();
    for (Snapshot snapshot : snapshots.descendingMap().values()) {
      if (snapshot.marks().rows() > 0) {
        chain.add(snapshot);
      }
      if (snapshot.marks().complete()) {
        break;
      }
    }
    return chain;
  }
}
