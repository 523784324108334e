package io.varve.files.convert;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@code 2026-01-31[ 09:00:00[.ffffff][Z]]}, which is nearly every date in a big file, at a
 * tenth of what a formatter or a regular expression costs.
 */
final class IsoTimes {
  private static final String SHAPE = "0000-00-00 00:00:00.000000000";
  private static final int DATE = 10;
  private static final int SECONDS = 19;

  private IsoTimes() {}

  /**
   * Null for text of another form.
   *
   * @throws DateTimeException if there is no such time
   */
  static @Nullable Temporal read(String text) {
    boolean utc = text.length() > SECONDS && text.charAt(text.length() - 1) == 'Z';
    int end = text.length() - (utc ? 1 : 0);
    if (end > SHAPE.length() || !(end == DATE || end == SECONDS || end > SECONDS + 1)) {
      return null;
    }
    for (int i = 0; i < end; i++) {
      char c = text.charAt(i);
      char expected = SHAPE.charAt(i);
      if (expected == '0' ? c < '0' || c > '9' : c != expected && !(i == DATE && c == 'T')) {
        return null;
      }
    }
    LocalDate date = LocalDate.of(number(text, 0, 4), number(text, 5, 7), number(text, 8, DATE));
    if (end == DATE) {
      return date;
    }
    int nanos = number(text, SECONDS + 1, end);
    for (int i = end; i < SHAPE.length(); i++) {
      nanos *= 10;
    }
    LocalDateTime time =
        date.atTime(number(text, 11, 13), number(text, 14, 16), number(text, 17, SECONDS), nanos);
    return utc ? time.atZone(ZoneOffset.UTC) : time;
  }

  private static int number(String text, int start, int end) {
    int number = 0;
    for (int i = start; i < end; i++) {
      number = number * 10 + (text.charAt(i) - '0');
    }
    return number;
  }
}
