package io.varve.table.write;

import io.varve.Listener;
import io.varve.Problem;
import io.varve.VarveException;
import io.varve.table.DeltaTable;
import io.varve.table.TableVersion;
import io.varve.table.format.DataFile;
import io.varve.table.format.FileChange;
import io.varve.table.format.LogEntry;
import io.varve.table.format.Metadata;
import io.varve.table.format.TableProperties;
import io.varve.table.log.KernelLog;
import io.varve.table.log.Log;
import io.varve.table.log.LostRace;
import io.varve.table.log.PropertyValues;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Publishes one version, or finds out why not. It never rebases: a loser must plan again. */
public final class Commit {
  private final DeltaTable table;
  private final Optional<TableVersion> base;
  private final Listener listener;
  private boolean mayHaveLanded;

  public Commit(DeltaTable table, Optional<TableVersion> base, Listener listener) {
    this.table = table;
    this.base = base;
    this.listener = listener;
  }

  /** Publishes a version that changes no file, and returns it. */
  static TableVersion empty(TableVersion base, String operation, Metadata metadata) {
    new Commit(base.table(), Optional.of(base), new Listener() {})
        .publish(operation, metadata, new FileChange(List.of(), List.of()), List.of(), false);
    return base.table().committed(base.version() + 1);
  }

  long version() {
    return base.map(b -> b.version() + 1).orElse(0L);
  }

  /** Whether the log may name the transaction's files, which must then be kept. */
  boolean mayHaveLanded() {
    return mayHaveLanded;
  }

  /** Puts the log entry. All that it names must be on disk. */
  public void publish(
      String operation,
      Metadata metadata,
      FileChange files,
      List<DataFile> changeFiles,
      boolean dataChange) {
    byte[] entry =
        LogEntry.of(operation, version(), time(metadata), metadata, files, changeFiles, dataChange);
    Log.Outcome outcome = table.log().put(version(), entry, this::requireBaseIsLatest);
    if (outcome instanceof Log.Outcome.Lost) {
      mayHaveLanded = false;
      throw lost();
    } else if (outcome instanceof Log.Outcome.Failed failed) {
      mayHaveLanded = false;
      throw VarveException.retry("cannot commit " + this + ": " + failed.cause(), failed.cause());
    } else if (outcome instanceof Log.Outcome.Unknown unknown) {
      mayHaveLanded = true;
      throw new VarveException(
          VarveException.Kind.RETRY,
          List.of(
              new Problem(
                  "cannot tell whether " + this + " was committed: " + unknown.cause(),
                  "a refresh is safe to run again; before repeating an INSERT or UPDATE, look at the table")),
          unknown.cause());
    }
    ((Log.Outcome.Landed) outcome)
        .trouble()
        .ifPresent(e -> listener.warning(this + " is committed, but storage reported " + e));
    if ((version() > 0 && version() % TableProperties.checkpointInterval(metadata) == 0)
        || TableProperties.needsBarrier(metadata, version())) {
      checkpoint(metadata);
    }
  }

  /** The entry's name is also free if the table was dropped, or its log cleaned up, meanwhile. */
  private void requireBaseIsLatest() {
    if (!table.latest().map(Commit::identity).equals(base.map(Commit::identity))
        || table.isHalfDropped()) {
      throw lost();
    }
    mayHaveLanded = true;
  }

  /** In-commit timestamps must rise, whatever the clock does. */
  private long time(Metadata metadata) {
    long now = System.currentTimeMillis();
    if (!metadata.isOn(TableProperties.COMMIT_TIMES)) {
      return now;
    }
    long previous = version() - 1;
    try {
      return Math.max(
          now,
          table
                  .log()
                  .time(previous, table.log().actions(previous).orElseThrow(this::lost))
                  .toEpochMilli()
              + 1);
    } catch (IOException e) {
      throw VarveException.retry("cannot read " + table.log().entry(previous) + ": " + e, e);
    }
  }

  private void checkpoint(Metadata metadata) {
    try {
      new KernelLog(table.files(), table.log().listed(), OptionalLong.of(version()))
          .checkpoint(
              metadata,
              Instant.now().minus(PropertyValues.retention(metadata)),
              table.stillIs(metadata.id()));
    } catch (IOException | RuntimeException e) {
      listener.warning(this + " is committed, but its checkpoint failed: " + e);
    }
  }

  private static String identity(TableVersion version) {
    return version.id() + "@" + version.version();
  }

  private VarveException lost() {
    return LostRace.failure(
        "another writer changed " + table.name() + " first; nothing was written");
  }

  @Override
  public String toString() {
    return "version " + version() + " of " + table.name();
  }
}
