package io.varve.duckdb.callback;

import io.varve.duckdb.syntax.Literals;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;

/** Takes the days and microseconds that Spark has stored back to the ones that it was given. */
public final class SparkTimes {
  private static final long MICROS_PER_DAY = 86_400_000_000L;

  /** An INT96 counts from this time, in 4713 BC. */
  public static final long INT96_ORIGIN = -2_440_588 * MICROS_PER_DAY;

  private SparkTimes() {}

  /** The day that has the name which this one has in the hybrid calendar. */
  static long rebasedDay(long day) {
    return date(hybrid(day * (MICROS_PER_DAY / 1000), ZoneOffset.UTC)).toEpochDay();
  }

  /** The time at which a zone's clocks show what they show at this one in the hybrid calendar. */
  static long rebasedMicros(long micros, ZoneId zone) {
    Calendar then = hybrid(Math.floorDiv(micros, 1000), zone);
    LocalDateTime clock =
        date(then)
            .atTime(
                then.get(Calendar.HOUR_OF_DAY),
                then.get(Calendar.MINUTE),
                then.get(Calendar.SECOND));
    // Where a zone left its local mean time, the hybrid calendar knows only the later offset.
    return Literals.micros(clock.atZone(zone).withLaterOffsetAtOverlap().toInstant())
        + Math.floorMod(micros, 1_000_000);
  }

  private static Calendar hybrid(long millis, ZoneId zone) {
    Calendar calendar = new GregorianCalendar(TimeZone.getTimeZone(zone), Locale.ROOT);
    calendar.setTimeInMillis(millis);
    return calendar;
  }

  /** A 29th of February that only the Julian calendar has becomes the 1st of March. */
  private static LocalDate date(Calendar hybrid) {
    int year = hybrid.get(Calendar.YEAR);
    return LocalDate.of(
            hybrid.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
            hybrid.get(Calendar.MONTH) + 1,
            1)
        .plusDays(hybrid.get(Calendar.DAY_OF_MONTH) - 1L);
  }

  /**
   * The time of an INT96 that DuckDB has read as one before {@link #INT96_ORIGIN}. Spark writes a
   * negative day for the first millennia of its range, and for the last, where its sum overflows.
   * DuckDB takes the day for unsigned. This arithmetic wraps around, as theirs does.
   */
  static long signedInt96(long misread) {
    return misread - (MICROS_PER_DAY << Integer.SIZE);
  }
}
