package io.varve.table;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.varve.Column;
import io.varve.Type;
import io.varve.VarveException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A table's columns as the log spells them, with whatever other tools have noted on them. */
record Schema(String json) {
  static final Schema EMPTY = new Schema("{\"type\":\"struct\",\"fields\":[]}");

  private static final Pattern NEEDS_MAPPING = Pattern.compile("[ ,;{}()\\n\\t=]");

  List<Column> columns(String table) {
    List<Column> columns = new ArrayList<>();
    for (JsonNode field : fields()) {
      String name = field.path("name").asText();
      columns.add(new Column(name, type(field.path("type"), table + "." + name)));
    }
    return List.copyOf(columns);
  }

  /** These columns. One that was here before keeps its nullability and its metadata. */
  Schema withColumns(List<Column> columns, String table) {
    if (columns.isEmpty()) {
      throw VarveException.usage(table + " would have no columns", "give it at least one");
    }
    Map<String, JsonNode> before = new HashMap<>();
    fields().forEach(field -> before.put(field.path("name").asText(), field));
    ObjectNode struct = struct(columns, table);
    ArrayNode fields = struct.withArrayProperty("fields");
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      if (before.get(column.name()) instanceof ObjectNode old) {
        boolean same = type(old.path("type"), table + "." + column.name()).equals(column.type());
        fields.set(i, same ? old : old.set("type", fields.get(i).get("type")));
      }
    }
    return new Schema(struct.toString());
  }

  /** The top-level columns that are NOT NULL. */
  List<String> required() {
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

  boolean hasTimestampNtz() {
    return hasTimestampNtz(fields());
  }

  private static boolean hasTimestampNtz(JsonNode node) {
    return Stream.of("type", "elementType", "keyType", "valueType")
            .anyMatch(key -> node.path(key).asText().equals("timestamp_ntz"))
        || node.valueStream().anyMatch(Schema::hasTimestampNtz);
  }

  private JsonNode fields() {
    return Json.parse(json).orElseThrow().path("fields");
  }

  private static Type type(JsonNode type, String column) {
    String name = type.isTextual() ? type.asText() : type.path("type").asText();
    return switch (name) {
      case "array" -> new Type.ArrayOf(type(type.path("elementType"), column));
      case "map" ->
          new Type.MapOf(type(type.path("keyType"), column), type(type.path("valueType"), column));
      case "struct" -> new Type.Struct(new Schema(type.toString()).columns(column));
      default -> {
        try {
          yield Type.parse(name);
        } catch (VarveException unknown) {
          throw VarveException.usage(
              "column " + column + " has the type " + name + ", which Varve does not support",
              "copy the other columns to a table of their own");
        }
      }
    };
  }

  private static ObjectNode struct(List<Column> columns, String owner) {
    ObjectNode struct = Json.object().put("type", "struct");
    ArrayNode fields = struct.putArray("fields");
    Set<String> seen = new HashSet<>();
    for (Column column : columns) {
      String name = column.name();
      if (name.isEmpty() || NEEDS_MAPPING.matcher(name).find()) {
        throw VarveException.usage(
            owner + " cannot have a column named '" + name + "'",
            "give it a name without spaces or any of ,;{}()=");
      } else if (!seen.add(name.toLowerCase(Locale.ROOT))) {
        throw VarveException.usage(
            owner + " would have two columns named " + name, "rename one of them");
      }
      ObjectNode field = fields.addObject().put("name", name);
      field.set("type", spelled(column.type(), owner + "." + name));
      field.put("nullable", true).putObject("metadata");
    }
    return struct;
  }

  private static JsonNode spelled(Type type, String column) {
    if (type instanceof Type.Struct struct) {
      return struct(struct.fields(), column);
    } else if (type instanceof Type.ArrayOf array) {
      ObjectNode node = Json.object().put("type", "array");
      node.set("elementType", spelled(array.element(), column));
      return node.put("containsNull", true);
    } else if (type instanceof Type.MapOf map) {
      ObjectNode node = Json.object().put("type", "map");
      node.set("keyType", spelled(map.key(), column));
      node.set("valueType", spelled(map.value(), column));
      return node.put("valueContainsNull", true);
    }
    String sql = type.toString().toLowerCase(Locale.ROOT);
    return new TextNode(
        switch (sql) {
          case "tinyint" -> "byte";
          case "smallint" -> "short";
          case "int" -> "integer";
          case "bigint" -> "long";
          default -> sql;
        });
  }
}
