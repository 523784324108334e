package io.varve.table.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.UUID;

/** Writes one commit as the lines of a log entry. */
public final class LogEntry {
  private static final String ENGINE = "Varve";

  private final long now;
  private final boolean dataChange;
  private final StringBuilder lines = new StringBuilder();

  private LogEntry(long now, boolean dataChange) {
    this.now = now;
    this.dataChange = dataChange;
  }

  /**
   * An entry always repeats the protocol and the metadata, so that opening the table reads one
   * small file and no checkpoint.
   *
   * @param dataChange false if rows only moved. Spark wants one value for a whole commit
   */
  public static byte[] of(
      String operation,
      long version,
      long time,
      Metadata metadata,
      FileChange files,
      boolean dataChange) {
    LogEntry entry = new LogEntry(time, dataChange);
    entry.commitInfo(operation, version, metadata.isOn(TableProperties.COMMIT_TIMES));
    entry.protocol(metadata.protocol());
    entry.metadata(metadata);
    files.removed().forEach(entry::remove);
    files.added().forEach(entry::add);
    return entry.lines.toString().getBytes(UTF_8);
  }

  /** Whether Varve wrote the entry that has these actions. */
  public static boolean isOurs(List<JsonNode> actions) {
    return actions.stream()
        .anyMatch(action -> action.path("commitInfo").path("engineInfo").asText().equals(ENGINE));
  }

  private void commitInfo(String operation, long version, boolean timed) {
    ObjectNode info = Json.object().put("timestamp", now).put("operation", operation);
    if (timed) {
      info.put("inCommitTimestamp", now);
    }
    info.putObject("operationParameters");
    if (version > 0) {
      info.put("readVersion", version - 1);
    }
    info.put("isolationLevel", "Serializable").put("isBlindAppend", false);
    line("commitInfo", info.put("engineInfo", ENGINE).put("txnId", UUID.randomUUID().toString()));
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

  private ObjectNode fileAction(DataFile file) {
    ObjectNode action =
        Json.object()
            .put("path", file.uri())
            .put("size", file.bytes())
            .put("dataChange", dataChange);
    ObjectNode values = action.putObject("partitionValues");
    file.partition()
        .values()
        .forEach((name, text) -> values.put(name, text.isEmpty() ? null : text));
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
                      .put("storageType", vector.storageType())
                      .put("pathOrInlineDv", vector.pathOrInlineDv())
                      .put("sizeInBytes", vector.sizeInBytes())
                      .put("cardinality", vector.cardinality());
              vector.offset().ifPresent(offset -> descriptor.put("offset", offset));
            });
    return action;
  }

  private void line(String kind, ObjectNode action) {
    lines.append(Json.object().<ObjectNode>set(kind, action)).append('\n');
  }
}
