package io.varve.files.options;

import io.varve.Option;
import io.varve.VarveException;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The user's {@code --date-format}. */
public final class DatePattern {
  /** No two of its fields are alike, and two digits of its year would read as another century. */
  private static final ZonedDateTime SAMPLE =
      ZonedDateTime.of(1987, 11, 23, 16, 45, 56, 0, ZoneId.of("UTC"));

  private final DateTimeFormatter formatter;
  private final String sample;

  public DatePattern(String pattern) {
    formatter = formatter(pattern);
    sample = formatter.format(SAMPLE);
  }

  static DateTimeFormatter formatter(String pattern) {
    return new DateTimeFormatterBuilder()
        .parseCaseInsensitive()
        .appendPattern(pattern)
        // Strict resolving takes yyyy for a year only once it knows the era.
        .parseDefaulting(ChronoField.ERA, 1)
        .toFormatter(Locale.ENGLISH)
        .withResolverStyle(ResolverStyle.STRICT);
  }

  /** Refuses a pattern that cannot read back what it writes, such as dd/mm/yyyy or dd/MM/yy. */
  static void check(String pattern, OptionSyntax syntax) {
    String fault;
    try {
      DatePattern compiled = new DatePattern(pattern);
      TemporalAccessor read = compiled.formatter.parse(compiled.sample);
      boolean losesTime =
          read.query(TemporalQueries.localTime()) == null
              && Stream.of(ChronoField.values())
                  .anyMatch(f -> f.isTimeBased() && read.isSupported(f));
      if (!SAMPLE.toLocalDate().equals(read.query(TemporalQueries.localDate()))) {
        fault = "does not give a day, a month and a year with its century";
      } else if (losesTime) {
        fault = "does not give a whole time of day";
      } else {
        return;
      }
    } catch (IllegalArgumentException | DateTimeException e) {
      fault = "is not a pattern: " + e.getMessage();
    }
    throw VarveException.usage(
        syntax.of(Option.DATE_FORMAT) + " '" + pattern + "' " + fault,
        "write it with dd, MM, yyyy, HH, mm and ss, such as dd/MM/yyyy or 'MM/dd/yyyy HH:mm'");
  }

  /**
   * The date, date and time, or zoned time in a text; null if it has another form.
   *
   * @throws DateTimeException if it has this form, and there is no such time
   */
  public @Nullable TemporalAccessor read(String text) {
    ParsePosition position = new ParsePosition(0);
    if (formatter.parseUnresolved(text, position) == null || position.getIndex() < text.length()) {
      return null;
    }
    TemporalAccessor read =
        formatter.parseBest(text, ZonedDateTime::from, LocalDateTime::from, LocalDate::from);
    // A lone y takes the 85 of 1/2/85 for a year.
    return read.get(ChronoField.YEAR) < 100 && !text.contains("000") ? null : read;
  }

  public boolean isYearFirst() {
    return sample.indexOf("1987") < sample.indexOf("23");
  }

  /** Whether the day comes before the month; empty if they are not both numbers. */
  public Optional<Boolean> isDayFirst() {
    int day = sample.indexOf("23");
    int month = sample.indexOf("11");
    return day < 0 || month < 0 ? Optional.empty() : Optional.of(day < month);
  }
}
