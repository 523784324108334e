package io.varve.files.convert;

import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** Times of day and offsets, from their parts as written. */
public final class Clocks {
  private Clocks() {}

  /**
   * The time in the groups {@code hour}, {@code minute}, {@code second}, {@code fraction} (up to
   * nine digits) and {@code half} (a or p), of which only the first must have matched.
   *
   * @throws DateTimeException if there is no such time
   */
  public static LocalTime of(Matcher clock) {
    int hour = number(clock.group("hour"));
    String half = clock.group("half");
    if (half != null) {
      hour = ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(hour) % 12;
      hour += half.equalsIgnoreCase("p") ? 12 : 0;
    }
    String fraction = clock.group("fraction");
    return LocalTime.of(
        hour,
        number(clock.group("minute")),
        number(clock.group("second")),
        fraction == null ? 0 : number((fraction + "00000000").substring(0, 9)));
  }

  /** A sign, two digits for the hours, and perhaps two for the minutes at the end. */
  public static ZoneOffset offset(String text) {
    return ZoneOffset.of(
        text.length() == 3 ? text : text.substring(0, 3) + text.substring(text.length() - 2));
  }

  private static int number(@Nullable String digits) {
    return digits == null ? 0 : Integer.parseInt(digits);
  }
}
