package io.varve;

import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * When something was observed: a day, or an instant to the microsecond. A day is its midnight in
 * UTC, and equals that instant.
 */
public final class Time implements Comparable<Time> {
  private static final DateTimeFormatter DATE_TIME =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
          .parseLenient()
          .optionalStart()
          .appendOffset("+HH", "Z")
          .optionalEnd()
          .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
          .toFormatter(Locale.ROOT)
          .withResolverStyle(java.time.format.ResolverStyle.STRICT);

  private final Instant instant;
  private final boolean day;

  private Time(Instant instant, boolean day) {
    this.instant = instant;
    this.day = day;
  }

  public static Time of(LocalDate day) {
    return new Time(day.atStartOfDay(ZoneOffset.UTC).toInstant(), true);
  }

  /** The instant, without what is finer than a microsecond. */
  public static Time of(Instant instant) {
    return new Time(instant.truncatedTo(ChronoUnit.MICROS), false);
  }

  /**
   * Reads {@code 2026-01-31}, {@code 2026-01} (that month's last day) or {@code 2026-01-31
   * 09:00[:00[.ffffff]][offset]}, where a {@code T} may stand for the space.
   *
   * @throws VarveException if the text is none of these
   */
  public static Time parse(String text) {
    String time = text.strip();
    try {
      return switch (time.length()) {
        case 7 -> of(YearMonth.parse(time).atEndOfMonth());
        case 10 -> of(LocalDate.parse(time));
        default -> of(OffsetDateTime.parse(time.replaceFirst(" ", "T"), DATE_TIME).toInstant());
      };
    } catch (DateTimeParseException e) {
      throw VarveException.usage(
          "'" + text + "' is not a time",
          "write it as 2026-01-31, 2026-01 or '2026-01-31 09:00:00'");
    }
  }

  public Instant instant() {
    return instant;
  }

  /** The day, in UTC, on which this time falls. */
  public LocalDate date() {
    return LocalDate.ofInstant(instant, ZoneOffset.UTC);
  }

  /** DATE for a day, else TIMESTAMP. */
  public Type type() {
    return day ? Type.DATE : Type.TIMESTAMP;
  }

  @Override
  public int compareTo(Time other) {
    return instant.compareTo(other.instant);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Time that && instant.equals(that.instant);
  }

  @Override
  public int hashCode() {
    return instant.hashCode();
  }

  @Override
  public String toString() {
    return ValueText.of(day ? date() : instant);
  }
}
