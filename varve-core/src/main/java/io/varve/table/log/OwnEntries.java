package io.varve.table.log;

import com.fasterxml.jackson.databind.JsonNode;
import io.varve.VarveException;
import io.varve.table.format.DataFile;
import io.varve.table.format.LogEntry;
import io.varve.table.format.Metadata;
import io.varve.table.format.TableProperties;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Reads a version whose newest entries Varve wrote, which takes far less time than Kernel's replay.
 * Such an entry repeats the metadata, has an id of its own, and has a fingerprint of the version's
 * files. So the entries are read from the newest back, only until the files add up or a version is
 * reached that this process has read before.
 */
public final class OwnEntries {
  private static final int MOST_REMEMBERED = 512;

  /** By {@link #key}. The first is the one that was used longest ago. */
  private static final Map<String, SoftReference<List<DataFile>>> REMEMBERED =
      new LinkedHashMap<>(16, 0.75f, true);

  private OwnEntries() {}

  /** One version in a listing of the log, or else the latest in it. */
  public static KernelLog.Loaded load(TableFolder table, LogListing listing, OptionalLong wanted) {
    Supplier<KernelLog.Loaded> byKernel = () -> new KernelLog(table, listing, wanted).load();
    long version = wanted.orElseGet(() -> listing.newest().orElse(0L));
    OptionalLong first = listing.firstEntryFor(version);
    if (first.isEmpty()) {
      return byKernel.get();
    }
    Optional<List<JsonNode>> newest = ours(table.log(), version);
    return newest
        .flatMap(LogEntry::metadataOf)
        .map(
            metadata ->
                new KernelLog.Loaded(
                    version,
                    metadata,
                    () ->
                        remember(
                            key(listing, version, newest.orElseThrow()),
                            replay(table.log(), listing, first.getAsLong(), version, metadata)
                                .orElseGet(() -> byKernel.get().files().get()))))
        .orElseGet(byKernel);
  }

  /** Empty also for an entry that is damaged, of which Kernel will say more. */
  private static Optional<List<JsonNode>> ours(Log log, long version) {
    try {
      return log.actions(version).filter(LogEntry::isOurs);
    } catch (VarveException e) {
      if (e.kind() != VarveException.Kind.DATA) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** A version's files, those of the newest commit first. */
  private static Optional<List<DataFile>> replay(
      Log log, LogListing listing, long first, long last, Metadata metadata) {
    List<DataFile> files = new ArrayList<>();
    Set<String> removed = new HashSet<>();
    Consumer<DataFile> add =
        file -> {
          if (removed.add(file.id())) {
            files.add(file);
          }
        };
    for (long version = last; version >= first; version--) {
      Optional<List<JsonNode>> actions = ours(log, version);
      if (actions.isEmpty()) {
        return Optional.empty();
      }
      Optional<List<DataFile>> known = remembered(key(listing, version, actions.get()));
      known.orElseGet(() -> filesOf(actions.get(), "add")).forEach(add);
      if (known.isPresent() || version == 0 || areSigned(files, metadata, last)) {
        return Optional.of(List.copyOf(files));
      }
      filesOf(actions.get(), "remove").forEach(file -> removed.add(file.id()));
    }
    return Optional.empty();
  }

  /** A compaction of another tool's changes keeps the fingerprint of an earlier version. */
  private static boolean areSigned(List<DataFile> files, Metadata metadata, long version) {
    return String.valueOf(version).equals(metadata.properties().get(TableProperties.VERSION))
        && DataFile.fingerprint(files).equals(metadata.properties().get(TableProperties.FILES));
  }

  private static List<DataFile> filesOf(List<JsonNode> actions, String kind) {
    return actions.stream()
        .map(action -> action.path(kind))
        .filter(JsonNode::isObject)
        .map(DataFile::of)
        .toList();
  }

  /** With the sizes of the files behind the entry, so that memory hides no damage to one. */
  private static String key(LogListing listing, long version, List<JsonNode> actions) {
    return LogEntry.id(actions) + listing.sizesFor(version);
  }

  private static synchronized Optional<List<DataFile>> remembered(String entry) {
    return Optional.ofNullable(REMEMBERED.get(entry)).map(SoftReference::get);
  }

  private static synchronized List<DataFile> remember(String entry, List<DataFile> files) {
    REMEMBERED.put(entry, new SoftReference<>(files));
    if (REMEMBERED.size() > MOST_REMEMBERED) {
      REMEMBERED.remove(REMEMBERED.keySet().iterator().next());
    }
    return files;
  }
}
