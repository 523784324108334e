package io.varve.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** Spells one commit as the lines of a log entry. */
final class LogEntry {
  private final long now = System.currentTimeMillis();
  private final StringBuilder lines = new StringBuilder();

  private LogEntry() {}

  /**
   * The entry that takes a table from one set of files to another. It always repeats the protocol
   * and the metadata, so that opening the table reads one small file and no checkpoint.
   */
  static byte[] of(
      String operation,
      long version,
      Metadata metadata,
      List<DataFile> before,
      List<DataFile> after) {
    LogEntry entry = new LogEntry();
    entry.commitInfo(operation, version);
    entry.protocol(metadata.protocol());
    entry.metadata(metadata);
    minus(before, after).forEach(entry::remove);
    minus(after, before).forEach(entry::add);
    return entry.lines.toString().getBytes(UTF_8);
  }

  private static List<DataFile> minus(List<DataFile> files, List<DataFile> others) {
    Set<String> ids = others.stream().map(DataFile::id).collect(Collectors.toSet());
    return files.stream().filter(file -> !ids.contains(file.id())).toList();
  }

  private void commitInfo(String operation, long version) {
    ObjectNode info = Json.object().put("timestamp", now).put("operation", operation);
    info.putObject("operationParameters");
    if (version > 0) {
      info.put("readVersion", version - 1);
    }
    info.put("isolationLevel", "Serializable").put("isBlindAppend", false);
    line("commitInfo", info.put("engineInfo", "Varve").put("txnId", UUID.randomUUID().toString()));
  }

  private void protocol(Protocol protocol) {
    ObjectNode action =
        Json.object()
            .put("minReaderVersion", protocol.reader())
            .put("minWriterVersion", protocol.writer());
    if (protocol.reader() >= Protocol.NAMING_READER) {
      protocol.readerFeatures().forEach(action.putArray("readerFeatures")::add);
    }
    if (protocol.writer() >= Protocol.NAMING_WRITER) {
      protocol.writerFeatures().forEach(action.putArray("writerFeatures")::add);
    }
    line("protocol", action);
  }

  private void metadata(Metadata metadata) {
    ObjectNode action = Json.object().put("id", metadata.id());
    metadata.name().ifPresent(name -> action.put("name", name));
    metadata.description().ifPresent(text -> action.put("description", text));
    action.putObject("format").put("provider", "parquet").putObject("options");
    action.put("schemaString", metadata.schema().json());
    metadata.partitionColumns().forEach(action.putArray("partitionColumns")::add);
    action.set("configuration", Json.object(metadata.properties()));
    metadata.created().ifPresent(time -> action.put("createdTime", time));
    line("metaData", action);
  }

  private void add(DataFile file) {
    line("add", fileAction(file).put("modificationTime", file.modified()));
  }

  private void remove(DataFile file) {
    line(
        "remove", fileAction(file).put("deletionTimestamp", now).put("extendedFileMetadata", true));
  }

  /** Spark wants one {@code dataChange} for a whole commit, so rows that only move count too. */
  private static ObjectNode fileAction(DataFile file) {
    ObjectNode action =
        Json.object().put("path", file.uri()).put("size", file.bytes()).put("dataChange", true);
    action.putObject("partitionValues");
    if (file.statistics().rows().isPresent()) {
      action.put("stats", file.statistics().toJson());
    }
    if (!file.tags().isEmpty()) {
      action.set("tags", Json.object(file.tags()));
    }
    file.vector()
        .ifPresent(
            vector -> {
              ObjectNode descriptor =
                  action
                      .putObject("deletionVector")
                      .put("storageType", vector.getStorageType())
                      .put("pathOrInlineDv", vector.getPathOrInlineDv())
                      .put("sizeInBytes", vector.getSizeInBytes())
                      .put("cardinality", vector.getCardinality());
              vector.getOffset().ifPresent(offset -> descriptor.put("offset", offset));
            });
    return action;
  }

  private void line(String kind, ObjectNode action) {
    lines.append(Json.object().<ObjectNode>set(kind, action)).append('\n');
  }
}
