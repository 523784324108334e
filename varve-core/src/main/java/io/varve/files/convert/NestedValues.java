package io.varve.files.convert;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.varve.Column;
import io.varve.Row;
import io.varve.Type;
import io.varve.files.options.ReadOptions;
import io.varve.files.problems.Fault;
import io.varve.plan.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON text as an array, a map or a struct. A field that the struct lacks would be lost, and
 * so is a fault.
 */
final class NestedValues {
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(
              DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private final Column column;
  private final List<Converter> parts;
  private final Fault isNot;
  private final String widen;

  NestedValues(Column column, ReadOptions options) {
    this.column = column;
    parts =
        Types.parts(column.type()).stream()
            .map(type -> new Converter(new Column(column.name(), type), options))
            .toList();
    isNot = Fault.isNot(column, options.syntax());
    widen =
        "add it with "
            + options.syntax().type(column.name(), "STRUCT<…>")
            + ", or keep the JSON as STRING";
  }

  List<Converter> parts() {
    return parts;
  }

  /** The Java value, null for NULL, or a {@link Fault}. */
  @Nullable Object read(String text) {
    JsonNode node;
    try {
      node = JSON.readTree(text);
    } catch (JsonProcessingException notJson) {
      return isNot;
    }
    if (node.isNull()) {
      return null;
    } else if (column.type() instanceof Type.ArrayOf) {
      List<@Nullable Object> elements = new ArrayList<>();
      node.forEach(element -> elements.add(part(0, element)));
      return node.isArray() ? unlessFault(elements, elements) : isNot;
    }
    return !node.isObject()
        ? isNot
        : column.type() instanceof Type.Struct struct ? row(node, struct.fields()) : map(node);
  }

  private Object row(JsonNode object, List<Column> fields) {
    @Nullable Object[] values = new Object[fields.size()];
    BitSet seen = new BitSet();
    for (Map.Entry<String, JsonNode> member : object.properties()) {
      int i =
          IntStream.range(0, fields.size())
              .filter(each -> fields.get(each).name().equalsIgnoreCase(member.getKey()))
              .findFirst()
              .orElse(-1);
      if (i < 0 || seen.get(i)) {
        return new Fault(
            "has the field '" + member.getKey() + "', for which " + column.type() + " has no place",
            widen);
      }
      seen.set(i);
      values[i] = part(i, member.getValue());
    }
    return unlessFault(Arrays.asList(values), Row.of(fields, values));
  }

  private Object map(JsonNode object) {
    Map<Object, @Nullable Object> map = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> member : object.properties()) {
      Object key = parts.get(0).ofText(member.getKey());
      if (key == null || key instanceof Fault || map.containsKey(key)) {
        return isNot;
      }
      map.put(key, part(1, member.getValue()));
    }
    return unlessFault(map.values(), map);
  }

  private @Nullable Object part(int i, JsonNode node) {
    return node.isNull()
        ? null
        : parts
            .get(i)
            .of(
                node.isContainerNode() ? node.toString() : node.asText(),
                node.isIntegralNumber() || node.isBigDecimal() ? node.decimalValue() : null);
  }

  private static Object unlessFault(Collection<@Nullable Object> values, Object whole) {
    for (Object value : values) {
      if (value instanceof Fault fault) {
        return new Fault("has a part that " + fault.fact(), fault.next(), fault.rejectable());
      }
    }
    return whole;
  }
}
