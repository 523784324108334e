package io.varve.function.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.Bytes;
import io.varve.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads text as Spark's CAST does. */
public final class TextValues {
  private static final Pattern INTEGER = Pattern.compile("[+-]?[0-9]+");
  private static final Pattern TIME =
      Pattern.compile(
          "(?<year>[+-]?\\d{4,6})(?:-(?<month>\\d\\d?)(?:-(?<day>\\d\\d?)(?:[ T](?<hour>\\d\\d?)"
              + "(?::(?<minute>\\d\\d?)(?::(?<second>\\d\\d?)(?:\\.(?<fraction>\\d*))?(?<zone>[^\\d.].*)?)?)?)?)?)?");
  private static final Pattern DATE =
      Pattern.compile("([+-]?\\d{4,7})(?:-(\\d\\d?)(?:-(\\d\\d?)(?:[ T].*)?)?)?", Pattern.DOTALL);

  private TextValues() {}

  /** The Java value, or null if the text is none of this type. */
  public static @Nullable Object read(String text, Type type) {
    try {
      if (!(type instanceof Type.Simple simple)) {
        return type instanceof Type.Decimal decimal ? decimal(text.trim(), decimal) : null;
      }
      String bare = trimmed(text);
      return switch (simple) {
        case STRING -> text;
        case BINARY -> Bytes.of(text.getBytes(UTF_8));
        case BOOLEAN -> truth(bare);
        case TINYINT -> Byte.valueOf(digits(bare));
        case SMALLINT -> Short.valueOf(digits(bare));
        case INT -> Integer.valueOf(digits(bare));
        case BIGINT -> Long.valueOf(digits(bare));
        case FLOAT -> Float.valueOf(floating(text.trim()));
        case DOUBLE -> Double.valueOf(floating(text.trim()));
        case DATE -> date(bare);
        case TIMESTAMP -> time(bare).map(ZonedDateTime::toInstant).orElse(null);
        case TIMESTAMP_NTZ -> time(bare).map(ZonedDateTime::toLocalDateTime).orElse(null);
        case VOID -> null;
      };
    } catch (NumberFormatException | ArithmeticException | DateTimeException e) {
      return null;
    }
  }

  /** A time zone by region, abbreviation or offset. */
  public static ZoneId zone(String name) {
    String padded =
        name.replaceFirst("([+-])(\\d):", "$10$2:").replaceFirst("([+-]\\d\\d):(\\d)$", "$1:0$2");
    return ZoneId.of(padded, ZoneId.SHORT_IDS);
  }

  /** Without the ASCII spaces and control characters at its ends. */
  private static String trimmed(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && isBlank(text.charAt(start))) {
      start++;
    }
    while (start < end && isBlank(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }

  private static boolean isBlank(char c) {
    return c <= ' ' || c == 0x7f;
  }

  private static String digits(String text) {
    // Java would take the digits of any script.
    if (!INTEGER.matcher(text).matches()) {
      throw new NumberFormatException(text);
    }
    return text;
  }

  private static @Nullable Boolean truth(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "t", "true", "y", "yes", "1" -> Boolean.TRUE;
      case "f", "false", "n", "no", "0" -> Boolean.FALSE;
      default -> null;
    };
  }

  private static String floating(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "inf", "+inf", "infinity", "+infinity" -> "Infinity";
      case "-inf", "-infinity" -> "-Infinity";
      case "nan" -> "NaN";
      default -> text;
    };
  }

  private static @Nullable BigDecimal decimal(String text, Type.Decimal type) {
    BigDecimal number = new BigDecimal(text);
    // The exponent may be too large to expand.
    long whole = (long) number.precision() - number.scale();
    if (whole > Type.Decimal.MAX_PRECISION) {
      return null;
    }
    BigDecimal rounded =
        (whole < -Type.Decimal.MAX_PRECISION ? BigDecimal.ZERO : number)
            .setScale(type.scale(), RoundingMode.HALF_UP);
    return rounded.precision() <= type.precision() ? rounded : null;
  }

  private static @Nullable LocalDate date(String text) {
    Matcher parts = DATE.matcher(text);
    if (!parts.matches()) {
      return null;
    }
    LocalDate date =
        LocalDate.of(
            number(parts.group(1), 0), number(parts.group(2), 1), number(parts.group(3), 1));
    return Math.abs(date.toEpochDay()) < Integer.MAX_VALUE ? date : null;
  }

  private static Optional<ZonedDateTime> time(String text) {
    Matcher parts = TIME.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    String micros = (Objects.toString(parts.group("fraction"), "") + "000000").substring(0, 6);
    String zone = parts.group("zone");
    ZonedDateTime time =
        ZonedDateTime.of(
            number(parts.group("year"), 0),
            number(parts.group("month"), 1),
            number(parts.group("day"), 1),
            number(parts.group("hour"), 0),
            number(parts.group("minute"), 0),
            number(parts.group("second"), 0),
            Integer.parseInt(micros) * 1000,
            zone == null ? ZoneOffset.UTC : zone(zone.trim()));
    return Optional.of(time).filter(t -> Math.abs(t.toEpochSecond()) < Long.MAX_VALUE / 1_000_000);
  }

  private static int number(@Nullable String digits, int otherwise) {
    return digits == null ? otherwise : Integer.parseInt(digits);
  }
}
