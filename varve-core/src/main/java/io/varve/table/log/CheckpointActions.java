package io.varve.table.log;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.internal.data.DefaultRowBasedColumnarBatch;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.internal.replay.ActionsIterator;
import io.delta.kernel.internal.snapshot.LogSegment;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.FileStatus;
import io.varve.table.format.DataFile;
import io.varve.table.format.Json;
import io.varve.table.format.Metadata;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * The actions that make up a version, as PROTOCOL.md reconciles them. Kernel's own replay drops the
 * tombstones of an earlier checkpoint, and statistics that it has only as a struct.
 */
record CheckpointActions(Engine engine, LogSegment segment, Metadata metadata) {
  private static final int BATCH_ROWS = 4096;

  /** Each is an object with one member, named after its kind. Statistics are text. */
  List<ObjectNode> all() throws IOException {
    Map<List<String>, ObjectNode> newest = new LinkedHashMap<>();
    read(
        segment.allLogFilesReversed(),
        SingleAction.CHECKPOINT_SCHEMA,
        action ->
            action
                .properties()
                .forEach(
                    member ->
                        newest.putIfAbsent(identity(member.getKey(), member.getValue()), action)));
    List<ObjectNode> bare =
        newest.values().stream()
            .filter(action -> action.has("add") && !action.get("add").has("stats"))
            .map(action -> action.withObjectProperty("add"))
            .toList();
    Map<String, String> statistics = bare.isEmpty() ? Map.of() : structStatistics();
    bare.forEach(
        add ->
            Optional.ofNullable(statistics.get(DataFile.of(add).id()))
                .ifPresent(text -> add.put("stats", text)));
    return newest.values().stream()
        .filter(action -> !action.path("domainMetadata").path("removed").asBoolean())
        .toList();
  }

  private static List<String> identity(String kind, JsonNode action) {
    return switch (kind) {
      case "add", "remove" -> List.of("file", DataFile.of(action).id());
      case "txn" -> List.of(kind, action.path("appId").asText());
      case "domainMetadata" -> List.of(kind, action.path("domain").asText());
      default -> List.of(kind);
    };
  }

  /** By each file's {@link DataFile#id}, what the segment's checkpoint has as a struct. */
  Map<String, String> structStatistics() throws IOException {
    Map<String, String> found = new HashMap<>();
    StructType add =
        AddFile.SCHEMA_WITHOUT_STATS.add(
            StructStatistics.STATISTICS, new StructStatistics(metadata).statistics());
    read(
        segment.getCheckpoints(),
        new StructType().add("add", add),
        action -> {
          JsonNode statistics = action.path("add").path(StructStatistics.STATISTICS);
          if (statistics.has("numRecords")) {
            found.put(DataFile.of(action.get("add")).id(), statistics.toString());
          }
        });
    return found;
  }

  private void read(List<FileStatus> files, StructType schema, Consumer<ObjectNode> each)
      throws IOException {
    try (ActionsIterator batches = new ActionsIterator(engine, files, schema, Optional.empty())) {
      while (batches.hasNext()) {
        ColumnarBatch batch = batches.next().getColumnarBatch();
        ColumnVector[] columns =
            IntStream.range(0, batch.getSchema().length())
                .mapToObj(batch::getColumnVector)
                .toArray(ColumnVector[]::new);
        for (int row = 0; row < batch.getSize(); row++) {
          each.accept(KernelJson.members(batch.getSchema(), i -> columns[i], row));
        }
      }
    }
  }

  /**
   * Writes actions as a checkpoint, with statistics in the forms that the table's properties ask
   * for.
   */
  void write(List<ObjectNode> actions, String file) throws IOException {
    boolean asText =
        !"false".equalsIgnoreCase(metadata.properties().get("delta.checkpoint.writeStatsAsJson"));
    boolean asStruct = metadata.isOn("delta.checkpoint.writeStatsAsStruct");
    // Spark writes the struct unless it is told not to, so a table may rely on that alone.
    asStruct |=
        !asText && !metadata.properties().containsKey("delta.checkpoint.writeStatsAsStruct");
    StructType schema = schema(asText, asStruct);
    List<FilteredColumnarBatch> batches = new ArrayList<>();
    for (int first = 0; first < actions.size(); first += BATCH_ROWS) {
      List<Row> rows = new ArrayList<>();
      for (ObjectNode action :
          actions.subList(first, Math.min(first + BATCH_ROWS, actions.size()))) {
        rows.add(KernelJson.row(stored(action, asStruct), schema));
      }
      batches.add(
          new FilteredColumnarBatch(
              new DefaultRowBasedColumnarBatch(schema, rows), Optional.empty()));
    }
    engine
        .getParquetHandler()
        .writeParquetFileAtomically(file, Utils.toCloseableIterator(batches.iterator()));
  }

  private StructType schema(boolean asText, boolean asStruct) {
    StructType add = asText ? AddFile.SCHEMA_WITH_STATS : AddFile.SCHEMA_WITHOUT_STATS;
    if (asStruct) {
      StructStatistics typed = new StructStatistics(metadata);
      add =
          (typed.partition().length() == 0
                  ? add
                  : add.add(StructStatistics.PARTITION, typed.partition()))
              .add(StructStatistics.STATISTICS, typed.statistics());
    }
    StructType schema = new StructType();
    for (StructField kind : SingleAction.CHECKPOINT_SCHEMA.fields()) {
      schema = kind.getName().equals("add") ? schema.add("add", add) : schema.add(kind);
    }
    return schema;
  }

  private static ObjectNode stored(ObjectNode action, boolean asStruct) {
    if (action.get("remove") instanceof ObjectNode remove) {
      remove.put("dataChange", false).remove(List.of("stats", "tags"));
    } else if (action.get("add") instanceof ObjectNode add) {
      add.put("dataChange", false);
      if (asStruct) {
        Json.parse(add.path("stats").asText())
            .ifPresent(statistics -> add.set(StructStatistics.STATISTICS, statistics));
        ObjectNode values = add.putObject(StructStatistics.PARTITION);
        Json.texts(add.path("partitionValues"))
            .forEach((name, text) -> values.put(name, text.isEmpty() ? null : text));
      }
    }
    return action;
  }
}
