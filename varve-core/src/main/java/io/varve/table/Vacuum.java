package io.varve.table;

import com.fasterxml.jackson.databind.JsonNode;
import io.varve.VarveException;
import io.varve.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Deletes the files that no version has needed since some time. */
final class Vacuum {
  private static final Pattern DATA = Pattern.compile("[^_.].*\\.parquet|deletion_vector_.*\\.bin");
  private static final Pattern STATE = Pattern.compile("manifest-.*\\.json|state-.*\\.parquet");
  private static final Pattern DRAFT = Pattern.compile("\\..*\\.tmp");
  private static final String FEED_FOLDER = "_change_data";

  private final TableVersion latest;
  private final DeltaTable table;
  private final Instant cutoff;
  private final Set<Path> needed = new HashSet<>();
  private final Set<String> manifests = new HashSet<>();
  private final List<Path> unused = new ArrayList<>();
  private final List<Path> emptied = new ArrayList<>();

  /** What lies under a temporary name. Without it, a writer that is still alive fails to commit. */
  private final List<Path> drafts = new ArrayList<>();

  private Vacuum(TableVersion latest, Instant cutoff) {
    this.latest = latest;
    this.table = latest.table();
    this.cutoff = cutoff;
  }

  /** Returns how many files it deleted. */
  static long run(TableVersion latest, Duration retention) {
    // A feature that we do not know may name files in a way that we do not see.
    Features.requireWritable(latest.table().name(), latest.metadata());
    Instant now = Instant.now();
    boolean forever = retention.compareTo(Duration.between(Instant.EPOCH, now)) > 0;
    Vacuum vacuum = new Vacuum(latest, forever ? Instant.EPOCH : now.minus(retention));
    try {
      long oldest = vacuum.keepVersions();
      vacuum.findData(latest.table().folder());
      vacuum.findState();
      TableVersion fenced = vacuum.fenceOffWriters();
      long deleted = vacuum.delete();
      LogPurge.run(fenced, oldest);
      return deleted;
    } catch (IOException | UncheckedIOException e) {
      throw VarveException.retry("cannot vacuum " + latest.table() + ": " + e, e);
    }
  }

  /** A version is retained if the commit that ended it came after the cutoff. Returns the first. */
  private long keepVersions() throws IOException {
    for (DataFile file : latest.files()) {
      keep(file);
    }
    for (Path file : latest.state().files()) {
      keep(file);
    }
    keepState(latest.metadata());
    long version = latest.version();
    for (; version > 0; version--) {
      Optional<List<JsonNode>> actions = table.log().actions(version);
      if (actions.isEmpty()) {
        keepTombstones();
        break;
      } else if (!table.log().time(version, actions.get()).isAfter(cutoff)) {
        break;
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
    for (JsonNode removal : new Kernel(table).tombstones(latest)) {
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
        && !Files.notExists(table.stateFile(manifest))) {
      keep(table.stateFile(manifest));
      for (Path file : Manifest.read(table, manifest).files()) {
        keep(file);
      }
    }
  }

  private void keep(DataFile file) throws IOException {
    for (Path path : file.paths(table)) {
      keep(path);
    }
  }

  /** The log may reach a file by way of a link. One that cannot be looked at is not absent. */
  private void keep(Path file) throws IOException {
    if (!Files.notExists(file)) {
      needed.add(file.toRealPath());
    }
  }

  private void findData(Path folder) throws IOException {
    for (Path path : Storage.list(folder)) {
      String name = String.valueOf(path.getFileName());
      if (!Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
        if (DATA.matcher(name).matches()) {
          consider(path);
        }
      } else if (holdsData(name) && !Files.exists(path.resolve(DeltaTable.LOG_FOLDER))) {
        int before = unused.size();
        findData(path);
        // A partition's name holds a value, also when a VACUUM that was cut off left it empty.
        if (unused.size() > before || (name.contains("=") && isOld(path))) {
          emptied.add(path);
        }
      }
    }
  }

  private static boolean holdsData(String folder) {
    return folder.contains("=")
        || folder.equals(FEED_FOLDER)
        || !(folder.startsWith("_") || folder.startsWith("."));
  }

  private void findState() throws IOException {
    for (Path path : Storage.list(table.stateFolder())) {
      String name = String.valueOf(path.getFileName());
      if (STATE.matcher(name).matches()) {
        consider(path);
      } else if (name.startsWith(NewFiles.STAGING) && isOld(path)) {
        drafts.add(path);
      }
    }
    for (Path path : Storage.list(table.log().folder())) {
      if (DRAFT.matcher(String.valueOf(path.getFileName())).matches() && isOld(path)) {
        drafts.add(path);
      }
    }
  }

  /** A young file that no version names may belong to a commit that is being made. */
  private void consider(Path file) throws IOException {
    if (Files.isRegularFile(file) && !needed.contains(file.toRealPath()) && isOld(file)) {
      unused.add(file);
    }
  }

  private boolean isOld(Path path) throws IOException {
    return !Files.getLastModifiedTime(path).toInstant().isAfter(cutoff);
  }

  /**
   * A file written since the latest commit may belong to a writer that has stalled, and that would
   * commit it when it wakes. Taking the next version makes that writer lose.
   */
  private TableVersion fenceOffWriters() throws IOException {
    FileTime committed = Files.getLastModifiedTime(table.log().entry(latest.version()));
    for (Path file : unused) {
      if (Files.getLastModifiedTime(file).compareTo(committed) >= 0) {
        return Commit.empty(latest, "VACUUM START", latest.metadata());
      }
    }
    return latest;
  }

  private long delete() throws IOException {
    Storage storage = table.storage();
    long deleted = 0;
    for (Path file : unused) {
      deleted += storage.delete(file) ? 1 : 0;
      storage.delete(file.resolveSibling("." + file.getFileName() + ".crc"));
    }
    for (Path folder : emptied) {
      storage.delete(folder);
    }
    for (Path draft : drafts) {
      deleted += storage.deleteTree(draft);
    }
    table.deleteDropped();
    return deleted;
  }
}
