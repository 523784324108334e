package io.varve.history;

import io.varve.Listener;
import io.varve.Location;
import io.varve.Time;
import io.varve.VarveException;
import io.varve.files.Delivery;
import io.varve.files.FileListing;
import io.varve.files.FileTimes;
import io.varve.history.Ledger.Passed;
import io.varve.history.Ledger.Snapshot;
import io.varve.history.Ledger.Standing;
import io.varve.sql.HistoryClauses;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the files that a history has not seen. It needs no engine. */
final class Inbox {
  /** A file to read, with its time unless its rows carry their own. */
  record Pending(Delivery file, @Nullable Time time) {}

  private record Sighting(@Nullable Time time, Delivery file, Standing standing) {}

  private final Definition definition;
  private final Admission admission;
  private final Problems problems;
  private final Listener listener;

  /** The times whose retracted events are wanted again. */
  private final List<Time> restored;

  private final List<Sighting> sightings = new ArrayList<>();
  private final Map<String, List<Sighting>> byPath;
  private final Map<String, List<Sighting>> byChecksum;

  Inbox(Work work) {
    definition = work.definition();
    admission = work.admission();
    problems = work.problems();
    listener = work.listener();
    Ledger ledger = work.ledger();
    restored =
        ledger.withdrawnSlots().stream()
            .map(Ledger.Slot::time)
            .filter(
                time ->
                    definition.kind() == HistoryClauses.Kind.EVENTS
                        && admission.accepted().contains(time))
            .toList();
    for (Snapshot snapshot : ledger.snapshots()) {
      snapshot
          .files()
          .forEach(file -> sightings.add(new Sighting(snapshot.time(), file, Standing.LOADED)));
    }
    for (Passed passed : ledger.passed()) {
      sightings.add(new Sighting(passed.time(), passed.file(), passed.standing()));
    }
    byPath = sightings.stream().collect(Collectors.groupingBy(seen -> seen.file().path()));
    byChecksum = sightings.stream().collect(Collectors.groupingBy(seen -> seen.file().checksum()));
  }

  /** The files to read, in order of time. */
  List<Pending> pending() {
    List<Pending> found = new ArrayList<>();
    list().forEach((file, root) -> look(file, root).ifPresent(found::add));
    // When one part of a snapshot is corrected in place, the other parts still belong to it.
    Set<@Nullable Time> corrected = new HashSet<>();
    if (definition.kind() != HistoryClauses.Kind.EVENTS || admission.replace()) {
      found.forEach(file -> overwritten(file).forEach(seen -> corrected.add(seen.time())));
    }
    return found.stream()
        .filter(file -> !overwritten(file).isEmpty() || isWanted(file, corrected))
        .sorted(
            Comparator.comparing(Pending::time, Comparator.nullsFirst(Comparator.naturalOrder())))
        .toList();
  }

  /** Each file, with the path that led to it. */
  private Map<Path, Path> list() {
    List<Path> roots =
        admission.asOf() != null
            ? admission.paths()
            : definition.paths().stream().map(Location::parse).toList();
    Map<Path, Path> files = new LinkedHashMap<>();
    for (Path root : roots) {
      if (Files.exists(root)) {
        FileListing.under(root).forEach(file -> files.putIfAbsent(file, root));
      } else if (admission.paths().contains(root)) {
        problems.usage("there is no file or folder " + root, "check the path");
      } else if (!byPath.containsKey(root.toString())) {
        listener.warning(
            "the folder "
                + root
                + " is gone; if the snapshots come elsewhere now, give track that path");
      }
    }
    return files;
  }

  private Optional<Pending> look(Path file, Path root) {
    List<Sighting> here = byPath.getOrDefault(file.toString(), List.of());
    Delivery delivery = Delivery.of(file, here.stream().map(Sighting::file).toList());
    if (admission.asOf() != null || definition.loading().asOfColumn() != null) {
      return Optional.of(new Pending(delivery, admission.asOf()));
    }
    // A file that was given its time keeps it, whatever its name says.
    return latestTimeOf(delivery, here)
        .or(() -> problems.attempt(() -> timeInName(delivery, root)))
        .map(time -> new Pending(delivery, time));
  }

  private Time timeInName(Delivery file, Path root) {
    return FileTimes.of(file.file(), root)
        .or(() -> latestTimeOf(file, byChecksum.getOrDefault(file.checksum(), List.of())))
        .orElseThrow(
            () ->
                VarveException.usage(
                    file.path() + " has no date in its name or its folder's",
                    "track it alone with --as-of 2026-01-31, put the date in its name, or give --as-of-column"));
  }

  private static Optional<Time> latestTimeOf(Delivery file, List<Sighting> sightings) {
    return sightings.stream()
        .filter(seen -> seen.file().checksum().equals(file.checksum()))
        .flatMap(seen -> Stream.ofNullable(seen.time()))
        .max(Comparator.naturalOrder());
  }

  private boolean isWanted(Pending file, Set<@Nullable Time> corrected) {
    List<Sighting> earlier = atTimeOf(file, byChecksum.get(file.file().checksum()));
    boolean named = admission.paths().contains(file.file().file());
    return earlier.isEmpty()
        || (named && admission.replace())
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

  private boolean isAccepted(Sighting seen) {
    return seen.time() != null
        && admission.accepted().contains(seen.time())
        && (admission.replace() || !isLoaded(seen.time()));
  }

  private boolean isLoaded(@Nullable Time time) {
    return sightings.stream()
        .anyMatch(seen -> seen.standing() == Standing.LOADED && Objects.equals(seen.time(), time));
  }

  /** What this file's path held for its time, if that was something else and is still in force. */
  private List<Sighting> overwritten(Pending file) {
    List<Sighting> inForce =
        atTimeOf(file, byPath.get(file.file().path())).stream()
            .filter(seen -> seen.standing() != Standing.SUPERSEDED)
            .toList();
    boolean same =
        inForce.stream().anyMatch(seen -> seen.file().checksum().equals(file.file().checksum()));
    return same ? List.of() : inForce;
  }

  private static List<Sighting> atTimeOf(Pending file, @Nullable List<Sighting> sightings) {
    Time time = file.time();
    return sightings == null
        ? List.of()
        : sightings.stream().filter(seen -> time == null || time.equals(seen.time())).toList();
  }
}
