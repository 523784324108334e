package io.varve.statement;

import io.varve.Bytes;
import io.varve.Column;
import io.varve.Row;
import io.varve.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks the values that a program hands in. */
final class JavaValues {
  private static final Map<Type, Class<?>> CLASSES =
      Map.ofEntries(
          Map.entry(Type.BOOLEAN, Boolean.class),
          Map.entry(Type.TINYINT, Byte.class),
          Map.entry(Type.SMALLINT, Short.class),
          Map.entry(Type.INT, Integer.class),
          Map.entry(Type.BIGINT, Long.class),
          Map.entry(Type.FLOAT, Float.class),
          Map.entry(Type.DOUBLE, Double.class),
          Map.entry(Type.STRING, String.class),
          Map.entry(Type.BINARY, Bytes.class),
          Map.entry(Type.DATE, LocalDate.class),
          Map.entry(Type.TIMESTAMP, Instant.class),
          Map.entry(Type.TIMESTAMP_NTZ, LocalDateTime.class));

  private JavaValues() {}

  /** Whether a column of this type would store exactly this value. */
  static boolean fits(@Nullable Object value, Type type) {
    if (value == null) {
      return true;
    } else if (type instanceof Type.Decimal decimal) {
      return value instanceof BigDecimal number
          && number.stripTrailingZeros().scale() <= decimal.scale()
          && number.abs().compareTo(BigDecimal.TEN.pow(decimal.precision() - decimal.scale())) < 0;
    } else if (type instanceof Type.ArrayOf array) {
      return value instanceof List<?> list
          && list.stream().allMatch(element -> fits(element, array.element()));
    } else if (type instanceof Type.MapOf map) {
      return value instanceof Map<?, ?> entries
          && entries.entrySet().stream()
              .allMatch(
                  e ->
                      e.getKey() != null
                          && fits(e.getKey(), map.key())
                          && fits(e.getValue(), map.value()));
    } else if (type instanceof Type.Struct struct) {
      List<Column> fields = struct.fields();
      return value instanceof Row row
          && row.values().size() == fields.size()
          && IntStream.range(0, fields.size())
              .allMatch(i -> fits(row.get(i), fields.get(i).type()));
    }
    boolean tooFine =
        value instanceof Temporal time
            && time.isSupported(ChronoField.NANO_OF_SECOND)
            && time.get(ChronoField.NANO_OF_SECOND) % 1000 != 0;
    return value.getClass().equals(CLASSES.get(type)) && !tooFine;
  }
}
