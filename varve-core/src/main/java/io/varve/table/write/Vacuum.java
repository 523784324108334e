package io.varve.table.write;

import com.fasterxml.jackson.databind.JsonNode;
import io.varve.Location;
import io.varve.VarveException;
import io.varve.storage.FileCache;
import io.varve.storage.FileInfo;
import io.varve.storage.Storage;
import io.varve.table.DeltaTable;
import io.varve.table.TableVersion;
import io.varve.table.format.ChangeFiles;
import io.varve.table.format.DataFile;
import io.varve.table.format.Features;
import io.varve.table.format.Metadata;
import io.varve.table.format.TableProperties;
import io.varve.table.log.Drop;
import io.varve.table.log.KernelLog;
import io.varve.table.log.Manifest;
import io.varve.table.log.PropertyValues;
import io.varve.table.log.TableFolder;
import io.varve.table.scan.FileLocations;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Deletes the files that no version has needed since some time. */
public final class Vacuum {
  private static final Pattern DATA = Pattern.compile("[^_.].*\\.parquet|deletion_vector_.*\\.bin");
  private static final Pattern STATE =
      Pattern.compile("(manifest|page)-.*\\.json|state-.*\\.parquet");
  private static final Pattern DRAFT = Pattern.compile("\\..*\\.tmp");

  private final TableVersion latest;
  private final TableFolder table;
  private final Storage storage;
  private final Instant cutoff;
  private final Set<Location> needed = new HashSet<>();
  private final Set<String> manifests = new HashSet<>();
  private final List<FileInfo> unused = new ArrayList<>();
  private final List<Location> emptied = new ArrayList<>();

  /** What lies under a temporary name. Without it, a writer that is still alive fails to commit. */
  private final List<FileInfo> drafts = new ArrayList<>();

  private Vacuum(TableVersion latest, Instant cutoff) {
    this.latest = latest;
    this.table = latest.table().files();
    this.storage = table.storage();
    this.cutoff = cutoff;
  }

  /**
   * Deletes the data, deletion vector, state and staging files that no version within the retention
   * names, and returns how many. The log loses what came before an erasure that is older than that.
   * Call it under the lease.
   *
   * @param retain by default the table's {@code delta.deletedFileRetentionDuration}, else 7 days
   */
  public static long run(DeltaTable table, Optional<Duration> retain) {
    return run(table, retain, Long.MAX_VALUE, false).files();
  }

  /** What went, or would. */
  public record Freed(long files, long bytes) {}

  /** The same, also retaining every version from {@code needed} on. */
  public static Freed run(DeltaTable table, Optional<Duration> retain, long needed, boolean dry) {
    TableVersion latest = table.latest().orElseThrow(table::absent);
    Duration retention = retain.orElseGet(() -> PropertyValues.retention(latest.metadata()));
    if (retention.isNegative()) {
      throw VarveException.usage("VACUUM cannot retain a negative time", "retain 0 hours or more");
    }
    // A feature that we do not know may name files in a way that we do not see.
    Features.requireWritable(latest.table().name(), latest.metadata());
    Instant now = Instant.now();
    boolean forever = retention.compareTo(Duration.between(Instant.EPOCH, now)) > 0;
    Vacuum vacuum = new Vacuum(latest, forever ? Instant.EPOCH : now.minus(retention));
    try {
      long oldest = vacuum.keepVersions(needed);
      vacuum.findData(vacuum.storage.list(latest.table().folder()));
      vacuum.findState();
      long bytes = vacuum.unused.stream().mapToLong(FileInfo::bytes).sum();
      if (dry) {
        return new Freed(vacuum.unused.size() + (long) vacuum.drafts.size(), bytes);
      }
      TableVersion fenced = vacuum.fenceOffWriters();
      long deleted = vacuum.delete();
      if (Erasures.awaitPurge(latest)) {
        FileCache.clear();
      }
      LogPurge.run(fenced, oldest);
      return new Freed(deleted, bytes);
    } catch (IOException | UncheckedIOException e) {
      throw VarveException.retry("cannot vacuum " + latest.table() + ": " + e, e);
    }
  }

  /** A version is retained if the commit that ended it came after the cutoff. Returns the first. */
  private long keepVersions(long needed) throws IOException {
    for (DataFile file : latest.files()) {
      keep(file);
    }
    for (Location file : latest.state().files()) {
      keep(file);
    }
    keepState(latest.metadata());
    long version = latest.version();
    for (; version > 0; version--) {
      Optional<List<JsonNode>> actions = table.log().actions(version);
      if (actions.isEmpty()) {
        keepTombstones();
        break;
      } else if (version <= needed && !table.log().time(version, actions.get()).isAfter(cutoff)) {
        break;
      }
      for (DataFile file : ChangeFiles.of(actions.get())) {
        keep(file);
      }
      for (JsonNode action : actions.get()) {
        for (String kind : List.of("remove", "cdc")) {
          if (action.hasNonNull(kind)) {
            keep(DataFile.of(action.get(kind)));
          }
        }
        if (action.hasNonNull("metaData")) {
          keepState(Metadata.of(action.get("metaData"), latest.metadata().protocol()));
        }
      }
    }
    Optional<Metadata> oldest = latest.metadataAt(version);
    if (oldest.isPresent()) {
      keepState(oldest.get());
    }
    return version;
  }

  /** Where the entries have been cleaned up, only a checkpoint says when a file was removed. */
  private void keepTombstones() throws IOException {
    for (JsonNode removal : KernelLog.at(table, latest.version()).tombstones(latest.metadata())) {
      if (removal.path("deletionTimestamp").asLong() > cutoff.toEpochMilli()) {
        keep(DataFile.of(removal));
      }
    }
  }

  private void keepState(Metadata metadata) throws IOException {
    String manifest = metadata.properties().get(TableProperties.STATE);
    // An earlier VACUUM may have retained less.
    if (manifest != null
        && manifests.add(manifest)
        && storage.find(table.stateFile(manifest)).isPresent()) {
      keep(table.stateFile(manifest));
      for (Location file : Manifest.read(table, manifest).files()) {
        keep(file);
      }
    }
  }

  private void keep(DataFile file) throws IOException {
    for (Location path : FileLocations.of(table, file)) {
      keep(path);
    }
  }

  /** The log may reach a file by way of a link. One that cannot be looked at is not absent. */
  private void keep(Location file) throws IOException {
    try {
      needed.add(table.storageOf(file).canonical(file));
    } catch (NoSuchFileException ignored) {
      // An earlier VACUUM may have retained less.
    }
  }

  private void findData(List<FileInfo> folder) throws IOException {
    for (FileInfo file : folder) {
      String name = file.name();
      if (!file.isFolder() || file.isLink()) {
        if (DATA.matcher(name).matches()) {
          consider(file);
        } else if (name.startsWith(".varve-") && isDraft(file) && isOld(file)) {
          drafts.add(file);
        }
      } else if (holdsData(name)) {
        List<FileInfo> inner = storage.list(file.location());
        if (inner.stream().anyMatch(each -> each.name().equals(TableFolder.LOG_FOLDER))) {
          continue;
        }
        int before = unused.size();
        findData(inner);
        // A partition's name holds a value, also when a VACUUM that was cut off left it empty.
        if (unused.size() > before || (name.contains("=") && isOld(file))) {
          emptied.add(file.location());
        }
      }
    }
  }

  private static boolean holdsData(String folder) {
    return folder.contains("=")
        || folder.equals(ChangeFiles.FOLDER)
        || !(folder.startsWith("_") || folder.startsWith("."));
  }

  private void findState() throws IOException {
    for (FileInfo file : storage.list(table.stateFolder())) {
      if (STATE.matcher(file.name()).matches()) {
        consider(file);
      } else if ((file.name().startsWith(StagedFiles.STAGING) || isDraft(file)) && isOld(file)) {
        drafts.add(file);
      }
    }
    table.log().list().files().values().stream()
        .filter(file -> isDraft(file) && isOld(file))
        .forEach(drafts::add);
  }

  private static boolean isDraft(FileInfo file) {
    return DRAFT.matcher(file.name()).matches();
  }

  /** A young file that no version names may belong to a commit that is being made. */
  private void consider(FileInfo file) throws IOException {
    if (file.isFile() && isOld(file) && !needed.contains(storage.canonical(file.location()))) {
      unused.add(file);
    }
  }

  private boolean isOld(FileInfo file) {
    return !file.modified().isAfter(cutoff);
  }

  /**
   * A file written since the latest commit may belong to a writer that has stalled, and that would
   * commit it when it wakes. Taking the next version makes that writer lose.
   */
  private TableVersion fenceOffWriters() throws IOException {
    Instant committed = table.log().modified(latest.version());
    return unused.stream().anyMatch(file -> !file.modified().isBefore(committed))
        ? Commit.empty(latest, "VACUUM START", latest.metadata())
        : latest;
  }

  private long delete() throws IOException {
    long deleted = storage.deleteAll(unused);
    for (FileInfo file : storage.isObjectStore() ? List.<FileInfo>of() : unused) {
      storage.delete(file.location().parent().resolve("." + file.name() + ".crc"));
    }
    for (Location folder : emptied) {
      storage.delete(folder);
    }
    for (FileInfo draft : drafts) {
      if (draft.isFolder()) {
        deleted += storage.deleteTree(draft.location());
      } else if (storage.delete(draft.location())) {
        deleted++;
      }
    }
    Drop.finishAllIn(table.location().parent(), storage);
    return deleted;
  }
}
