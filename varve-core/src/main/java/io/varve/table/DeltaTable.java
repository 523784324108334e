package io.varve.table;

import io.varve.Column;
import io.varve.Location;
import io.varve.VarveException;
import io.varve.plan.Plan;
import io.varve.plan.ScanFile;
import io.varve.storage.Storage;
import io.varve.table.format.CommitInfo;
import io.varve.table.log.Drop;
import io.varve.table.log.KernelLog;
import io.varve.table.log.Lease;
import io.varve.table.log.Log;
import io.varve.table.log.LogListing;
import io.varve.table.log.OwnEntries;
import io.varve.table.log.TableFolder;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** The place of a Delta table, which need not exist yet. Safe to share between threads. */
public final class DeltaTable {
  private static final Duration LEASE_PATIENCE = Duration.ofSeconds(10);

  private final TableFolder files;

  /** The version that was last found to be the latest, and the listing in which it was. */
  private record Latest(LogListing listing, TableVersion version) {}

  private volatile @Nullable Latest known;

  public DeltaTable(Location folder, Storage storage) {
    this.files = new TableFolder(folder, storage);
  }

  public static DeltaTable at(Location folder) {
    return new DeltaTable(folder, Storage.of(folder));
  }

  public Location folder() {
    return files.location();
  }

  /** Whether anything was committed, and not dropped since. The log need not be readable. */
  public boolean exists() {
    return Drop.showsTable(log(), log().list());
  }

  /** As {@link #exists}, from the last listing of the log if there is one. */
  public boolean existedWhenListed() {
    return Drop.showsTable(log(), log().listed());
  }

  /** Whether this object has looked at the log at all. */
  public boolean wasListed() {
    return log().wasEverListed();
  }

  public Optional<TableVersion> latest() {
    return latestIn(log().list());
  }

  /** As {@link #latest}, from the last listing of the log if there is one. */
  public Optional<TableVersion> latestWhenListed() {
    return latestIn(log().listed());
  }

  @SuppressWarnings("ReferenceEquality") // Comparing the files would cost more than it saves.
  private Optional<TableVersion> latestIn(LogListing listing) {
    Latest last = known;
    if (last == null || last.listing() != listing) {
      if (!Drop.showsTable(log(), listing)) {
        return Optional.empty();
      }
      last = new Latest(listing, load(listing, OptionalLong.empty()));
      known = last;
    }
    return Optional.of(last.version());
  }

  /**
   * One version.
   *
   * @throws VarveException if the log does not have it, or no longer does
   */
  public TableVersion at(long version) {
    return load(log().list(), OptionalLong.of(version));
  }

  /** The version that a transaction on this object has just committed. It takes no storage call. */
  public TableVersion committed(long version) {
    return load(log().listed(), OptionalLong.of(version));
  }

  private TableVersion load(LogListing listing, OptionalLong version) {
    KernelLog.Loaded loaded = OwnEntries.load(files, listing, version);
    return new TableVersion(this, loaded.version(), loaded.metadata(), loaded.files());
  }

  /** Empty if the log does not have that version. */
  public Optional<TableVersion> find(long version) {
    return findIn(log().list(), version);
  }

  /** As {@link #find}, from the last listing of the log if there is one. */
  public Optional<TableVersion> findWhenListed(long version) {
    return findIn(log().listed(), version);
  }

  private Optional<TableVersion> findIn(LogListing listing, long version) {
    try {
      return Optional.of(load(listing, OptionalLong.of(version)));
    } catch (VarveException e) {
      if (listing.reaches(version)) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** Empty if the log no longer has that version's entry. */
  public Optional<CommitInfo> facts(long version) {
    return log().actions(version).map(CommitInfo::of);
  }

  /** Deletes the table. Readers find all of it or nothing. Call it under the lease. */
  public void drop() {
    if (!exists()) {
      throw absent();
    }
    try {
      Drop.run(files);
      Drop.finishAllIn(folder().parent(), files.storage());
    } catch (IOException e) {
      throw cannotDrop(e);
    }
  }

  /** Whether the last listing of the log showed a drop that was interrupted. */
  public boolean isHalfDropped() {
    return Drop.isUnfinished(log(), log().listed());
  }

  /**
   * Deletes what an interrupted drop has left here, which must precede any new use of the folder.
   * Call it under the lease.
   */
  public void finishDrop() {
    try {
      Drop.finish(files);
    } catch (IOException e) {
      throw cannotDrop(e);
    }
  }

  /**
   * Deletes a folder that holds no table, but at most Varve's own folder: a link's, or a schema's.
   */
  public void dropBareFolder() {
    Storage storage = files.storage();
    try {
      Drop.finishAllIn(folder(), storage);
      if (storage.list(folder()).stream()
          .anyMatch(inner -> !inner.name().equals(TableFolder.OWN_FOLDER))) {
        throw VarveException.usage(
            folder() + " is not empty", "move what it holds elsewhere first");
      }
      storage.deleteTree(folder());
    } catch (IOException e) {
      throw cannotDrop(e);
    }
  }

  private VarveException cannotDrop(IOException cause) {
    return VarveException.retry("cannot drop " + name() + ": " + cause, cause);
  }

  /** Stops a write that would land in a table made since this one was dropped. */
  public Storage.Guard stillIs(String id) {
    return () -> {
      if (!latest().map(TableVersion::id).equals(Optional.of(id))) {
        throw VarveException.retry(name() + " was dropped meanwhile", null);
      }
    };
  }

  public VarveException absent() {
    return VarveException.usage("there is no Delta table at " + folder(), "check the name");
  }

  /**
   * Takes the publisher lease. It is not reentrant.
   *
   * @throws VarveException if another writer keeps it for ten seconds
   */
  public Lease lease() {
    Lease lease = Lease.take(files, LEASE_PATIENCE);
    // The last holder may have committed since the log was listed.
    log().forgetListing();
    return lease;
  }

  /** The state file that has this file name. */
  public Location stateFile(String name) {
    return files.stateFile(name);
  }

  /** Every row of the state files that have these names. */
  public Plan.Scan scanState(List<String> names, List<Column> columns) {
    List<ScanFile> read =
        names.stream()
            .map(files::stateFile)
            .map(
                file ->
                    new ScanFile(
                        file, files.knownBytes(file), List.of(), new RoaringBitmap(), false))
            .toList();
    return new Plan.Scan(read, columns, List.of(), false);
  }

  /** Whether all of these files are still there. */
  public boolean hasAll(Collection<Location> wanted) {
    return files.missing(wanted).isEmpty();
  }

  /** Whether Varve has ever kept state for the table. The log need not be readable. */
  public boolean hasStateFolder() {
    return files.storage().lookUp(files.stateFolder()).isPresent();
  }

  public TableFolder files() {
    return files;
  }

  /** What messages call the table. */
  public String name() {
    return files.name();
  }

  public Log log() {
    return files.log();
  }

  @Override
  public String toString() {
    return files.toString();
  }
}
