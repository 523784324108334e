package io.varve.table.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;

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
   * @param changeFiles see {@link ChangeFiles}
   * @param dataChange false if rows only moved. Spark wants one value for a whole commit
   */
  public static byte[] of(
      String operation,
      long version,
      long time,
      Metadata metadata,
      FileChange files,
      List<DataFile> changeFiles,
      boolean dataChange) {
    LogEntry entry = new LogEntry(time, dataChange);
    entry.commitInfo(operation, version, metadata.isOn(TableProperties.COMMIT_TIMES), changeFiles);
    entry.protocol(metadata.protocol());
    entry.metadata(metadata);
    files.removed().forEach(entry::remove);
    files.added().forEach(entry::add);
    return entry.lines.toString().getBytes(UTF_8);
  }

  /** Whether Varve wrote the entry that has these actions. */
  public static boolean isOurs(List<JsonNode> actions) {
    return CommitInfo.in(actions).path("engineInfo").asText().equals(ENGINE);
  }

  /** What tells one of Varve's entries from any other. */
  public static String id(List<JsonNode> actions) {
    return CommitInfo.in(actions).path("txnId").asText();
  }

  /** The metadata and the protocol that one of Varve's entries repeats. */
  public static Optional<Metadata> metadataOf(List<JsonNode> actions) {
    return first(actions, "protocol")
        .filter(unused -> isOurs(actions))
        .map(LogEntry::protocolOf)
        .flatMap(
            protocol -> first(actions, "metaData").map(action -> Metadata.of(action, protocol)));
  }

  private static Optional<JsonNode> first(List<JsonNode> actions, String kind) {
    return actions.stream().map(action -> action.path(kind)).filter(JsonNode::isObject).findFirst();
  }

  private static Protocol protocolOf(JsonNode action) {
    Function<String, Set<String>> features =
        key -> action.path(key).valueStream().map(JsonNode::asText).collect(toSet());
    return Protocol.of(
        action.path("minReaderVersion").asInt(),
        action.path("minWriterVersion").asInt(),
        features.apply("readerFeatures"),
        features.apply("writerFeatures"));
  }

  private void commitInfo(
      String operation, long version, boolean timed, List<DataFile> changeFiles) {
    ObjectNode info = Json.object().put("timestamp", now).put("operation", operation);
    if (timed) {
      info.put("inCommitTimestamp", now);
    }
    info.putObject("operationParameters");
    if (version > 0) {
      info.put("readVersion", version - 1);
    }
    for (DataFile file : changeFiles) {
      info.withArrayProperty(ChangeFiles.FIELD)
          .addObject()
          .put("path", file.uri())
          .put("size", file.bytes())
          .put("stats", file.statistics().toJson());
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
