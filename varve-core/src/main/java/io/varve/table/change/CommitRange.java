package io.varve.table.change;

import com.fasterxml.jackson.databind.JsonNode;
import io.varve.table.TableVersion;
import io.varve.table.format.ChangeFiles;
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
 * @param listed the {@link ChangeFiles} of the commits that are left out of that sum
 * @param metadata each that a commit set
 * @param partitionsKnown false if a writer left the partition values out of a removal, as it may
 * @param passingRows whether a row may be added and removed again without cancelling, because it
 *     moved to another file or is in a change file
 */
record CommitRange(
    FileChange files,
    List<DataFile> listed,
    List<Metadata> metadata,
    boolean partitionsKnown,
    boolean passingRows) {
  /**
   * Empty if an entry, or the version that another tool's entry applies to, has been cleaned up.
   */
  static Optional<CommitRange> of(
      TableVersion context, long fromExclusive, long toInclusive, boolean useChangeFiles) {
    List<DataFile> listed = new ArrayList<>();
    int changes = 0;
    List<DataFile> added = new ArrayList<>();
    List<DataFile> removed = new ArrayList<>();
    List<Metadata> metadata = new ArrayList<>();
    boolean partitionsKnown = true;
    boolean moved = false;
    LiveFiles live = new LiveFiles(context.table());
    for (long version = fromExclusive + 1; version <= toInclusive; version++) {
      Optional<List<JsonNode>> actions = context.table().log().actions(version);
      if (actions.isEmpty()) {
        return Optional.empty();
      }
      changes += CommitInfo.of(actions.get()).changesRows() ? 1 : 0;
      List<DataFile> changeFiles = useChangeFiles ? ChangeFiles.of(actions.get()) : List.of();
      listed.addAll(changeFiles);
      Optional<List<JsonNode>> effective =
          changeFiles.isEmpty()
              ? live.effective(version, actions.get())
              : Optional.of(live.withoutFiles(actions.get()));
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
            new FileChange(added, removed).consolidate(),
            listed,
            metadata,
            partitionsKnown,
            moved || (!listed.isEmpty() && changes > 1)));
  }
}
