package io.varve.table;

import io.varve.VarveException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/** The place of a Delta table, which need not exist yet. Safe to share between threads. */
public final class DeltaTable {
  /** Delta's tools, VACUUM among them, pass over folders whose name starts with an underscore. */
  static final String OWN_FOLDER = "_varve";

  private static final Duration LEASE_PATIENCE = Duration.ofSeconds(10);

  private final Path folder;
  private final Storage storage;

  DeltaTable(Path folder, Storage storage) {
    this.folder = folder.toAbsolutePath().normalize();
    this.storage = storage;
  }

  public static DeltaTable at(Path folder) {
    return new DeltaTable(folder, new Storage());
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
    return new Log(folder.resolve("_delta_log"), storage);
  }

  @Override
  public String toString() {
    return folder.toString();
  }
}
