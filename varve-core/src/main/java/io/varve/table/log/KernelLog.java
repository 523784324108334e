package io.varve.table.log;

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
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.utils.CloseableIterator;
import io.varve.Location;
import io.varve.Problem;
import io.varve.VarveException;
import io.varve.storage.Storage;
import io.varve.table.format.DataFile;
import io.varve.table.format.DeletionVector;
import io.varve.table.format.Json;
import io.varve.table.format.Metadata;
import io.varve.table.format.Partition;
import io.varve.table.format.Protocol;
import io.varve.table.format.Schema;
import io.varve.table.format.Statistics;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;

/**
 * What Delta Kernel does for one table, with its failures turned into ours. It uses Kernel's replay
 * rather than its snapshots, which parse the schema and refuse one with a VOID column.
 */
public final class KernelLog {
  private final TableFolder table;
  private final OptionalLong version;
  private final ByteArrayOutputStream written = new ByteArrayOutputStream();
  private final Engine engine;
  private final io.delta.kernel.internal.fs.Path location;

  /** A version's number and metadata, and a way to read its list of files. */
  public record Loaded(long version, Metadata metadata, Supplier<List<DataFile>> files) {}

  /** For one version in a listing of the log, or else for the latest in it. */
  public KernelLog(TableFolder table, LogListing listing, OptionalLong version) {
    this.table = table;
    this.version = version;
    this.engine = DefaultEngine.create(new KernelFiles(table, listing.neededFor(version), written));
    this.location = new io.delta.kernel.internal.fs.Path(KernelFiles.name(table.location()));
  }

  /** For one version of the log as it is now. */
  public static KernelLog at(TableFolder table, long version) {
    return new KernelLog(table, table.log().list(), OptionalLong.of(version));
  }

  public Loaded load() {
    LogSegment segment;
    Metadata metadata;
    try {
      segment = segment();
      SnapshotMetrics metrics = new SnapshotMetrics();
      Lazy<Optional<CRCInfo>> checksum =
          SnapshotFactory.createLazyChecksumFileLoaderWithMetrics(
              engine, new Lazy<>(() -> segment), metrics);
      ProtocolMetadataLogReplay.Result found =
          ProtocolMetadataLogReplay.loadProtocolAndMetadata(
              engine, location, segment, checksum, metrics);
      metadata = metadata(found.metadata, found.protocol);
    } catch (UnsupportedTableFeatureException | UnsupportedProtocolVersionException e) {
      throw VarveException.usage(
          "cannot read " + table.name() + ": " + e.getMessage(),
          "drop that feature with the tool that added it, or copy the rows to a table without it");
    } catch (RuntimeException e) {
      if (version.isPresent() && !table.log().list().reaches(version.getAsLong())) {
        throw VarveException.usage(
            table.log().lacks(version.getAsLong()), "name a version that it has");
      }
      throw unreadable("the log", e);
    }
    return new Loaded(
        segment.getVersion(),
        metadata,
        () -> withStatistics(files(segment), new CheckpointActions(engine, segment, metadata)));
  }

  /** The checkpoint and the entries that make up a version. */
  private LogSegment segment() {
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
          files.add(dataFile(new AddFile(row.getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL))));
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

  private CheckpointActions actions(Metadata metadata) {
    return new CheckpointActions(engine, segment(), metadata);
  }

  /** The {@code remove} actions that a version still has, those of its checkpoint among them. */
  public List<JsonNode> tombstones(Metadata metadata) {
    try {
      return actions(metadata).all().stream()
          .filter(action -> action.has("remove"))
          .map(action -> action.get("remove"))
          .toList();
    } catch (IOException | RuntimeException e) {
      throw unreadable("the log", e);
    }
  }

  /**
   * Checkpoints the version. The file is made in memory, so that a failure halfway publishes
   * nothing.
   *
   * @param expired the time up to which tombstones are left out
   */
  public void checkpoint(Metadata metadata, Instant expired, Storage.Guard guard)
      throws IOException {
    CheckpointActions log = actions(metadata);
    long number = log.segment().getVersion();
    List<ObjectNode> actions =
        log.all().stream()
            .filter(
                action ->
                    !action.has("remove")
                        || action.get("remove").path("deletionTimestamp").asLong()
                            > expired.toEpochMilli())
            .toList();
    Location file = table.log().checkpoint(number);
    log.write(actions, KernelFiles.name(file));
    byte[] content = written.toByteArray();
    try {
      table.storage().putIfAbsent(file, content, guard);
      ObjectNode pointer =
          Json.object()
              .put("version", number)
              .put("size", actions.size())
              .put("sizeInBytes", content.length)
              .put("numOfAddFiles", actions.stream().filter(action -> action.has("add")).count());
      table
          .storage()
          .put(
              table.log().lastCheckpoint(),
              out -> out.write((pointer + "\n").getBytes(UTF_8)),
              guard);
    } catch (FileAlreadyExistsException ignored) {
      // Another tool was quicker, and its checkpoint says the same.
    } finally {
      table.log().forgetListing();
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
            List.of(new Problem(fact, "restore " + table.location() + " from a backup")),
            failure)
        : VarveException.retry(fact, failure);
  }

  private static DataFile dataFile(AddFile add) {
    return new DataFile(
        add.getPath(),
        Partition.of(VectorUtils.<String, String>toJavaMap(add.getPartitionValues())),
        add.getSize(),
        add.getModificationTime(),
        Statistics.parse(add.getStatsJson().orElse("{}")),
        add.getDeletionVector()
            .map(
                vector ->
                    new DeletionVector(
                        vector.getStorageType(),
                        vector.getPathOrInlineDv(),
                        vector.getOffset(),
                        vector.getSizeInBytes(),
                        vector.getCardinality())),
        add.getTags().map(VectorUtils::<String, String>toJavaMap).orElse(Map.of()));
  }

  private static Metadata metadata(
      io.delta.kernel.internal.actions.Metadata metadata,
      io.delta.kernel.internal.actions.Protocol protocol) {
    return new Metadata(
        metadata.getId(),
        metadata.getName(),
        metadata.getDescription(),
        metadata.getCreatedTime(),
        new Schema(metadata.getSchemaString()),
        VectorUtils.toJavaList(metadata.getPartitionColumns()),
        metadata.getConfiguration(),
        Protocol.of(
            protocol.getMinReaderVersion(),
            protocol.getMinWriterVersion(),
            protocol.getReaderFeatures(),
            protocol.getWriterFeatures()));
  }
}
