package io.varve.table.log;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.delta.kernel.data.ArrayValue;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.MapValue;
import io.delta.kernel.data.Row;
import io.delta.kernel.internal.data.GenericRow;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import io.varve.Bytes;
import io.varve.Type;
import io.varve.table.format.Json;
import io.varve.table.format.Partition;
import io.varve.table.format.StatisticsJson;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Kernel's rows to and from the JSON that log entries have. */
final class KernelJson {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private KernelJson() {}

  /** One row of some columns, without its NULL members. */
  static ObjectNode members(StructType type, IntFunction<ColumnVector> columns, int row) {
    ObjectNode json = Json.object();
    for (int i = 0; i < type.length(); i++) {
      JsonNode value = of(columns.apply(i), row);
      if (!value.isNull()) {
        json.set(type.at(i).getName(), value);
      }
    }
    return json;
  }

  private static JsonNode of(ColumnVector column, int row) {
    DataType type = column.getDataType();
    if (column.isNullAt(row)) {
      return NullNode.instance;
    } else if (type instanceof StructType struct) {
      return members(struct, column::getChild, row);
    } else if (type instanceof ArrayType) {
      ArrayValue array = column.getArray(row);
      return NODES
          .arrayNode()
          .addAll(
              IntStream.range(0, array.getSize())
                  .mapToObj(i -> of(array.getElements(), i))
                  .toList());
    } else if (type instanceof MapType) {
      MapValue map = column.getMap(row);
      ObjectNode json = Json.object();
      IntStream.range(0, map.getSize())
          .forEach(i -> json.set(map.getKeys().getString(i), of(map.getValues(), i)));
      return json;
    } else if (type instanceof StringType) {
      return NODES.textNode(column.getString(row));
    }
    Object value = VectorUtils.getValueAsObject(column, type, row);
    if (type instanceof DateType) {
      value = LocalDate.ofEpochDay((Integer) value);
    } else if (type instanceof TimestampType || type instanceof TimestampNTZType) {
      Instant time = Instant.EPOCH.plus((Long) value, ChronoUnit.MICROS);
      value = type instanceof TimestampType ? time : LocalDateTime.ofInstant(time, ZoneOffset.UTC);
    } else if (value instanceof Long || value instanceof Integer) {
      return NODES.numberNode(((Number) value).longValue());
    }
    return StatisticsJson.writeLower(value).orElse(NullNode.instance);
  }

  /** A value that does not fit its type is left out, as statistics may be. */
  static Row row(JsonNode json, StructType type) {
    Map<Integer, Object> values = new HashMap<>();
    for (int i = 0; i < type.length(); i++) {
      Object value = value(json.path(type.at(i).getName()), type.at(i).getDataType());
      if (value != null) {
        values.put(i, value);
      }
    }
    // Kernel's writer reads dates and times as numbers, which its own rows refuse to give.
    return new GenericRow(type, values) {
      @Override
      public int getInt(int ordinal) {
        return (Integer) requireNonNull(values.get(ordinal));
      }

      @Override
      public long getLong(int ordinal) {
        return (Long) requireNonNull(values.get(ordinal));
      }
    };
  }

  private static @Nullable Object value(JsonNode json, DataType type) {
    if (json.isNull() || json.isMissingNode()) {
      return null;
    } else if (type instanceof StructType struct) {
      return json.isObject() ? row(json, struct) : null;
    } else if (type instanceof ArrayType) {
      return VectorUtils.buildArrayValue(
          json.valueStream().map(JsonNode::asText).toList(), StringType.STRING);
    } else if (type instanceof MapType) {
      Map<String, @Nullable String> entries = new LinkedHashMap<>();
      json.properties()
          .forEach(member -> entries.put(member.getKey(), member.getValue().textValue()));
      return VectorUtils.stringStringMapValue(entries);
    }
    try {
      return json.isContainerNode() ? null : parsed(json.asText(), type);
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      return null;
    }
  }

  private static Object parsed(String text, DataType type) {
    Object value =
        Partition.parse(
            text,
            type instanceof DecimalType decimal
                ? new Type.Decimal(decimal.getPrecision(), decimal.getScale())
                : requireNonNull(StructStatistics.SIMPLE_TYPES.get(type)));
    if (value instanceof LocalDate date) {
      return Math.toIntExact(date.toEpochDay());
    } else if (value instanceof LocalDateTime || value instanceof Instant) {
      Instant time =
          value instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) value;
      return Math.addExact(
          Math.multiplyExact(time.getEpochSecond(), 1_000_000L),
          time.get(ChronoField.MICRO_OF_SECOND));
    } else if (value instanceof BigDecimal number
        && number.precision() > ((DecimalType) type).getPrecision()) {
      throw new ArithmeticException(text + " is no " + type);
    }
    return value instanceof Bytes bytes ? bytes.toArray() : value;
  }
}
