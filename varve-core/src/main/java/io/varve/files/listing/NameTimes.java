package io.varve.files.listing;

import io.varve.Time;
import io.varve.files.convert.Clocks;
import io.varve.files.options.Months;
import io.varve.files.options.PathPattern;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds every reading of the times in the name of one file or folder. */
public final class NameTimes {
  private static final String YEAR = "(?:19|20)\\d\\d";

  /** UUIDs, and hashes: runs of hex in which letters and digits alternate. */
  private static final Pattern IDENTIFIER =
      pattern(
          "\\p{XDigit}{8}(?:[-_]\\p{XDigit}{4}){3}[-_]\\p{XDigit}{12}"
              + "|(?<!\\p{Alnum})[a-f]*+\\d++[a-f]++\\d\\p{XDigit}*+(?!\\p{Alnum})");

  private static final Pattern CLOCK =
      pattern(
          "(?:(?<t>[-_ ]?T)|[-_. ]|_?at_| at |)(?!"
              + YEAR
              + "[-_.]\\d\\d(?!\\d))(?<hour>\\d\\d|\\d(?=:|[-_.\\d]{3,7} ?[ap]m))"
              + "(?:(?<s>[-_.:h]?)(?<minute>\\d\\d)"
              + "(?:(?:\\k<s>|m)(?<second>\\d\\d)(?:(?:[.,]|(?=\\d{3}))(?<fraction>\\d{1,9}))?)?)?"
              + "(?!\\d)(?:[_ ]?(?<half>[ap])m(?![a-z]))?"
              + "(?<offset>[-+]\\d\\d(?:[-_:]?\\d\\d)?(?!\\d))?");

  /** Where two forms start at one place, the earlier one holds. */
  private enum Form {
    YEAR_FIRST("(?<y>" + YEAR + ")(?<s>[-_. ])(?<m>\\d\\d?)\\k<s>(?<d>\\d\\d?)(?!\\d)"),
    COMPACT(
        "(?<y>" + YEAR + ")(?<m>\\d\\d)(?<d>\\d\\d)(?=(?:\\d{4}|\\d{6}|\\d{9}|\\d\\d)?(?!\\d))"),
    YEAR_LAST("(?<d>\\d\\d?)(?<s>[-_. ])(?<m>\\d\\d?)\\k<s>(?<y>" + YEAR + ")(?!\\d)"),
    COMPACT_YEAR_LAST("(?<d>[0-3]\\d)(?<m>[0-3]\\d)(?<y>" + YEAR + ")(?!\\d)"),
    DAY_NAME("(?<d>\\d\\d?)[-_. ]?(?<m>" + Months.NAME + ")[-_. ]?(?<y>" + YEAR + ")(?!\\d)"),
    NAME_DAY(
        "(?<![a-z])(?<m>" + Months.NAME + ")[-_. ]?(?<d>\\d\\d?),?[-_. ](?<y>" + YEAR + ")(?!\\d)"),
    MONTH("(?<y>" + YEAR + ")[-_.]?(?<m>\\d\\d)(?!\\d)"),
    MONTH_NAME("(?<![a-z])(?<m>" + Months.NAME + ")[-_. ]?(?<y>" + YEAR + ")(?![-_.]?\\d)"),
    SHORT_YEAR("\\d\\d(?<s>[-_.])\\d\\d\\k<s>\\d\\d(?!\\d)");

    private final Pattern pattern;

    Form(String regex) {
      this.pattern = pattern("(?<!\\d)" + regex);
    }
  }

  /** Where a form may start. */
  private static final Pattern START = pattern("(?<!\\d)(?:\\d|" + Months.NAME + ")");

  private static final Pattern MORE_DIGITS = pattern("[-_.]\\d");
  private static final Pattern BROKEN_CLOCK = pattern("\\d|T\\d|[-_ ]?\\d*:");

  private static final Pattern COUNTER =
      pattern(
          "[-_. ]?(?<digits>\\d{4,18})(?![\\d:+]|[_ ]?[ap]m(?![a-z])|z(?![a-z]))(?<part>[-_. ]?part(?![a-z]))?");

  /**
   * What a name says.
   *
   * @param counter digits after the date, which the readings take for a time of day if they can
   * @param fault what it has that looks like a time and is none
   */
  public record Found(
      List<TimeReading> readings, Optional<ShardCounters.Counter> counter, Optional<String> fault) {
    boolean isEmpty() {
      return readings.isEmpty() && fault.isEmpty();
    }
  }

  private final String name;
  private final List<TimeReading> readings = new ArrayList<>();
  private Optional<ShardCounters.Counter> counter = Optional.empty();
  private Optional<String> fault = Optional.empty();
  private int position;

  private NameTimes(String name) {
    this.name = name;
  }

  public static Found in(String name) {
    NameTimes times =
        new NameTimes(IDENTIFIER.matcher(PathPattern.unescaped(name)).replaceAll("#"));
    Matcher start = START.matcher(times.name);
    while (times.position < times.name.length() && start.find(times.position)) {
      times.position = start.start();
      times.next();
    }
    return new Found(List.copyOf(times.readings), times.counter, times.fault);
  }

  private void next() {
    for (Form form : Form.values()) {
      Matcher date = at(form.pattern, position);
      if (date.lookingAt()) {
        position = date.end();
        try {
          read(form, date);
        } catch (DateTimeException e) {
          refuse(name.substring(date.start(), position) + ", which is no possible time");
        }
        return;
      }
    }
    position++;
  }

  private void read(Form form, Matcher date) {
    switch (form) {
      case YEAR_FIRST, COMPACT -> readDay(date, "m", "d");
      case YEAR_LAST, COMPACT_YEAR_LAST, DAY_NAME, NAME_DAY -> readYearLast(date);
      case MONTH, MONTH_NAME -> {
        if (at(MORE_DIGITS, position).lookingAt()) {
          refuse(date.group() + " and more digits, which may or may not be a day");
        }
        readings.add(
            TimeReading.of(
                YearMonth.of(number(date, "y"), Months.of(date.group("m"))),
                monthPattern(date, "m").text()));
      }
      case SHORT_YEAR -> refuse(date.group() + ", a date without its century");
    }
  }

  private void readYearLast(Matcher date) {
    int day = number(date, "d");
    int month = Months.of(date.group("m"));
    boolean named = Character.isLetter(date.group("m").charAt(0));
    if (at(Form.YEAR_FIRST.pattern, date.start("y")).lookingAt()) {
      refuse(date.group() + ", which can be read in two ways");
    } else if (!named && day <= 12 && month <= 12 && day != month && day * month != 0) {
      readDay(date, "m", "d");
      position = date.end();
      readDay(date, "d", "m");
    } else if (month > 12) {
      readDay(date, "d", "m");
    } else {
      readDay(date, "m", "d");
    }
  }

  private PatternSuggestion monthPattern(Matcher date, String month) {
    return new PatternSuggestion(name).with(date, "y", "yyyy").withPart(date, month, "M");
  }

  private void readDay(Matcher date, String month, String dayOfMonth) {
    LocalDate day =
        LocalDate.of(number(date, "y"), Months.of(date.group(month)), number(date, dayOfMonth));
    PatternSuggestion pattern = monthPattern(date, month).withPart(date, dayOfMonth, "d");
    Matcher digits = at(COUNTER, position);
    if (digits.lookingAt()) {
      counter =
          Optional.of(
              new ShardCounters.Counter(
                  TimeReading.of(day, pattern.text()),
                  digits.group("digits"),
                  digits.group("part") != null,
                  new PatternSuggestion(name).with(digits, "digits", PathPattern.EPOCH).text()));
    }
    readClock(day, pattern);
  }

  private void readClock(LocalDate day, PatternSuggestion date) {
    Matcher clock = at(CLOCK, position);
    boolean found = clock.lookingAt();
    boolean iso = found && clock.group("t") != null;
    // Two digits alone, set off from the date, number a part.
    if (!found || !(iso || clock.group("minute") != null || clock.start("hour") == position)) {
      requireWholeClock();
      readings.add(TimeReading.of(day, date.text()));
      return;
    }
    String offset = clock.group("offset");
    // Outside ISO 8601 a hyphen only separates.
    boolean zoned = offset != null && (iso || offset.startsWith("+"));
    position = offset == null || zoned ? clock.end() : clock.start("offset");
    requireWholeClock();
    LocalTime time = Clocks.of(clock);
    if (time.get(ChronoField.NANO_OF_SECOND) % 1000 != 0) {
      refuse("a time finer than a microsecond");
    }
    PatternSuggestion pattern = clockPattern(clock, date);
    readings.add(
        new TimeReading(
            Time.of(day.atTime(time).toInstant(zoned ? Clocks.offset(offset) : ZoneOffset.UTC)),
            TimeReading.Unit.INSTANT,
            day,
            (zoned ? pattern.with(clock, "offset", offset.contains(":") ? "XXX" : "X") : pattern)
                .text()));
  }

  private static PatternSuggestion clockPattern(Matcher clock, PatternSuggestion date) {
    boolean half = clock.group("half") != null;
    PatternSuggestion pattern =
        date.withPart(clock, "hour", half ? "h" : "H")
            .with(clock, "minute", "mm")
            .with(clock, "second", "ss")
            .with(clock, "fraction", "S".repeat(clock.end("fraction") - clock.start("fraction")));
    return half ? pattern.with(clock.start("half"), clock.end("half") + 1, "a") : pattern;
  }

  private void requireWholeClock() {
    if (at(BROKEN_CLOCK, position).lookingAt()) {
      refuse("a time of day that cannot be read");
    }
  }

  private Matcher at(Pattern pattern, int start) {
    return pattern.matcher(name).region(start, name.length()).useTransparentBounds(true);
  }

  private static int number(Matcher matcher, String group) {
    return Integer.parseInt(matcher.group(group));
  }

  private void refuse(String found) {
    fault = fault.or(() -> Optional.of(found));
  }

  private static Pattern pattern(String regex) {
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
  }
}
