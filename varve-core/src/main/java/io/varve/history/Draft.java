package io.varve.history;

import static java.util.stream.Collectors.toSet;

import io.varve.Time;
import io.varve.files.Delivery;
import io.varve.history.Ledger.Events;
import io.varve.history.Ledger.Freeze;
import io.varve.history.Ledger.Passed;
import io.varve.history.Ledger.Slot;
import io.varve.history.Ledger.Snapshot;
import io.varve.history.Ledger.Stages;
import io.varve.history.Ledger.Standing;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The next {@link Ledger}, while a run makes it. */
final class Draft {
  final NavigableMap<Time, Snapshot> snapshots;
  final List<Events> events;
  final Set<Passed> passed;
  final Map<Slot, Ledger.Withdrawn> withdrawn = new LinkedHashMap<>();
  final List<String> rejects;
  final List<String> erased;
  @Nullable Position position;
  Freeze freeze;
  Stages stages;

  Draft(Ledger from) {
    snapshots = from.byTime();
    events = new ArrayList<>(from.events());
    passed = new LinkedHashSet<>(from.passed());
    from.withdrawn().forEach(each -> withdrawn.put(each.slot(), each));
    rejects = new ArrayList<>(from.rejects());
    erased = new ArrayList<>(from.erased());
    position = from.position();
    freeze = from.freeze();
    stages = from.stages();
  }

  /** For a source that is a table. */
  void withdraw(Slot slot) {
    withdrawn.put(slot, new Ledger.Withdrawn(slot, Ledger.Withdrawn.Fate.UNTOUCHED, List.of()));
  }

  /** A time that has new files supersedes all its others. */
  void supersedeFiles(Ledger before, boolean stacked) {
    NavigableMap<Time, Snapshot> old = before.byTime();
    // A file of many times is known by its checksum alone, so one entry will do.
    Set<Object> listed = new HashSet<>();
    for (Snapshot snapshot : snapshots.values()) {
      List<Delivery> oldFiles =
          Optional.ofNullable(old.get(snapshot.time())).map(Snapshot::files).orElse(List.of());
      if (oldFiles.equals(snapshot.files())) {
        continue;
      }
      List<Passed> itsPassed =
          passed.stream().filter(file -> snapshot.time().equals(file.time())).toList();
      itsPassed.forEach(passed::remove);
      Set<Object> inUse = snapshot.files().stream().map(Draft::content).collect(toSet());
      Stream.concat(itsPassed.stream().map(Passed::file), oldFiles.stream())
          .filter(file -> !inUse.contains(content(file)))
          .filter(file -> !stacked || listed.add(content(file)))
          .forEach(file -> passed.add(new Passed(snapshot.time(), file, Standing.SUPERSEDED)));
    }
  }

  private static Object content(Delivery file) {
    return List.of(file.checksum(), file.folderColumns(), file.isLenient());
  }

  /** Whether this differs from a ledger in nothing but the stages' counts. */
  boolean saysTheSameAs(Ledger other) {
    return ledgerWith(other.stages()).equals(other);
  }

  Ledger ledger() {
    return ledgerWith(stages);
  }

  private Ledger ledgerWith(Stages counts) {
    return new Ledger(
        List.copyOf(snapshots.values()),
        List.copyOf(events),
        List.copyOf(passed),
        position,
        List.copyOf(withdrawn.values()),
        freeze,
        List.copyOf(rejects),
        List.copyOf(erased),
        counts);
  }
}
