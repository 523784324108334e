package io.varve.table;

import com.fasterxml.jackson.core.JacksonException;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.UnsupportedProtocolVersionException;
import io.delta.kernel.exceptions.UnsupportedTableFeatureException;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.checkpoints.CheckpointMetaData;
import io.delta.kernel.internal.checkpoints.Checkpointer;
import io.delta.kernel.internal.checksum.CRCInfo;
import io.delta.kernel.internal.lang.Lazy;
import io.delta.kernel.internal.metrics.ScanMetrics;
import io.delta.kernel.internal.metrics.SnapshotMetrics;
import io.delta.kernel.internal.replay.CreateCheckpointIterator;
import io.delta.kernel.internal.replay.LogReplay;
import io.delta.kernel.internal.replay.ProtocolMetadataLogReplay;
import io.delta.kernel.internal.snapshot.LogSegment;
import io.delta.kernel.internal.snapshot.SnapshotManager;
import io.delta.kernel.internal.table.SnapshotFactory;
import io.delta.kernel.utils.CloseableIterator;
import io.varve.Problem;
import io.varve.VarveException;
import io.varve.storage.Storage;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;

/**
 * What Delta Kernel does for one table, with its failures turned into ours. It uses Kernel's replay
 * rather than its snapshots, which parse the schema and refuse one with a VOID column.
 */
final class Kernel {
  private final DeltaTable table;
  private final Storage.Guard guard;
  private final Engine engine;
  private final io.delta.kernel.internal.fs.Path location;

  Kernel(DeltaTable table) {
    this(table, Storage.Guard.NONE);
  }

  /** The guard is checked before each file that it publishes. */
  Kernel(DeltaTable table, Storage.Guard guard) {
    this.guard = guard;
    this.table = table;
    this.engine = DefaultEngine.create(new NioFileIO(table, guard));
    this.location = new io.delta.kernel.internal.fs.Path(NioFileIO.name(table.folder()));
  }

  /** A version's metadata; the latest if none is given. */
  TableVersion load(OptionalLong version) {
    LogSegment segment;
    Metadata metadata;
    try {
      segment = segment(version);
      SnapshotMetrics metrics = new SnapshotMetrics();
      Lazy<Optional<CRCInfo>> checksum =
          SnapshotFactory.createLazyChecksumFileLoaderWithMetrics(
              engine, new Lazy<>(() -> segment), metrics);
      ProtocolMetadataLogReplay.Result found =
          ProtocolMetadataLogReplay.loadProtocolAndMetadata(
              engine, location, segment, checksum, metrics);
      metadata = Metadata.of(found.metadata, found.protocol);
    } catch (UnsupportedTableFeatureException | UnsupportedProtocolVersionException e) {
      throw VarveException.usage(
          "cannot read " + table.name() + ": " + e.getMessage(),
          "drop that feature with the tool that added it, or copy the rows to a table without it");
    } catch (RuntimeException e) {
      if (version.isPresent() && !table.log().reaches(version.getAsLong())) {
        throw VarveException.usage(table.lacks(version.getAsLong()), "name a version that it has");
      }
      throw unreadable("the log", e);
    }
    return new TableVersion(table, segment.getVersion(), metadata, () -> files(segment));
  }

  /** The checkpoint and the entries that make up a version. */
  private LogSegment segment(OptionalLong version) {
    return new SnapshotManager(location)
        .getLogSegmentForVersion(engine, version.stream().boxed().findFirst());
  }

  private List<DataFile> files(LogSegment segment) {
    List<DataFile> files = new ArrayList<>();
    LogReplay replay =
        new LogReplay(engine, location, new Lazy<>(() -> segment), new Lazy<>(Optional::empty));
    try (CloseableIterator<FilteredColumnarBatch> batches =
        replay.getAddFilesAsColumnarBatches(
            engine, true, Optional.empty(), new ScanMetrics(), Optional.empty())) {
      while (batches.hasNext()) {
        for (Row row : batches.next().getRows().toInMemoryList()) {
          files.add(
              DataFile.of(new AddFile(row.getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL))));
        }
      }
    } catch (IOException | RuntimeException e) {
      throw unreadable("the log", e);
    }
    return List.copyOf(files);
  }

  /**
   * Checkpoints a version, by way of a draft. Kernel's own {@code writeCheckpoint} publishes the
   * rows it has so far when reading the log fails halfway, and the table then loses files.
   */
  void checkpoint(long version, Duration retention) throws IOException {
    LogSegment segment = segment(OptionalLong.of(version));
    long oldestRemoval = System.currentTimeMillis() - retention.toMillis();
    Path draft = table.log().folder().resolve(".checkpoint." + UUID.randomUUID() + ".tmp");
    try (CreateCheckpointIterator actions =
        new CreateCheckpointIterator(engine, segment, oldestRemoval)) {
      engine.getParquetHandler().writeParquetFileAtomically(NioFileIO.name(draft), actions);
      table
          .storage()
          .putIfAbsent(table.log().checkpoint(version), Files.readAllBytes(draft), guard);
      new Checkpointer(segment.getLogPath())
          .writeLastCheckpointFile(
              engine,
              new CheckpointMetaData(version, actions.getNumberOfAddActions(), Optional.empty()));
    } catch (FileAlreadyExistsException ignored) {
      // Another tool was quicker, and its checkpoint says the same.
    } finally {
      table.storage().delete(draft);
    }
  }

  private VarveException unreadable(String what, Exception failure) {
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    if (cause instanceof VarveException ours) {
      return ours;
    }
    String fact = "cannot read " + what + " of " + table.name() + ": " + cause.getMessage();
    boolean damaged =
        !(cause instanceof IOException)
            || cause instanceof FileNotFoundException
            || cause instanceof EOFException
            || cause instanceof JacksonException;
    return damaged
        ? new VarveException(
            VarveException.Kind.DATA,
            List.of(new Problem(fact, "restore " + table.folder() + " from a backup")),
            failure)
        : VarveException.retry(fact, failure);
  }
}
