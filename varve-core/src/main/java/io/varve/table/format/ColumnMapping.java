package io.varve.table.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.varve.Column;
import io.varve.Type;
import io.varve.plan.ParquetField;
import io.varve.plan.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.function.Function;

/** The names and ids under which a table stores its columns. They outlast a RENAME COLUMN. */
public final class ColumnMapping {
  public static final String MODE = "delta.columnMapping.mode";
  static final String LAST_ID = "delta.columnMapping.maxColumnId";
  static final String NAME = "delta.columnMapping.physicalName";
  static final String ID = "delta.columnMapping.id";

  private ColumnMapping() {}

  static String mode(Metadata metadata) {
    return metadata.properties().getOrDefault(MODE, "none").toLowerCase(Locale.ROOT);
  }

  public static boolean isOn(Metadata metadata) {
    return !mode(metadata).equals("none");
  }

  /** Whether readers go by the ids, rather than by the names. */
  public static boolean byId(Metadata metadata) {
    return mode(metadata).equals("id");
  }

  /** The greatest id that a column ever had. */
  public static int lastId(Metadata metadata) {
    String recorded = metadata.properties().getOrDefault(LAST_ID, "");
    return metadata.schema().fields().findValues(ID).stream()
        .mapToInt(JsonNode::asInt)
        .reduce(recorded.matches("\\d{1,9}") ? Integer.parseInt(recorded) : 0, Math::max);
  }

  /** One for each column. */
  public static List<ParquetField> fields(Metadata metadata) {
    return fields(metadata.schema().readableFields(), isOn(metadata), new CharWidths());
  }

  private static List<ParquetField> fields(JsonNode fields, boolean mapped, CharWidths widths) {
    List<ParquetField> stored = new ArrayList<>();
    for (JsonNode field : fields) {
      JsonNode notes = mapped ? field.path("metadata") : Json.object();
      stored.add(
          field(
              notes.path(NAME).asText(field.path("name").asText()),
              notes.has(ID) ? OptionalInt.of(notes.path(ID).asInt()) : OptionalInt.empty(),
              field.path("type"),
              mapped,
              widths.within(field)));
    }
    return stored;
  }

  private static ParquetField field(
      String name, OptionalInt id, JsonNode type, boolean mapped, CharWidths widths) {
    List<ParquetField> parts = new ArrayList<>(fields(type.path("fields"), mapped, widths));
    for (String part : List.of("element", "key", "value")) {
      if (type.has(part + "Type")) {
        parts.add(field(part, OptionalInt.empty(), type.path(part + "Type"), mapped, widths));
      }
    }
    return new ParquetField(
        name, id, parts, CharWidths.isText(type) ? widths.next() : OptionalInt.empty());
  }

  /** With mapping by name. The columns so far stay stored under the names that they have. */
  public static Metadata turnedOn(Metadata metadata) {
    if (isOn(metadata)) {
      return metadata;
    }
    JsonNode fields = metadata.schema().fields();
    int last = assign(fields, lastId(metadata), field -> field.path("name").asText());
    return metadata
        .withSchema(Schema.of(fields))
        .withProperty(LAST_ID, String.valueOf(last))
        .withProperty(MODE, "name")
        .withProtocol(metadata.protocol().withColumnMapping());
  }

  /** Whether a name among these, at any depth, is one that only a mapped table can have. */
  static boolean isNeededFor(List<Column> columns) {
    return columns.stream()
        .anyMatch(column -> TypeJson.needsMapping(column.name()) || isNeededFor(column.type()));
  }

  private static boolean isNeededFor(Type type) {
    return type instanceof Type.Struct struct
        ? isNeededFor(struct.fields())
        : Types.parts(type).stream().anyMatch(ColumnMapping::isNeededFor);
  }

  /** With a name and an id that were never used for each field that needs them. */
  static Metadata completed(Metadata metadata) {
    if (!isOn(metadata)) {
      return metadata;
    }
    JsonNode fields = metadata.schema().fields();
    int last = assign(fields, lastId(metadata), field -> "col-" + UUID.randomUUID());
    return metadata.withSchema(Schema.of(fields)).withProperty(LAST_ID, String.valueOf(last));
  }

  private static int assign(JsonNode node, int lastId, Function<JsonNode, String> storedName) {
    int last = lastId;
    if (node.get("metadata") instanceof ObjectNode notes) {
      if (!notes.has(NAME)) {
        notes.put(ID, ++last).put(NAME, storedName.apply(node));
      }
      return assign(node.path("type"), last, storedName);
    }
    for (JsonNode child : node) {
      last = assign(child, last, storedName);
    }
    return last;
  }
}
