package io.varve.files;

import static java.util.stream.Collectors.joining;

import io.varve.Time;
import io.varve.VarveException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the time in the name of one file or folder. */
final class NameTimes {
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

  private static final Pattern MORE_DIGITS = pattern("[-_.]\\d");
  private static final Pattern BROKEN_CLOCK = pattern("\\d|T\\d|[-_ ]?\\d*:");

  private final String name;
  private final Path file;
  private int position;

  private NameTimes(String name, Path file) {
    this.name = name;
    this.file = file;
  }

  /** The one time in a name, if it has any. The file is for messages. */
  static Optional<Time> in(String name, Path file) {
    // Hive escapes the colons of a partition's time.
    String plain = name.replace("%3A", ":").replace("%20", " ");
    return new NameTimes(IDENTIFIER.matcher(plain).replaceAll("#"), file).only();
  }

  private Optional<Time> only() {
    Set<Time> times = new TreeSet<>();
    while (position < name.length()) {
      Optional<Time> time = next();
      if (time.isPresent()) {
        times.add(time.get());
      } else {
        position++;
      }
    }
    if (times.size() > 1) {
      throw refused(
          "several times, " + times.stream().map(Time::toString).collect(joining(" and ")));
    }
    return times.stream().findFirst();
  }

  private Optional<Time> next() {
    for (Form form : Form.values()) {
      Matcher date = at(form.pattern, position);
      if (date.lookingAt()) {
        position = date.end();
        try {
          return Optional.of(time(form, date));
        } catch (DateTimeException e) {
          throw refused(name.substring(date.start(), position) + ", which is no possible time");
        }
      }
    }
    return Optional.empty();
  }

  private Time time(Form form, Matcher date) {
    return switch (form) {
      case YEAR_FIRST, COMPACT -> withClock(day(date, "m", "d"));
      case YEAR_LAST, COMPACT_YEAR_LAST, DAY_NAME, NAME_DAY -> withClock(yearLast(date));
      case MONTH, MONTH_NAME -> {
        if (at(MORE_DIGITS, position).lookingAt()) {
          throw refused(date.group() + " and more digits, which may or may not be a day");
        }
        yield Time.of(YearMonth.of(number(date, "y"), Months.of(date.group("m"))).atEndOfMonth());
      }
      case SHORT_YEAR -> throw refused(date.group() + ", a date without its century");
    };
  }

  private LocalDate yearLast(Matcher date) {
    int day = number(date, "d");
    int month = Months.of(date.group("m"));
    boolean named = Character.isLetter(date.group("m").charAt(0));
    if ((!named && day <= 12 && month <= 12 && day != month && day * month != 0)
        || at(Form.YEAR_FIRST.pattern, date.start("y")).lookingAt()) {
      throw refused(date.group() + ", which can be read in two ways");
    }
    return month > 12 ? day(date, "d", "m") : day(date, "m", "d");
  }

  private static LocalDate day(Matcher date, String month, String day) {
    return LocalDate.of(number(date, "y"), Months.of(date.group(month)), number(date, day));
  }

  private Time withClock(LocalDate day) {
    Matcher clock = at(CLOCK, position);
    boolean found = clock.lookingAt();
    boolean iso = found && clock.group("t") != null;
    // Two digits alone, set off from the date, number a part.
    if (!found || !(iso || clock.group("minute") != null || clock.start("hour") == position)) {
      if (at(BROKEN_CLOCK, position).lookingAt()) {
        throw refused("a time of day that cannot be read");
      }
      return Time.of(day);
    }
    String offset = clock.group("offset");
    // Outside ISO 8601 a hyphen only separates.
    boolean zoned = offset != null && (iso || offset.startsWith("+"));
    position = offset == null || zoned ? clock.end() : clock.start("offset");
    if (at(BROKEN_CLOCK, position).lookingAt()) {
      throw refused("a time of day that cannot be read");
    }
    LocalTime time = Clocks.of(clock);
    if (time.get(ChronoField.NANO_OF_SECOND) % 1000 != 0) {
      throw refused("a time finer than a microsecond");
    }
    return Time.of(day.atTime(time).toInstant(zoned ? Clocks.offset(offset) : ZoneOffset.UTC));
  }

  private Matcher at(Pattern pattern, int start) {
    return pattern.matcher(name).region(start, name.length()).useTransparentBounds(true);
  }

  private static int number(Matcher matcher, String group) {
    return Integer.parseInt(matcher.group(group));
  }

  private VarveException refused(String found) {
    return VarveException.usage(
        "the path " + file + " has " + found,
        "name it with one date such as 2026-01-31, or give this file its time with --as-of");
  }

  private static Pattern pattern(String regex) {
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
  }
}
