package io.varve.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.UnsupportedProtocolVersionException;
import io.delta.kernel.exceptions.UnsupportedTableFeatureException;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.checksum.CRCInfo;
import io.delta.kernel.internal.lang.Lazy;
import io.delta.kernel.internal.metrics.ScanMetrics;
import io.delta.kernel.internal.metrics.SnapshotMetrics;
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
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
    return new TableVersion(
        table,
        segment.getVersion(),
        metadata,
        () -> withStatistics(files(segment), new CheckpointActions(engine, segment, metadata)));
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

  /** A checkpoint may have statistics only as a struct, which Kernel does not read. */
  private List<DataFile> withStatistics(List<DataFile> files, CheckpointActions actions) {
    if (actions.segment().getCheckpoints().isEmpty()
        || files.stream().allMatch(file -> file.statistics().rows().isPresent())) {
      return files;
    }
    try {
      Map<String, String> found = actions.structStatistics();
      return files.stream()
          .map(
              file ->
                  file.statistics().rows().isPresent() || !found.containsKey(file.id())
                      ? file
                      : new DataFile(
                          file.uri(),
                          file.partition(),
                          file.bytes(),
                          file.modified(),
                          Statistics.parse(found.get(file.id())),
                          file.vector(),
                          file.tags()))
          .toList();
    } catch (IOException e) {
      throw unreadable("the log", e);
    } catch (RuntimeException ofOtherTypes) {
      // Statistics only save work, and these were written for columns that have changed since.
      return files;
    }
  }

  private CheckpointActions actions(long version, Metadata metadata) {
    return new CheckpointActions(engine, segment(OptionalLong.of(version)), metadata);
  }

  /** The {@code remove} actions that a version still has, those of its checkpoint among them. */
  List<JsonNode> tombstones(TableVersion version) {
    try {
      return actions(version.version(), version.metadata()).all().stream()
          .filter(action -> action.has("remove"))
          .map(action -> action.get("remove"))
          .toList();
    } catch (IOException | RuntimeException e) {
      throw unreadable("the log", e);
    }
  }

  /**
   * Checkpoints a version, by way of a draft, so that a failure halfway publishes nothing.
   *
   * @param expired the time up to which tombstones are left out
   */
  void checkpoint(long version, Metadata metadata, Instant expired) throws IOException {
    CheckpointActions log = actions(version, metadata);
    List<ObjectNode> actions =
        log.all().stream()
            .filter(
                action ->
                    !action.has("remove")
                        || action.get("remove").path("deletionTimestamp").asLong()
                            > expired.toEpochMilli())
            .toList();
    Path draft = table.log().folder().resolve(".checkpoint." + UUID.randomUUID() + ".tmp");
    try {
      log.write(actions, NioFileIO.name(draft));
      byte[] content = Files.readAllBytes(draft);
      table.storage().putIfAbsent(table.log().checkpoint(version), content, guard);
      ObjectNode pointer =
          Json.object()
              .put("version", version)
              .put("size", actions.size())
              .put("sizeInBytes", content.length)
              .put("numOfAddFiles", actions.stream().filter(action -> action.has("add")).count());
      table
          .storage()
          .replace(table.log().lastCheckpoint(), (pointer + "\n").getBytes(UTF_8), guard);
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
