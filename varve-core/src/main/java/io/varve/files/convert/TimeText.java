package io.varve.files.convert;

import io.varve.Column;
import io.varve.Option;
import io.varve.Type;
import io.varve.files.convert.AmbiguityResolver.Way;
import io.varve.files.options.DatePattern;
import io.varve.files.options.Months;
import io.varve.files.options.OptionSyntax;
import io.varve.files.options.ReadOptions;
import io.varve.files.problems.Fault;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the dates and times of one column. Of the two formats, the first has the day first. */
final class TimeText {
  private static final String MONTH = "(?<m>" + Months.NAME + ")\\.?";
  private static final String DAY = "(?<d>\\d\\d?)(?:st|nd|rd|th)?";
  private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\\h)?";
  private static final String YEAR = "(?<y>\\d{4}|\\d\\d)";
  private static final String CLOCK =
      "(?:(?:T|,?\\h+)(?<hour>\\d\\d?(?=:)|\\d\\d)(?<c>:?)(?<minute>\\d\\d)"
          + "(?:\\k<c>(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9})0*)?)?"
          + "(?:\\h?(?<half>[ap])\\.?m\\.?)?"
          + "\\h?(?<utc>Z|UTC|GMT)?(?<offset>[-+]\\d\\d(?::?\\d\\d)?)?)?";

  private static final Pattern YEAR_FIRST =
      form("(?<y>\\d{4})(?<s>[-/.]|(?=\\d{4}))(?<m>\\d\\d?)\\k<s>(?<d>\\d\\d?)");
  private static final Pattern YEAR_LAST =
      form("(?<d>\\d\\d?)(?<s>[-/.]|\\.\\h)(?<m>\\d\\d?)\\k<s>" + YEAR);
  private static final List<Pattern> NAMED =
      List.of(
          form(WEEKDAY + DAY + "\\.?[-/\\h]?" + MONTH + ",?[-/\\h]?" + YEAR),
          form(WEEKDAY + MONTH + "[-/\\h]" + DAY + ",?[-/\\h]" + YEAR),
          form("(?<y>\\d{4})[-/\\h]" + MONTH + "[-/\\h]" + DAY),
          form("(?<y>\\d{4})年(?<m>\\d\\d?)月(?<d>\\d\\d?)日"));

  private static final Pattern COUNT =
      Pattern.compile("-?\\d{1,19}(\\.\\d{1,9})?([eE]\\+?\\d\\d?)?");
  private static final Fault FAR =
      new Fault("lies outside the years 1 to 9999 in this unit", "check the option epoch_unit");
  private static final Fault SHORT_YEAR =
      new Fault("has a year without its century", "save the file with four-digit years");

  private final AmbiguityResolver resolver;
  private final @Nullable DatePattern pattern;
  private final Way given;
  private final Optional<ChronoUnit> epochUnit;
  private final ZoneId zone;
  private final boolean yearDayMonth;
  private final Fault ambiguous;
  private final Fault unknown;
  private final Fault impossible;

  TimeText(Column column, ReadOptions options, AmbiguityResolver resolver) {
    this.resolver = resolver;
    epochUnit =
        options.forms().debezium() && column.type() == Type.DATE
            ? Optional.of(ChronoUnit.DAYS)
            : options.forms().epochUnit();
    zone = options.timeZone();
    pattern = options.dateFormat().map(DatePattern::new).orElse(null);
    Optional<Boolean> dayFirst = pattern == null ? Optional.empty() : pattern.isDayFirst();
    boolean yearFirst = pattern != null && pattern.isYearFirst();
    given =
        dayFirst.isEmpty() || yearFirst ? Way.UNDECIDED : dayFirst.get() ? Way.FIRST : Way.SECOND;
    yearDayMonth = yearFirst && dayFirst.orElse(false);
    String form = options.dateFormat().map(" in the form "::concat).orElse("");
    OptionSyntax syntax = options.syntax();
    ambiguous =
        Fault.beyondRow(
            "can be read with the day or the month first",
            "say which: %s or %s"
                .formatted(
                    syntax.of(Option.DATE_FORMAT, "dd/MM/yyyy"),
                    syntax.of(Option.DATE_FORMAT, "MM/dd/yyyy")));
    String next =
        "correct it, give its form with %s or %s, or give %s if it means NULL"
            .formatted(
                syntax.of(Option.DATE_FORMAT),
                syntax.of(Option.EPOCH_UNIT),
                syntax.of(Option.NULL_TEXT));
    unknown = new Fault("is not a " + column.type() + form, next);
    impossible = new Fault("is no possible date or time" + form, next);
  }

  private static Pattern form(String date) {
    return Pattern.compile(date + CLOCK, Pattern.CASE_INSENSITIVE);
  }

  /**
   * A {@link LocalDate}, {@link LocalDateTime}, {@link java.time.ZonedDateTime} or {@link Fault}.
   */
  Object read(String text) {
    try {
      Object time = pattern == null ? null : pattern.read(text);
      if (time != null || yearDayMonth) {
        return time == null ? unknown : time;
      }
      if (epochUnit.isPresent() && COUNT.matcher(text).matches()) {
        return sinceEpoch(new BigDecimal(text), epochUnit.get());
      }
      time = IsoTimes.read(text);
      return time == null ? readSpelled(text) : time;
    } catch (DateTimeException e) {
      return impossible;
    }
  }

  private Object sinceEpoch(BigDecimal count, ChronoUnit unit) {
    BigDecimal seconds = count.multiply(BigDecimal.valueOf(unit.getDuration().toNanos(), 9));
    if (seconds.doubleValue() < LocalDate.of(1, 1, 1).toEpochDay() * 86_400.0
        || seconds.doubleValue() >= LocalDate.of(10_000, 1, 1).toEpochDay() * 86_400.0) {
      return FAR;
    }
    Instant time =
        Instant.ofEpochSecond(
            seconds.longValue(), seconds.remainder(BigDecimal.ONE).movePointRight(9).longValue());
    return unit == ChronoUnit.DAYS ? LocalDate.ofInstant(time, ZoneOffset.UTC) : time.atZone(zone);
  }

  private Object readSpelled(String text) {
    Matcher time = YEAR_LAST.matcher(text);
    if (time.matches()) {
      return readYearLast(time);
    } else if (time.usePattern(YEAR_FIRST).matches()) {
      // Without separators, only eight digits say where the month ends.
      boolean cut = time.group("s").isEmpty() && time.end("d") != 8;
      return cut ? unknown : value(time, "m", "d");
    }
    for (Pattern form : NAMED) {
      if (time.usePattern(form).matches()) {
        return value(time, "m", "d");
      }
    }
    return unknown;
  }

  private Object readYearLast(Matcher time) {
    if (time.group("y").length() < 4) {
      return SHORT_YEAR;
    }
    int first = Integer.parseInt(time.group("d"));
    int second = Integer.parseInt(time.group("m"));
    Way only = first > 12 ? Way.FIRST : second > 12 ? Way.SECOND : Way.UNDECIDED;
    if (first == second || first == 0 || second == 0) {
      return value(time, Way.FIRST);
    } else if (given != Way.UNDECIDED) {
      return only == Way.UNDECIDED || only == given ? value(time, given) : unknown;
    } else if (only == Way.UNDECIDED) {
      return value(time, resolver.settle(Way.UNDECIDED));
    }
    // An impossible date throws here, and so shows nothing about its column.
    Object value = value(time, only);
    resolver.show(only);
    return value;
  }

  private Object value(Matcher time, Way way) {
    return switch (way) {
      case FIRST -> value(time, "m", "d");
      case SECOND -> value(time, "d", "m");
      case UNDECIDED -> ambiguous;
    };
  }

  private static Object value(Matcher time, String month, String day) {
    if (time.group("y").length() < 4) {
      return SHORT_YEAR;
    }
    LocalDate date =
        LocalDate.of(
            Integer.parseInt(time.group("y")),
            Months.of(time.group(month)),
            Integer.parseInt(time.group(day)));
    if (time.group("hour") == null) {
      return date;
    }
    LocalDateTime local = date.atTime(Clocks.of(time));
    String offset = time.group("offset");
    if (offset != null) {
      return local.atZone(Clocks.offset(offset));
    }
    return time.group("utc") == null ? local : local.atZone(ZoneOffset.UTC);
  }
}
