package io.varve.table.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.varve.Column;
import io.varve.VarveException;
import io.varve.plan.Scope;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A table's columns as the log stores them, with any metadata that other tools have added. */
public record Schema(String json) {
  static final Schema EMPTY = new Schema("{\"type\":\"struct\",\"fields\":[]}");

  static final String VARIANT = "variant";
  private static final String COMMENT = "comment";
  private static final String DEFAULT = "CURRENT_DEFAULT";
  private static final String TYPE_CHANGES = "delta.typeChanges";

  static Schema of(JsonNode fields) {
    return new Schema(Json.object().put("type", "struct").set("fields", fields).toString());
  }

  public List<Column> columns(String table) {
    List<Column> columns = new ArrayList<>();
    for (JsonNode field : readableFields()) {
      String name = field.path("name").asText();
      columns.add(new Column(name, TypeJson.type(field.path("type"), table + "." + name)));
    }
    return List.copyOf(columns);
  }

  /** The columns that hold a VARIANT at any depth. They are not among the {@link #columns}. */
  public List<String> unreadable() {
    return json.contains(VARIANT)
        ? fields()
            .valueStream()
            .filter(field -> hasType(field, VARIANT))
            .map(field -> field.path("name").asText())
            .toList()
        : List.of();
  }

  JsonNode readableFields() {
    JsonNode fields = fields();
    return json.contains(VARIANT)
        ? Json.object()
            .arrayNode()
            .addAll(fields.valueStream().filter(field -> !hasType(field, VARIANT)).toList())
        : fields;
  }

  /** The column of this name, in any letter case. */
  public Column column(String name, String table) {
    List<Column> columns = columns(table);
    return columns.stream()
        .filter(column -> column.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                VarveException.usage(
                    table + " has no column " + name,
                    "name one of " + String.join(", ", new Scope(columns, 0).names())));
  }

  /** These columns. One that was here before keeps its nullability and its metadata. */
  Schema withColumns(List<Column> columns, String table) {
    if (columns.isEmpty()) {
      throw VarveException.usage(table + " would have no columns", "give it at least one");
    }
    Map<String, JsonNode> before = new HashMap<>();
    fields().forEach(field -> before.put(field.path("name").asText(), field));
    ObjectNode struct = TypeJson.struct(columns, table);
    ArrayNode fields = struct.withArrayProperty("fields");
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      if (before.get(column.name()) instanceof ObjectNode old) {
        boolean same =
            TypeJson.type(old.path("type"), table + "." + column.name()).equals(column.type());
        if (!same) {
          old.set("type", fields.get(i).get("type"));
          old.withObjectProperty("metadata").remove(TYPE_CHANGES);
        }
        fields.set(i, old);
      }
    }
    return new Schema(struct.toString());
  }

  /** Without NOT NULL, comments or other metadata. The columns stay stored as they are. */
  public Schema bare() {
    return edit(
        name -> true,
        field ->
            field
                .put("nullable", true)
                .withObjectProperty("metadata")
                .retain(ColumnMapping.NAME, ColumnMapping.ID));
  }

  public Schema requiring(String column) {
    return edit(column::equals, field -> field.put("nullable", false));
  }

  public Schema allowingNull(String column) {
    return edit(column::equals, field -> field.put("nullable", true));
  }

  /** With another name for a column, which stays stored as it is. */
  public Schema renamed(String column, String to) {
    return edit(column::equals, field -> field.put("name", to));
  }

  /** Empty text removes the comment. */
  public Schema withComment(String column, String text) {
    return edit(
        column::equals,
        field -> {
          ObjectNode notes = field.withObjectProperty("metadata").put(COMMENT, text);
          if (text.isEmpty()) {
            notes.remove(COMMENT);
          }
        });
  }

  private Schema edit(Predicate<String> chosen, Consumer<ObjectNode> edit) {
    JsonNode fields = fields();
    for (JsonNode field : fields) {
      if (chosen.test(field.path("name").asText())) {
        edit.accept((ObjectNode) field);
      }
    }
    return of(fields);
  }

  /** By column, in the columns' order. */
  public Map<String, String> comments() {
    return noted(COMMENT);
  }

  /** By column, the SQL of the value that it takes where a write gives it none. */
  public Map<String, String> defaults() {
    return noted(DEFAULT);
  }

  private Map<String, String> noted(String key) {
    Map<String, String> notes = new LinkedHashMap<>();
    for (JsonNode field : fields()) {
      if (field.path("metadata").hasNonNull(key)) {
        notes.put(field.path("name").asText(), field.path("metadata").path(key).asText());
      }
    }
    return Collections.unmodifiableMap(notes);
  }

  /** The columns that older files may hold in a narrower type. */
  List<String> widened() {
    return fields()
        .valueStream()
        .filter(field -> field.path("metadata").has(TYPE_CHANGES))
        .map(field -> field.path("name").asText())
        .toList();
  }

  /** The top-level columns that are NOT NULL. */
  public List<String> required() {
    return fields()
        .valueStream()
        .filter(field -> !field.path("nullable").asBoolean(true))
        .map(field -> field.path("name").asText())
        .toList();
  }

  boolean requiresNestedValues() {
    return fields()
        .valueStream()
        .map(field -> field.path("type"))
        .flatMap(
            type ->
                Stream.of("nullable", "containsNull", "valueContainsNull").map(type::findValues))
        .flatMap(List::stream)
        .anyMatch(flag -> !flag.asBoolean(true));
  }

  /** Whether a field at any depth has this key in its metadata. */
  boolean notes(String key) {
    return fields().findValues("metadata").stream().anyMatch(metadata -> metadata.has(key));
  }

  /** Whether a type, as the log writes it, occurs at any depth. */
  boolean hasType(String type) {
    return hasType(fields(), type);
  }

  private static boolean hasType(JsonNode node, String type) {
    return Stream.of("type", "elementType", "keyType", "valueType")
            .anyMatch(key -> node.path(key).asText().equals(type))
        || node.valueStream().anyMatch(child -> hasType(child, type));
  }

  /** A copy that the caller may edit. */
  JsonNode fields() {
    return Json.parse(json).orElseThrow().path("fields");
  }
}
