package io.varve.table.change;

import com.fasterxml.jackson.databind.JsonNode;
import io.varve.table.DeltaTable;
import io.varve.table.TableVersion;
import io.varve.table.format.CommitInfo;
import io.varve.table.format.DataFile;
import io.varve.table.format.LogEntry;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Follows a table's set of files through consecutive commits. A writer may add a file that the
 * table has, to give it new statistics, or remove one that it lacks, and neither changes a row.
 * Varve does neither, so the set is read only once another tool's commit is met.
 */
final class LiveFiles {
  private final DeltaTable table;
  private @Nullable Set<String> ids;

  LiveFiles(DeltaTable table) {
    this.table = table;
  }

  /**
   * The next commit's actions, less those that leave the set as it is. Empty if the log no longer
   * has the version that would tell.
   */
  Optional<List<JsonNode>> effective(long version, List<JsonNode> actions) {
    Set<String> live = ids;
    if (live == null) {
      if (LogEntry.isOurs(actions) || !CommitInfo.of(actions).changesRows()) {
        return Optional.of(actions);
      }
      Optional<TableVersion> before = table.findWhenListed(version - 1);
      if (before.isEmpty()) {
        return Optional.empty();
      }
      live =
          before.get().files().stream()
              .map(DataFile::id)
              .collect(Collectors.toCollection(HashSet::new));
      ids = live;
    }
    List<JsonNode> effective = new ArrayList<>();
    for (JsonNode action : actions) {
      if (takesEffect(action, live)) {
        effective.add(action);
      }
    }
    return Optional.of(effective);
  }

  /** The next commit's other actions, for a caller that knows its change without its files. */
  List<JsonNode> withoutFiles(List<JsonNode> actions) {
    Set<String> live = ids;
    if (live != null) {
      actions.forEach(action -> takesEffect(action, live));
    }
    return actions.stream().filter(action -> !action.has("add") && !action.has("remove")).toList();
  }

  /** Applies an action to the set. */
  private static boolean takesEffect(JsonNode action, Set<String> live) {
    if (action.hasNonNull("add")) {
      return live.add(DataFile.of(action.get("add")).id());
    }
    return !action.hasNonNull("remove") || live.remove(DataFile.of(action.get("remove")).id());
  }
}
