package io.varve.duckdb.callback;

import io.varve.Type;
import io.varve.duckdb.syntax.Literals;
import io.varve.function.value.TextValues;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The {@link Callback}s that convert values, and that calculate beyond 38 digits. */
final class JavaValues {
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .appendPattern("uuuu-MM-dd HH:mm:ss")
          .appendFraction(ChronoField.NANO_OF_SECOND, 0, 6, true)
          .toFormatter(Locale.ROOT);

  private JavaValues() {}

  /** Text as DuckDB reads it without doubt. Dates are days, and times microseconds. */
  static @Nullable Object read(String text, String type) {
    Object value = TextValues.read(text, Type.parse(type));
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    } else if (value instanceof LocalDate date) {
      return date.toEpochDay();
    } else if (value instanceof LocalDateTime time) {
      return micros(time);
    }
    return value instanceof Instant instant ? (Object) Literals.micros(instant) : value;
  }

  /** A DOUBLE as DuckDB writes it. */
  static double floating(String text) {
    return switch (text) {
      case "nan", "-nan" -> Double.NaN;
      case "inf" -> Double.POSITIVE_INFINITY;
      case "-inf" -> Double.NEGATIVE_INFINITY;
      default -> Double.parseDouble(text);
    };
  }

  static LocalDateTime time(long micros) {
    return LocalDateTime.ofInstant(Instant.EPOCH.plus(micros, ChronoUnit.MICROS), ZoneOffset.UTC);
  }

  static long micros(LocalDateTime time) {
    return Literals.micros(time.toInstant(ZoneOffset.UTC));
  }

  /** What the clocks of one zone show when those of another show this time. */
  static long moved(long micros, ZoneId from, ZoneId to) {
    return micros(time(micros).atZone(from).withZoneSameInstant(to).toLocalDateTime());
  }

  static String timeText(long micros) {
    return TIME.format(time(micros));
  }

  /** NULL for a division by zero. */
  static @Nullable String decimal(String operator, BigDecimal a, BigDecimal b, int scale) {
    BigDecimal result =
        switch (operator) {
          case "+" -> a.add(b);
          case "-" -> a.subtract(b);
          case "*" -> a.multiply(b);
          case "/" -> b.signum() == 0 ? null : a.divide(b, scale, RoundingMode.HALF_UP);
          case "div" -> b.signum() == 0 ? null : wrapped(a.divideToIntegralValue(b).setScale(0));
          case "%" -> b.signum() == 0 ? null : a.remainder(b);
          case "pmod" ->
              b.signum() == 0
                  ? null
                  : a.signum() < 0 ? a.remainder(b).add(b).remainder(b) : a.remainder(b);
          default -> throw new IllegalArgumentException(operator);
        };
    return result == null ? null : result.setScale(scale, RoundingMode.HALF_UP).toPlainString();
  }

  /** Spark lets a quotient wrap around as a BIGINT, and fails only beyond 38 digits. */
  private static BigDecimal wrapped(BigDecimal whole) {
    return whole.precision() > Type.Decimal.MAX_PRECISION
        ? whole
        : BigDecimal.valueOf(whole.longValue());
  }

  /** Rounds the digits that the number prints with, not its binary value. */
  static double round(double value, int places, RoundingMode mode) {
    if (!Double.isFinite(value)) {
      return value;
    }
    BigDecimal digits = BigDecimal.valueOf(value);
    return digits.setScale(Math.min(places, digits.scale()), mode).doubleValue();
  }
}
