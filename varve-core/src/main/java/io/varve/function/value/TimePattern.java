package io.varve.function.value;

import io.varve.VarveException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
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
          "y{1,4}|M{1,4}|dd?|D{1,3}|HH?|hh?|mm?|ss?|S{1,9}|a|E{1,4}|Q{1,4}|X{1,3}|x{1,3}|Z{1,3}|'.*'|[^A-Za-z'\\[\\]{}#]",
          Pattern.DOTALL);

  /** An engine asks for the same few patterns once a row. They are all literals. */
  private static final Map<String, TimePattern> KNOWN = new ConcurrentHashMap<>();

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
    return parts.stream()
        .noneMatch(part -> part.startsWith("E") || part.startsWith("Q") || part.startsWith("D"));
  }

  public String format(LocalDateTime time) {
    return writer.format(time.atOffset(ZoneOffset.UTC));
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
          LocalDateTime.of(
              field(fields, ChronoField.YEAR, 1970),
              field(fields, ChronoField.MONTH_OF_YEAR, 1),
              field(fields, ChronoField.DAY_OF_MONTH, 1),
              hour,
              field(fields, ChronoField.MINUTE_OF_HOUR, 0),
              field(fields, ChronoField.SECOND_OF_MINUTE, 0),
              field(fields, ChronoField.NANO_OF_SECOND, 0));
      return Optional.of(
          time.toInstant(ZoneOffset.ofTotalSeconds(field(fields, ChronoField.OFFSET_SECONDS, 0))));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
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
        builder.appendPattern(part.startsWith("y") ? part.replace('y', 'u') : part);
      }
    }
    return builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT);
  }
}
