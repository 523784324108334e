package io.varve.spark.syntax;

import io.varve.Bytes;
import io.varve.Column;
import io.varve.Row;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.plan.Types;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The Java values that {@link Type} names, to and from Spark's internal ones. */
public final class JavaValues {
  private JavaValues() {}

  /** For the simple and decimal types. */
  public static Object toSpark(Object value, Type type) {
    if (value instanceof String text) {
      return UTF8String.fromString(text);
    } else if (type instanceof Type.Decimal decimal) {
      return Decimal.apply((BigDecimal) value, decimal.precision(), decimal.scale());
    } else if (value instanceof LocalDate date) {
      return Math.toIntExact(date.toEpochDay());
    } else if (value instanceof Instant instant) {
      return DateTimeUtils.instantToMicros(instant);
    } else if (value instanceof LocalDateTime time) {
      return DateTimeUtils.instantToMicros(time.toInstant(ZoneOffset.UTC));
    } else if (Types.isNested(type)) {
      throw VarveException.bug("cannot load a value of type " + type, null);
    }
    return value instanceof Bytes bytes ? bytes.toArray() : value;
  }

  public static Row row(InternalRow row, List<Column> columns) {
    @Nullable Object[] values = new Object[columns.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = get(row, i, columns.get(i).type());
    }
    return Row.of(columns, values);
  }

  private static @Nullable Object get(SpecializedGetters from, int at, Type type) {
    if (from.isNullAt(at)) {
      return null;
    } else if (type instanceof Type.Decimal decimal) {
      return from.getDecimal(at, decimal.precision(), decimal.scale()).toJavaBigDecimal();
    } else if (type instanceof Type.Struct struct) {
      return row(from.getStruct(at, struct.fields().size()), struct.fields());
    } else if (type instanceof Type.ArrayOf array) {
      return list(from.getArray(at), array.element());
    } else if (type instanceof Type.MapOf map) {
      List<@Nullable Object> keys = list(from.getMap(at).keyArray(), map.key());
      List<@Nullable Object> values = list(from.getMap(at).valueArray(), map.value());
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      for (int i = 0; i < keys.size(); i++) {
        entries.put(keys.get(i), values.get(i));
      }
      return Collections.unmodifiableMap(entries);
    }
    return switch ((Type.Simple) type) {
      case BOOLEAN -> from.getBoolean(at);
      case TINYINT -> from.getByte(at);
      case SMALLINT -> from.getShort(at);
      case INT -> from.getInt(at);
      case BIGINT -> from.getLong(at);
      case FLOAT -> from.getFloat(at);
      case DOUBLE -> from.getDouble(at);
      case STRING -> from.getUTF8String(at).toString();
      case BINARY -> Bytes.of(from.getBinary(at));
      case DATE -> LocalDate.ofEpochDay(from.getInt(at));
      case TIMESTAMP, TIMESTAMP_NTZ -> time(from.getLong(at), type);
      case VOID -> null;
    };
  }

  /** A value of either timestamp type. */
  public static Object time(long micros, Type type) {
    Instant instant = Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    return type.equals(Type.TIMESTAMP) ? instant : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
  }

  private static List<@Nullable Object> list(ArrayData array, Type element) {
    List<@Nullable Object> list = new ArrayList<>();
    for (int i = 0; i < array.numElements(); i++) {
      list.add(get(array, i, element));
    }
    return Collections.unmodifiableList(list);
  }
}
