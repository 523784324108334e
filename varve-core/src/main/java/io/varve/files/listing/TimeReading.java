package io.varve.files.listing;

import io.varve.Time;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.stream.Stream;

/**
 * One way to read a time out of a path.
 *
 * @param day as it is written, which an offset may set apart from the time's day in UTC
 * @param pattern the {@code time_pattern} that asks for this reading
 */
public record TimeReading(Time time, Unit unit, LocalDate day, String pattern) {
  /** From the longest to the shortest. */
  enum Unit {
    MONTH,
    DAY,
    INSTANT
  }

  static TimeReading of(YearMonth month, String pattern) {
    return new TimeReading(
        Time.of(month.atEndOfMonth()), Unit.MONTH, month.atEndOfMonth(), pattern);
  }

  static TimeReading of(LocalDate day, String pattern) {
    return new TimeReading(Time.of(day), Unit.DAY, day, pattern);
  }

  /** Whether a time lies in the month or on the day of this one. */
  boolean covers(TimeReading other) {
    return Stream.of(other.day, other.time.date())
        .anyMatch(
            its ->
                unit == Unit.MONTH
                    ? YearMonth.from(its).equals(YearMonth.from(day))
                    : its.equals(day));
  }

  /** The same reading of a folder's name, for a file so many levels below it. */
  TimeReading above(int levels) {
    return new TimeReading(time, unit, day, pattern + "/*".repeat(levels));
  }
}
