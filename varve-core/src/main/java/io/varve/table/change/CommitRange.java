package io.varve.table.change;

import com.fasterxml.jackson.databind.JsonNode;
import io.varve.table.TableVersion;
import io.varve.table.format.CommitInfo;
import io.varve.table.format.DataFile;
import io.varve.table.format.FileChange;
import io.varve.table.format.Metadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The combined effect of a range of commits.
 *
 * @param files the sum of the file actions that change data
 * @param metadata each that a commit set
 * @param partitionsKnown false if a writer left the partition values out of a removal, as it may
 * @param moved whether a commit moved rows to other files, which the sum ignores
 */
record CommitRange(
    FileChange files, List<Metadata> metadata, boolean partitionsKnown, boolean moved) {
  /**
   * Empty if an entry, or the version that another tool's entry applies to, has been cleaned up.
   */
  static Optional<CommitRange> of(TableVersion context, long fromExclusive, long toInclusive) {
    List<DataFile> added = new ArrayList<>();
    List<DataFile> removed = new ArrayList<>();
    List<Metadata> metadata = new ArrayList<>();
    boolean partitionsKnown = true;
    boolean moved = false;
    LiveFiles live = new LiveFiles(context.table());
    for (long version = fromExclusive + 1; version <= toInclusive; version++) {
      Optional<List<JsonNode>> actions = context.table().log().actions(version);
      Optional<List<JsonNode>> effective =
          actions.isEmpty() ? actions : live.effective(version, actions.get());
      if (effective.isEmpty()) {
        return Optional.empty();
      }
      for (JsonNode action : effective.get()) {
        if (action.hasNonNull("metaData")) {
          metadata.add(Metadata.of(action.get("metaData"), context.metadata().protocol()));
        } else if (CommitInfo.changesData(action, "add")) {
          added.add(DataFile.of(action.get("add")));
        } else if (CommitInfo.changesData(action, "remove")) {
          removed.add(DataFile.of(action.get("remove")));
          partitionsKnown &= !action.get("remove").path("partitionValues").isEmpty();
        } else {
          moved |= action.hasNonNull("add") || action.hasNonNull("remove");
        }
      }
    }
    return Optional.of(
        new CommitRange(
            new FileChange(added, removed).consolidate(), metadata, partitionsKnown, moved));
  }
}
