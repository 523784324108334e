package io.varve.table.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.varve.Column;
import io.varve.Type;
import io.varve.VarveException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Types as the log writes them, and back. */
final class TypeJson {
  private static final Pattern NEEDS_MAPPING = Pattern.compile("[ ,;{}()\\n\\t=]");

  private TypeJson() {}

  static Type type(JsonNode type, String column) {
    String name = type.isTextual() ? type.asText() : type.path("type").asText();
    return switch (name) {
      case "array" -> new Type.ArrayOf(type(type.path("elementType"), column));
      case "map" ->
          new Type.MapOf(type(type.path("keyType"), column), type(type.path("valueType"), column));
      case "struct" -> new Type.Struct(new Schema(type.toString()).columns(column));
      case "void" -> Type.VOID;
      default -> {
        try {
          yield Type.parse(name.startsWith("interval") ? "" : name);
        } catch (VarveException unknown) {
          throw VarveException.usage(
              "column " + column + " has the type " + name + ", which Varve does not support",
              "copy the other columns to a table of their own");
        }
      }
    };
  }

  static boolean needsMapping(String name) {
    return NEEDS_MAPPING.matcher(name).find();
  }

  static ObjectNode struct(List<Column> columns, String owner) {
    ObjectNode struct = Json.object().put("type", "struct");
    ArrayNode fields = struct.putArray("fields");
    Set<String> seen = new HashSet<>();
    for (Column column : columns) {
      String name = column.name();
      if (name.isEmpty()) {
        throw VarveException.usage(owner + " cannot have a column without a name", "give it one");
      } else if (!seen.add(name.toLowerCase(Locale.ROOT))) {
        throw VarveException.usage(
            owner + " would have two columns named " + name, "rename one of them");
      }
      ObjectNode field = fields.addObject().put("name", name);
      field.set("type", toJson(column.type(), owner + "." + name));
      field.put("nullable", true).putObject("metadata");
    }
    return struct;
  }

  private static JsonNode toJson(Type type, String column) {
    if (type instanceof Type.Struct struct) {
      return struct(struct.fields(), column);
    } else if (type instanceof Type.ArrayOf array) {
      ObjectNode node = Json.object().put("type", "array");
      node.set("elementType", toJson(array.element(), column));
      return node.put("containsNull", true);
    } else if (type instanceof Type.MapOf map) {
      ObjectNode node = Json.object().put("type", "map");
      node.set("keyType", toJson(map.key(), column));
      node.set("valueType", toJson(map.value(), column));
      return node.put("valueContainsNull", true);
    }
    if (type instanceof Type.Interval) {
      throw VarveException.usage(
          column + " would have the type " + type + ", which a Delta table cannot store",
          "cast it to a number or to STRING");
    }
    String sql = type.toString().toLowerCase(Locale.ROOT);
    return new TextNode(
        switch (sql) {
          case "tinyint" -> "byte";
          case "smallint" -> "short";
          case "int" -> "integer";
          case "bigint" -> "long";
          case "void" ->
              throw VarveException.usage(
                  column + " would have the type VOID, which cannot be stored",
                  "give it a type with CAST, as in CAST(NULL AS STRING)");
          default -> sql;
        });
  }
}
