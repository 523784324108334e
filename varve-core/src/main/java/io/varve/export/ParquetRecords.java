package io.varve.export;

import io.varve.Bytes;
import io.varve.Column;
import io.varve.Row;
import io.varve.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.jspecify.annotations.Nullable;

/** Hands rows to Parquet's writer, in the form of {@link ParquetSchema}. */
record ParquetRecords(RecordConsumer out) {
  void write(Row row, List<Column> columns) {
    out.startMessage();
    fields(row, columns);
    out.endMessage();
  }

  private void fields(Row row, List<Column> columns) {
    for (int i = 0; i < columns.size(); i++) {
      field(columns.get(i).name(), i, row.get(i), columns.get(i).type());
    }
  }

  private void field(String name, int position, @Nullable Object value, Type type) {
    if (value != null) {
      out.startField(name, position);
      value(value, type);
      out.endField(name, position);
    }
  }

  private void value(Object value, Type type) {
    if (type instanceof Type.Struct struct) {
      out.startGroup();
      fields((Row) value, struct.fields());
      out.endGroup();
    } else if (type instanceof Type.ArrayOf array) {
      repeated("list", (List<?>) value, element -> field("element", 0, element, array.element()));
    } else if (type instanceof Type.MapOf map) {
      repeated(
          "key_value",
          ((Map<?, ?>) value).entrySet(),
          entry -> {
            field("key", 0, entry.getKey(), map.key());
            field("value", 1, entry.getValue(), map.value());
          });
    } else if (type instanceof Type.Decimal decimal) {
      decimal((BigDecimal) value, decimal);
    } else {
      simple(value, (Type.Simple) type);
    }
  }

  private <T> void repeated(String name, Collection<T> parts, Consumer<T> each) {
    out.startGroup();
    if (!parts.isEmpty()) {
      out.startField(name, 0);
      for (T part : parts) {
        out.startGroup();
        each.accept(part);
        out.endGroup();
      }
      out.endField(name, 0);
    }
    out.endGroup();
  }

  private void decimal(BigDecimal value, Type.Decimal type) {
    var unscaled = value.setScale(type.scale()).unscaledValue();
    if (ParquetSchema.fitsLong(type)) {
      out.addLong(unscaled.longValueExact());
      return;
    }
    byte[] own = unscaled.toByteArray();
    byte[] bytes = new byte[ParquetSchema.DECIMAL_BYTES];
    Arrays.fill(bytes, (byte) (unscaled.signum() < 0 ? -1 : 0));
    System.arraycopy(own, 0, bytes, bytes.length - own.length, own.length);
    out.addBinary(Binary.fromConstantByteArray(bytes));
  }

  private void simple(Object value, Type.Simple type) {
    switch (type) {
      case BOOLEAN -> out.addBoolean((Boolean) value);
      case TINYINT, SMALLINT, INT -> out.addInteger(((Number) value).intValue());
      case BIGINT -> out.addLong((Long) value);
      case FLOAT -> out.addFloat((Float) value);
      case DOUBLE -> out.addDouble((Double) value);
      case STRING, VOID -> out.addBinary(Binary.fromString((String) value));
      case BINARY -> out.addBinary(Binary.fromConstantByteArray(((Bytes) value).toArray()));
      case DATE -> out.addInteger(Math.toIntExact(((LocalDate) value).toEpochDay()));
      case TIMESTAMP -> out.addLong(micros((Instant) value));
      case TIMESTAMP_NTZ -> out.addLong(micros(((LocalDateTime) value).toInstant(ZoneOffset.UTC)));
    }
  }

  private static long micros(Instant time) {
    return Math.addExact(
        Math.multiplyExact(time.getEpochSecond(), 1_000_000),
        time.get(ChronoField.MICRO_OF_SECOND));
  }
}
