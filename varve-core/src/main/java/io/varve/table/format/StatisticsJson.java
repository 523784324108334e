package io.varve.table.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.varve.Type;
import io.varve.plan.Types;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A column's least and greatest value in a file, to and from the log's JSON. We round outwards,
 * which suits every reader, and trust a bound that we read only as far as every writer keeps it
 * true.
 */
public final class StatisticsJson {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final int TEXT_LENGTH = 64;
  private static final int DOUBLE_DIGITS = 15;
  private static final int FIRST_SURE_YEAR = 1900;
  private static final Duration UNDER_A_MILLISECOND = Duration.ofNanos(999_000);
  private static final DateTimeFormatter MILLISECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ROOT);

  private StatisticsJson() {}

  public static Optional<JsonNode> writeLower(@Nullable Object min) {
    return write(min instanceof String text ? text.substring(0, cut(text)) : min);
  }

  static Optional<JsonNode> writeUpper(@Nullable Object max) {
    if (max instanceof String text && cut(text) < text.length()) {
      int end = cut(text);
      return text.codePointAt(end) == Character.MAX_CODE_POINT
          ? Optional.empty()
          : write(text.substring(0, end) + Character.toString(Character.MAX_CODE_POINT));
    }
    // The last millisecond of 9999 cannot be rounded up, and the protocol allows rounding down.
    return max == null ? Optional.empty() : write(raised(max)).or(() -> write(max));
  }

  private static int cut(String text) {
    return text.codePointCount(0, text.length()) <= TEXT_LENGTH
        ? text.length()
        : text.offsetByCodePoints(0, TEXT_LENGTH);
  }

  /** The log keeps times to the millisecond, and a value may lie anywhere within one. */
  private static Object raised(Object value) {
    if (value instanceof Instant instant) {
      return instant.plus(UNDER_A_MILLISECOND);
    }
    return value instanceof LocalDateTime time ? time.plus(UNDER_A_MILLISECOND) : value;
  }

  private static Optional<JsonNode> write(@Nullable Object value) {
    if (value instanceof Boolean truth) {
      return Optional.of(NODES.booleanNode(truth));
    } else if (value instanceof String text) {
      return Optional.of(NODES.textNode(text));
    } else if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      return Optional.of(NODES.numberNode(new BigDecimal(number.toString())));
    } else if (value instanceof LocalDate date) {
      return dated(date.getYear(), date.toString());
    } else if (value instanceof LocalDateTime time) {
      return dated(time.getYear(), time.format(MILLISECONDS));
    } else if (value instanceof Instant instant) {
      LocalDateTime time = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
      return dated(time.getYear(), time.format(MILLISECONDS) + "Z");
    }
    return Optional.empty();
  }

  /** Readers disagree on how other years are written. */
  private static Optional<JsonNode> dated(int year, String text) {
    return year >= 1 && year <= 9999 ? Optional.of(NODES.textNode(text)) : Optional.empty();
  }

  static Optional<Object> readLower(JsonNode min, Type type) {
    return read(min, type).filter(StatisticsJson::isSure).map(value -> loosened(value, type, -1));
  }

  static Optional<Object> readUpper(JsonNode max, Type type) {
    // NaN is above every number, and writers that copy Parquet's bounds leave it out.
    return Types.isFloating(type)
        ? Optional.empty()
        : read(max, type)
            .filter(StatisticsJson::isSure)
            .map(value -> loosened(raised(value), type, 1));
  }

  /**
   * Before 1900 a bound may be in another calendar than its file's values, or have lost the seconds
   * of its zone's offset.
   */
  private static boolean isSure(Object bound) {
    if (bound instanceof LocalDate date) {
      return date.getYear() >= FIRST_SURE_YEAR;
    }
    return !(bound instanceof Instant time)
        || time.atOffset(ZoneOffset.UTC).getYear() >= FIRST_SURE_YEAR;
  }

  /** delta-rs cuts a whole decimal off at the range of a long. */
  private static boolean isCutOff(BigDecimal bound) {
    return bound.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) == 0
        || bound.compareTo(BigDecimal.valueOf(Long.MIN_VALUE)) == 0;
  }

  /** Some writers compute a decimal's bounds as doubles, which may be off in their last digits. */
  private static Object loosened(Object value, Type type, int direction) {
    return value instanceof BigDecimal number
            && type instanceof Type.Decimal decimal
            && (decimal.precision() > DOUBLE_DIGITS || number.scale() > decimal.scale())
        ? number.add(
            number.abs().movePointLeft(DOUBLE_DIGITS).multiply(BigDecimal.valueOf(direction)))
        : value;
  }

  private static Optional<Object> read(JsonNode node, Type type) {
    if (!(type instanceof Type.Simple simple)) {
      return Optional.ofNullable(
          type instanceof Type.Decimal && node.isNumber() && !isCutOff(node.decimalValue())
              ? node.decimalValue()
              : null);
    }
    try {
      return Optional.ofNullable(
          switch (simple) {
            case BOOLEAN -> node.isBoolean() ? node.booleanValue() : null;
            case TINYINT, SMALLINT, INT, BIGINT -> node.isNumber() ? node.decimalValue() : null;
            case FLOAT -> node.isNumber() ? node.floatValue() : null;
            case DOUBLE -> node.isNumber() ? node.doubleValue() : null;
            case STRING -> node.textValue();
            case BINARY, VOID -> null;
            case DATE -> LocalDate.parse(node.asText());
            case TIMESTAMP -> OffsetDateTime.parse(node.asText()).toInstant();
            case TIMESTAMP_NTZ -> LocalDateTime.parse(node.asText());
          });
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }
}
