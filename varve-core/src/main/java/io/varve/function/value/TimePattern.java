package io.varve.function.value;

import static java.util.Objects.requireNonNullElse;

import io.varve.VarveException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A pattern such as {@code yyyy-MM-dd}, with the meaning that Spark gives it. */
public final class TimePattern {
  private static final Pattern PART =
      Pattern.compile("([A-Za-z])\\1*|'(?:[^']|'')*+'|.", Pattern.DOTALL);
  private static final Pattern SUPPORTED =
      Pattern.compile(
          "y{1,6}|[GMLEQqz]{1,4}|D{1,3}|[dHhKkms]{1,2}|S{1,9}|[aFO]|OOOO|VV|[XxZ]{1,5}|'.*'|[^A-Za-z'{}#]",
          Pattern.DOTALL);

  /** An engine asks for the same few patterns once a row. They are all literals. */
  private static final Map<String, TimePattern> KNOWN = new ConcurrentHashMap<>();

  /** By this name, which some letters print. */
  private static final ZoneId UTC = ZoneId.of("UTC");

  private final List<String> parts;
  private final DateTimeFormatter writer;
  private final DateTimeFormatter reader;

  private TimePattern(String pattern) {
    parts = PART.matcher(pattern).results().map(MatchResult::group).toList();
    for (String part : parts) {
      if (!SUPPORTED.matcher(part).matches()) {
        throw VarveException.usage(
            part + " in the time pattern '" + pattern + "' is not supported",
            "see docs/functions.md for the letters that are");
      }
    }
    if (Collections.frequency(parts, "[") < Collections.frequency(parts, "]")
        || (parts.contains("]") && parts.indexOf("]") < parts.indexOf("["))) {
      throw VarveException.usage(
          "the time pattern '" + pattern + "' closes a section that it never opened",
          "put ] in quotes");
    }
    writer = formatter(false);
    reader = formatter(true);
  }

  public static TimePattern of(String pattern) {
    return KNOWN.computeIfAbsent(pattern, TimePattern::new);
  }

  /** Each run of one letter, quoted text and other character. */
  public List<String> parts() {
    return parts;
  }

  /** Weekdays and quarters are only written. */
  public boolean canParse() {
    return parts.stream().noneMatch(part -> part.matches("[EFQq]+"));
  }

  public String format(LocalDateTime time) {
    return writer.format(time.atZone(UTC));
  }

  /** What the pattern leaves out is as at the start of 1970 in UTC. */
  public Optional<Instant> parse(String text) {
    try {
      TemporalAccessor fields = reader.parse(text);
      int hour =
          fields.isSupported(ChronoField.HOUR_OF_DAY)
              ? fields.get(ChronoField.HOUR_OF_DAY)
              : field(fields, ChronoField.HOUR_OF_AMPM, 0)
                  + 12 * field(fields, ChronoField.AMPM_OF_DAY, 0);
      LocalDateTime time =
          date(fields)
              .atTime(
                  hour,
                  field(fields, ChronoField.MINUTE_OF_HOUR, 0),
                  field(fields, ChronoField.SECOND_OF_MINUTE, 0),
                  field(fields, ChronoField.NANO_OF_SECOND, 0));
      return Optional.of(
          time.atZone(requireNonNullElse(fields.query(TemporalQueries.zone()), UTC)).toInstant());
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  private static LocalDate date(TemporalAccessor fields) {
    LocalDate day =
        LocalDate.ofYearDay(
            field(fields, ChronoField.YEAR, 1970), field(fields, ChronoField.DAY_OF_YEAR, 1));
    LocalDate date =
        LocalDate.of(
            day.getYear(),
            field(fields, ChronoField.MONTH_OF_YEAR, day.getMonthValue()),
            field(fields, ChronoField.DAY_OF_MONTH, day.getDayOfMonth()));
    if (fields.isSupported(ChronoField.DAY_OF_YEAR) && !date.equals(day)) {
      throw new DateTimeException("the day of the year is another than that of the month");
    }
    return date;
  }

  private static int field(TemporalAccessor fields, ChronoField field, int otherwise) {
    return fields.isSupported(field) ? fields.get(field) : otherwise;
  }

  private DateTimeFormatter formatter(boolean reading) {
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
    for (String part : parts) {
      if (reading && part.startsWith("S")) {
        builder.appendFraction(ChronoField.NANO_OF_SECOND, 1, part.length(), false);
      } else {
        // Java's y needs an era.
        builder.appendPattern(
            part.startsWith("y") && parts.stream().noneMatch(each -> each.startsWith("G"))
                ? part.replace('y', 'u')
                : part);
      }
    }
    return builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT);
  }
}
