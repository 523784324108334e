package io.varve;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The one exact spelling of each value. Nested values are spelled as Spark casts them to text. */
final class ValueText {
  private static final DateTimeFormatter SECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);
  private static final DateTimeFormatter MICROSECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

  private ValueText() {}

  static String of(@Nullable Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    } else if (value instanceof Instant instant) {
      return of(LocalDateTime.ofInstant(instant, ZoneOffset.UTC));
    } else if (value instanceof LocalDateTime time) {
      return time.format(time.get(ChronoField.NANO_OF_SECOND) == 0 ? SECONDS : MICROSECONDS);
    } else if (value instanceof List<?> list) {
      return list.stream().map(ValueText::of).collect(joining(", ", "[", "]"));
    } else if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> of(entry.getKey()) + " -> " + of(entry.getValue()))
          .collect(joining(", ", "{", "}"));
    } else if (value instanceof Row row) {
      return row.values().stream().map(ValueText::of).collect(joining(", ", "{", "}"));
    }
    return String.valueOf(value);
  }
}
