package io.varve.view;

import io.varve.VarveException;
import io.varve.catalog.PinnedVersions;
import io.varve.table.TableVersion;
import io.varve.table.change.Changes;
import io.varve.table.log.LostRace;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;

/**
 * What the logs of a view's sources say has happened since it read them.
 *
 * @param changes of the sources that have one, by name
 * @param obstacles why the change of a source cannot be told
 * @param altered each as {@code table.column}; see {@link Changes.Available#alteredColumns}
 */
record SourceChanges(
    Map<String, Changes.Available> changes,
    List<String> obstacles,
    Set<String> altered,
    boolean columnsChanged) {

  /** Those that are expected to change are listed even if they have not yet. */
  static SourceChanges of(StoredView stored, PinnedVersions pins, Set<String> expected) {
    Map<String, Changes.Available> changes = new TreeMap<>();
    List<String> obstacles = new ArrayList<>();
    Set<String> altered = new HashSet<>();
    boolean columnsChanged = false;
    for (Map.Entry<String, Progress.Read> each : stored.progress().sources().entrySet()) {
      TableVersion now = pinned(stored, each.getKey(), each.getValue(), pins);
      columnsChanged |= !Progress.Read.of(now).schema().equals(each.getValue().schema());
      if (!now.id().equals(each.getValue().id()) || now.version() < each.getValue().version()) {
        obstacles.add(each.getKey() + " was dropped and made again");
      } else if (now.version() > each.getValue().version() || expected.contains(each.getKey())) {
        Changes change = Changes.since(each.getValue().version(), now);
        if (change instanceof Changes.Unavailable unavailable) {
          obstacles.add(
              "the change of " + each.getKey() + " cannot be read: " + unavailable.reason());
        } else if (change instanceof Changes.Available available) {
          available.alteredColumns().forEach(column -> altered.add(each.getKey() + "." + column));
          if (!available.isEmpty() || expected.contains(each.getKey())) {
            changes.put(each.getKey(), available);
          }
        }
      }
    }
    return new SourceChanges(changes, obstacles, altered, columnsChanged || !altered.isEmpty());
  }

  private static TableVersion pinned(
      StoredView view, String source, Progress.Read read, PinnedVersions pins) {
    if (pins.find(source, OptionalLong.empty()).isEmpty()) {
      throw VarveException.usage(
          view.name() + " reads " + source + ", which is gone",
          "make " + source + " again, or drop " + view.name());
    }
    TableVersion now = pins.get(source);
    if (now.id().equals(read.id())
        && now.version() < read.version()
        && now.table().latest().orElse(now).version() >= read.version()) {
      throw LostRace.failure(
          "another run has taken "
              + view.name()
              + " past the version of "
              + source
              + " that this one reads");
    }
    return now;
  }
}
