package io.varve.duckdb.callback;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.varve.Bytes;
import io.varve.Row;
import io.varve.Type;
import io.varve.duckdb.syntax.Literals;
import io.varve.duckdb.syntax.Quoting;
import io.varve.duckdb.syntax.Sql;
import io.varve.plan.Types;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Values of any type as text that both DuckDB and Java read exactly. Dates are days, times are
 * microseconds, and bytes are hex. An array or a struct is a JSON array of its parts, and a map is
 * one of its keys and its values.
 */
public final class Wire {
  private static final JsonMapper JSON =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
                  .build())
          .build();

  private Wire() {}

  /** The SQL that turns a value into its text. */
  static String toText(String value, Type type) {
    if (Types.isNested(type)) {
      return "CAST(" + toJson(value, type) + " AS VARCHAR)";
    } else if (type.equals(Type.BINARY)) {
      return "hex(" + value + ")";
    }
    return "CAST("
        + (type.equals(Type.DATE)
            ? value + " - DATE '1970-01-01'"
            : Types.isTime(type) ? "epoch_us(" + value + ")" : value)
        + " AS VARCHAR)";
  }

  private static String toJson(String value, Type type) {
    if (type instanceof Type.ArrayOf array) {
      return "to_json(list_transform("
          + value
          + ", lambda e: "
          + toJson("e", array.element())
          + "))";
    } else if (!Types.isNested(type)) {
      return "to_json(" + toText(value, type) + ")";
    }
    return Sql.let(
        value,
        whole -> {
          List<String> parts =
              type instanceof Type.Struct struct
                  ? struct.fields().stream()
                      .map(
                          field ->
                              toJson(
                                  "struct_extract("
                                      + whole
                                      + ", "
                                      + Quoting.text(field.name())
                                      + ")",
                                  field.type()))
                      .toList()
                  : List.of(
                      toJson("map_keys(" + whole + ")", parts(type).get(0)),
                      toJson("map_values(" + whole + ")", parts(type).get(1)));
          return "CASE WHEN "
              + whole
              + " IS NOT NULL THEN to_json("
              + Sql.function("list_value", parts)
              + ") END";
        });
  }

  /**
   * The SQL that turns text into its value. The parts of a nested value come as an array of their
   * texts.
   */
  public static String fromText(String text, Type type) {
    if (type.equals(Type.BINARY)) {
      return "unhex(" + text + ")";
    } else if (type.equals(Type.DATE)) {
      return "(DATE '1970-01-01' + CAST(" + text + " AS INT))";
    } else if (Types.isTime(type)) {
      return (type.equals(Type.TIMESTAMP) ? "make_timestamptz" : "make_timestamp")
          + "(CAST("
          + text
          + " AS BIGINT))";
    } else if (!Types.isNested(type)) {
      return Sql.cast(text, type);
    }
    // Without the cast, a constant NULL would have no type.
    String texts = "CAST(json_extract_string(" + text + ", '$[*]') AS VARCHAR[])";
    if (type instanceof Type.ArrayOf array) {
      return "list_transform(" + texts + ", lambda e: " + fromText("e", array.element()) + ")";
    }
    return Sql.let(
        texts,
        whole -> {
          StringJoiner parts =
              type instanceof Type.Struct
                  ? new StringJoiner(", ", "{", "}")
                  : new StringJoiner(", ", "map(", ")");
          for (int i = 0; i < parts(type).size(); i++) {
            parts.add(
                (type instanceof Type.Struct struct
                        ? Quoting.text(struct.fields().get(i).name()) + ": "
                        : "")
                    + fromText(whole + "[" + (i + 1) + "]", parts(type).get(i)));
          }
          return "CASE WHEN " + whole + " IS NOT NULL THEN " + parts + " END";
        });
  }

  private static List<Type> parts(Type type) {
    return type instanceof Type.MapOf
        ? Types.parts(type).stream().<Type>map(Type.ArrayOf::new).toList()
        : Types.parts(type);
  }

  static @Nullable Object read(String text, Type type) {
    if (Types.isNested(type)) {
      try {
        return read(JSON.readTree(text), type);
      } catch (JsonProcessingException e) {
        throw new UncheckedIOException(e);
      }
    } else if (type instanceof Type.Decimal) {
      return new BigDecimal(text);
    }
    return switch ((Type.Simple) type) {
      case VOID -> null;
      case STRING -> text;
      case BOOLEAN -> Boolean.valueOf(text);
      case TINYINT -> Byte.valueOf(text);
      case SMALLINT -> Short.valueOf(text);
      case INT -> Integer.valueOf(text);
      case BIGINT -> Long.valueOf(text);
      case FLOAT ->
          text.matches(".*\\d") ? Float.parseFloat(text) : (float) JavaValues.floating(text);
      case DOUBLE -> JavaValues.floating(text);
      case BINARY -> Bytes.of(HexFormat.of().parseHex(text));
      case DATE -> LocalDate.ofEpochDay(Long.parseLong(text));
      case TIMESTAMP -> JavaValues.time(Long.parseLong(text)).toInstant(ZoneOffset.UTC);
      case TIMESTAMP_NTZ -> JavaValues.time(Long.parseLong(text));
    };
  }

  private static @Nullable Object read(JsonNode node, Type type) {
    if (node.isNull()) {
      return null;
    } else if (node.isTextual()) {
      return read(node.textValue(), type);
    }
    List<@Nullable Object> values = new ArrayList<>();
    node.forEach(
        part ->
            values.add(
                read(part, parts(type).get(type instanceof Type.ArrayOf ? 0 : values.size()))));
    if (type instanceof Type.MapOf) {
      Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
      Iterator<?> mapped = ((List<?>) requireNonNull(values.get(1))).iterator();
      ((List<?>) requireNonNull(values.get(0))).forEach(key -> map.put(key, mapped.next()));
      return map;
    }
    return type instanceof Type.Struct struct ? Row.of(struct.fields(), values.toArray()) : values;
  }

  public static String write(Object value, Type type) {
    if (Types.isNested(type)) {
      List<?> values =
          value instanceof Row row
              ? row.values()
              : value instanceof Map<?, ?> map
                  ? List.of(new ArrayList<>(map.keySet()), new ArrayList<>(map.values()))
                  : (List<?>) value;
      List<Type> types = parts(type);
      ArrayNode texts = JSON.createArrayNode();
      for (Object part : values) {
        Type of = types.get(type instanceof Type.ArrayOf ? 0 : texts.size());
        if (part == null) {
          texts.addNull();
        } else if (Types.isNested(of)) {
          texts.addRawValue(new RawValue(write(part, of)));
        } else {
          texts.add(write(part, of));
        }
      }
      return texts.toString();
    } else if (value instanceof LocalDate date) {
      return String.valueOf(date.toEpochDay());
    } else if (value instanceof LocalDateTime time) {
      return String.valueOf(JavaValues.micros(time));
    } else if (value instanceof Instant instant) {
      return String.valueOf(Literals.micros(instant));
    }
    return value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
  }
}
