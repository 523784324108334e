package io.varve.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.varve.Location;
import io.varve.VarveException;
import io.varve.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.regex.Pattern;

/** The place of a Delta table, which need not exist yet. Safe to share between threads. */
public final class DeltaTable {
  /** Delta's tools, VACUUM among them, pass over folders whose name starts with an underscore. */
  static final String OWN_FOLDER = "_varve";

  static final String LOG_FOLDER = "_delta_log";

  private static final String DROPPED = "dropped-";
  private static final Pattern SCHEME = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]*:/.*");
  private static final Duration LEASE_PATIENCE = Duration.ofSeconds(10);

  private final Path folder;
  private final Storage storage;

  DeltaTable(Path folder, Storage storage) {
    this.folder = folder.toAbsolutePath().normalize();
    this.storage = storage;
  }

  public static DeltaTable at(Path folder) {
    return new DeltaTable(folder, Storage.of(folder));
  }

  /** An absolute path. */
  public Path folder() {
    return folder;
  }

  /** Whether anything was ever committed. It looks at file names only. */
  public boolean exists() {
    return log().exists();
  }

  public Optional<TableVersion> latest() {
    return exists() ? Optional.of(new Kernel(this).load(OptionalLong.empty())) : Optional.empty();
  }

  /**
   * One version.
   *
   * @throws VarveException if the log does not have it, or no longer does
   */
  public TableVersion at(long version) {
    return new Kernel(this).load(OptionalLong.of(version));
  }

  /** Empty if the log does not have that version. */
  public Optional<TableVersion> find(long version) {
    try {
      return Optional.of(at(version));
    } catch (VarveException e) {
      if (log().reaches(version)) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** Empty if the log no longer has that version's entry. */
  public Optional<CommitFacts> facts(long version) {
    return log().actions(version).map(CommitFacts::of);
  }

  /** Says that the log lacks a version, and which it has. */
  String lacks(long version) {
    return "the log of %s has no version %s%s"
        .formatted(
            name(),
            version,
            log()
                .versions()
                .map(all -> ", only versions " + all.first() + " to " + all.last())
                .orElse(""));
  }

  /**
   * Deletes the data, deletion vector, state and staging files that no version within the retention
   * names, and returns how many. The log loses what came before an erasure that is older than that.
   * Call it under the lease.
   *
   * @param retain by default the table's {@code delta.deletedFileRetentionDuration}, else 7 days
   */
  public long vacuum(Optional<Duration> retain) {
    TableVersion latest = latest().orElseThrow(this::absent);
    Duration retention = retain.orElseGet(() -> TableProperties.retention(latest.metadata()));
    if (retention.isNegative()) {
      throw VarveException.usage("VACUUM cannot retain a negative time", "retain 0 hours or more");
    }
    return Vacuum.run(latest, retention);
  }

  /** Deletes the table. Readers find all of it or nothing. Call it under the lease. */
  public void drop() {
    if (!exists()) {
      throw absent();
    }
    Path aside = folder.resolveSibling(OWN_FOLDER).resolve(DROPPED + UUID.randomUUID());
    try {
      for (Path inner : Storage.list(folder)) {
        if (Files.isDirectory(inner.resolve(LOG_FOLDER))) {
          throw VarveException.usage(
              "the folder of " + name() + " also holds the table " + inner.getFileName(),
              "move that one elsewhere first");
        }
      }
      storage.createFolder(requireNonNull(aside.getParent()));
      storage.move(folder, aside);
      storage.force(requireNonNull(folder.getParent()));
      deleteDropped();
    } catch (IOException | UncheckedIOException e) {
      throw VarveException.retry("cannot drop " + name() + ": " + e, e);
    }
  }

  /** Deletes what is left of the tables that lay beside this one. A drop may be killed halfway. */
  void deleteDropped() throws IOException {
    for (Path path : Storage.list(folder.resolveSibling(OWN_FOLDER))) {
      if (String.valueOf(path.getFileName()).startsWith(DROPPED)) {
        storage.deleteTree(path);
      }
    }
  }

  /**
   * Deletes a folder that holds no table, but at most Varve's own folder: a link's, or a schema's.
   */
  public void dropBareFolder() {
    try {
      if (Storage.list(folder).stream().anyMatch(inner -> !inner.equals(stateFolder()))) {
        throw VarveException.usage(folder + " is not empty", "move what it holds elsewhere first");
      }
      storage.deleteTree(folder);
    } catch (IOException | UncheckedIOException e) {
      throw VarveException.retry("cannot drop " + name() + ": " + e, e);
    }
  }

  /** Stops a write that would land in a table made since this one was dropped. */
  Storage.Guard stillIs(String id) {
    return () -> {
      if (!latest().map(TableVersion::id).equals(Optional.of(id))) {
        throw VarveException.retry(name() + " was dropped meanwhile", null);
      }
    };
  }

  private VarveException absent() {
    return VarveException.usage("there is no Delta table at " + folder, "check the name");
  }

  /** The file that the log names by this URI, which is relative to the folder or absolute. */
  Path resolve(String uri) {
    try {
      // Not java.net.URI, which refuses the bare spaces and brackets that some writers leave.
      String path = URLDecoder.decode(uri.replace("+", "%2B"), UTF_8);
      return SCHEME.matcher(uri).matches() ? locate(path) : folder.resolve(path);
    } catch (IllegalArgumentException e) {
      throw VarveException.data(
          "the log of "
              + name()
              + " names the file "
              + uri
              + ", which is no path here: "
              + e.getMessage(),
          "use a UTF-8 locale, or rewrite the table with the tool that wrote it");
    }
  }

  /** The file at a location. One inside the table keeps the settings of the table's storage. */
  Path locate(String location) {
    String inside = NioFileIO.name(folder) + "/";
    return location.startsWith(inside)
        ? folder.resolve(location.substring(inside.length()))
        : Location.parse(location);
  }

  /**
   * Takes the publisher lease. It is not reentrant.
   *
   * @throws VarveException if another writer keeps it for ten seconds
   */
  public Lease lease() {
    return Lease.take(this, LEASE_PATIENCE);
  }

  /** The state file that has this file name. */
  public Path stateFile(String name) {
    Path file = stateFolder().resolve(name).normalize();
    if (!stateFolder().equals(file.getParent())) {
      throw VarveException.data(
          "the state of " + name() + " names " + name + ", which is outside " + stateFolder(),
          "restore that folder from a backup");
    }
    return file;
  }

  Path stateFolder() {
    return folder.resolve(OWN_FOLDER);
  }

  /** What messages call the table. */
  String name() {
    return String.valueOf(folder.getFileName());
  }

  Storage storage() {
    return storage;
  }

  Log log() {
    return new Log(folder.resolve(LOG_FOLDER), storage);
  }

  @Override
  public String toString() {
    return folder.toString();
  }
}
