package io.varve.history;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The whole protocol on lists in memory, one key and one day at a time. */
final class ProtocolModel {
  static final int DAYS = 8;
  static final int KEYS = 4;

  /** A row of the source. A deletion has no colour and no note. */
  record Observation(
      int id, String region, int day, String colour, String note, int fix, boolean deletes) {
    Slot slot() {
      return new Slot(region, day);
    }

    List<Object> says() {
      return Arrays.asList(region, colour, note, deletes);
    }
  }

  record Slot(String region, int day) {}

  /** An open one lasts to {@link #DAYS}. */
  record Version(int id, String region, String colour, String note, int from, int to) {}

  private final boolean events;
  private final boolean comparesNote;
  private Set<Observation> admitted = new HashSet<>();
  private final Set<Observation> frozen = new HashSet<>();
  private final Map<String, Integer> newestFrozen = new HashMap<>();
  private int reopened = DAYS;

  ProtocolModel(boolean events, boolean comparesNote) {
    this.events = events;
    this.comparesNote = comparesNote;
  }

  Set<Slot> slots() {
    return admitted.stream().map(Observation::slot).collect(Collectors.toSet());
  }

  /** The slots whose rows the source may lose. */
  Set<Slot> frozenSlots() {
    Set<Slot> slots = slots();
    admitted.stream()
        .filter(each -> !frozen.contains(each))
        .map(Observation::slot)
        .forEach(slots::remove);
    return slots;
  }

  int reopened() {
    return reopened;
  }

  void freeze() {
    frozen.addAll(admitted);
    newestFrozen.clear();
    admitted.forEach(each -> newestFrozen.merge(each.region(), each.day(), Math::max));
    reopened = DAYS;
  }

  void reopen(int day) {
    reopened = Math.min(reopened, day);
  }

  /** Takes the rows, or refuses all of them. */
  boolean deliver(List<Observation> rows) {
    Set<Observation> fresh = new HashSet<>(rows);
    fresh.removeAll(admitted);
    Set<Observation> next = new HashSet<>(admitted);
    next.addAll(fresh);
    boolean conflict =
        next.stream().anyMatch(each -> winners(next, each.id(), each.day()).size() > 1);
    if (conflict
        || (events
            ? altersFrozenEvents(next)
            : fresh.stream().anyMatch(each -> crossesFrontier(each.slot(), next)))) {
      return false;
    }
    admitted = next;
    return true;
  }

  boolean retract(Slot slot) {
    Set<Observation> next = new HashSet<>(admitted);
    next.removeIf(each -> each.slot().equals(slot));
    if (events
        ? altersFrozenEvents(next)
        : isClosed(slot.day(), newestFrozen.getOrDefault(slot.region(), -1))) {
      return false;
    }
    admitted = next;
    frozen.retainAll(next);
    return true;
  }

  private boolean isClosed(int day, int frontier) {
    return day <= frontier && day < reopened;
  }

  private boolean altersFrozenEvents(Set<Observation> next) {
    return frozen.stream()
        .anyMatch(
            event ->
                IntStream.range(0, DAYS)
                    .filter(day -> isClosed(day, event.day()))
                    .anyMatch(
                        day ->
                            !said(next, event.id(), day).equals(said(admitted, event.id(), day))));
  }

  private boolean crossesFrontier(Slot slot, Set<Observation> next) {
    if (isClosed(slot.day(), newestFrozen.getOrDefault(slot.region(), -1))) {
      return true;
    }
    for (int id = 0; id < KEYS; id++) {
      int key = id;
      boolean observes =
          next.stream().anyMatch(each -> each.id() == key && each.slot().equals(slot));
      boolean deletes =
          winners(next, id, slot.day()).isEmpty()
              && versions(next).stream()
                  .anyMatch(
                      v ->
                          v.id() == key
                              && v.region().equals(slot.region())
                              && v.to() == slot.day());
      if ((observes || deletes) && isClosed(slot.day(), frontier(id))) {
        return true;
      }
    }
    return false;
  }

  private int frontier(int id) {
    int frontier = -1;
    for (int day = 0; day < DAYS; day++) {
      for (Observation winner : winners(admitted, id, day)) {
        int newest = newestFrozen.getOrDefault(winner.region(), -1);
        frontier = day <= newest ? newest : frontier;
      }
    }
    return frontier;
  }

  private static List<List<Object>> said(Set<Observation> all, int id, int day) {
    return winners(all, id, day).stream().map(Observation::says).toList();
  }

  private static List<Observation> winners(Set<Observation> all, int id, int day) {
    List<Observation> rivals =
        all.stream().filter(each -> each.id() == id && each.day() == day).toList();
    int best = rivals.stream().mapToInt(Observation::fix).max().orElse(0);
    return rivals.stream().filter(each -> each.fix() == best).toList();
  }

  List<Version> versions() {
    return versions(admitted);
  }

  private List<Version> versions(Set<Observation> all) {
    List<Version> versions = new ArrayList<>();
    for (int id = 0; id < KEYS; id++) {
      Observation open = null;
      for (int day = 0; day < DAYS; day++) {
        Observation seen = winners(all, id, day).stream().findFirst().orElse(null);
        Slot owners = open == null ? null : new Slot(open.region(), day);
        boolean absent =
            !events && seen == null && all.stream().anyMatch(each -> each.slot().equals(owners));
        if (open != null && (absent || (seen != null && !isSame(open, seen)))) {
          versions.add(version(open, day));
          open = null;
        }
        if (open == null && seen != null && !seen.deletes()) {
          open = seen;
        }
      }
      if (open != null) {
        versions.add(version(open, DAYS));
      }
    }
    return versions;
  }

  private boolean isSame(Observation open, Observation seen) {
    return !seen.deletes()
        && open.region().equals(seen.region())
        && Objects.equals(open.colour(), seen.colour())
        && (!comparesNote || Objects.equals(open.note(), seen.note()));
  }

  private static Version version(Observation opening, int to) {
    return new Version(
        opening.id(), opening.region(), opening.colour(), opening.note(), opening.day(), to);
  }
}
