package io.varve.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.varve.Bytes;
import io.varve.IntervalValue;
import io.varve.Row;
import io.varve.Rows;
import io.varve.Type;
import io.varve.plan.Types;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** A result in the words of Spark's recorded files: its types, and its lines in sorted order. */
record RecordedAnswer(String types, List<String> lines) {
  private static final int MOST_ROWS = 100_000;
  private static final Pattern FRACTION = Pattern.compile("-?\\d+\\.\\d+(E-?\\d+)?");
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .appendPattern("uuuu-MM-dd HH:mm:ss")
          .appendFraction(ChronoField.NANO_OF_SECOND, 0, 6, true)
          .toFormatter(Locale.ROOT);
  private static final Pattern TYPE =
      Pattern.compile(
          "(?<=[:<,])(boolean|tinyint|smallint|int|bigint|float|double|string|(var)?char\\(\\d+\\)|binary|date|timestamp(_ntz)?|void|decimal\\(\\d+,\\d+\\)|interval[a-z ]*)(?=[,>])");

  /**
   * @param schema such as {@code struct<a:int>}. Only its simple types count, since Varve names a
   *     computed column by its text
   */
  static RecordedAnswer of(String schema, String output) {
    return new RecordedAnswer(
        TYPE.matcher(schema)
            .results()
            .map(type -> type.group().replaceFirst(".*char.*", "string"))
            .collect(joining(",")),
        output
            .lines()
            .map(String::stripTrailing)
            .filter(line -> !line.isEmpty())
            .sorted()
            .toList());
  }

  static RecordedAnswer of(Rows result) {
    String schema =
        result.columns().stream()
            .map(column -> "c:" + Types.shortName(column.type()))
            .collect(joining(",", "struct<", ">"));
    return of(
        schema,
        StreamSupport.stream(result.spliterator(), false)
            .limit(MOST_ROWS)
            .map(
                row ->
                    row.values().stream().map(value -> text(value, false)).collect(joining("\t")))
            .collect(joining("\n")));
  }

  /**
   * Whether it has the same rows. A name in the schema may look like a type, so the other's types
   * may have more.
   */
  boolean agreesWith(RecordedAnswer other) {
    return lines.equals(other.lines)
        && ("," + other.types + ",")
            .matches(
                ".*,"
                    + Stream.of(types.split(",", -1))
                        .map(Pattern::quote)
                        .collect(joining(",(.*,)?"))
                    + ",.*");
  }

  /**
   * To 10 digits, and 0 for what is nearly so, since floating-point sums depend on the order of
   * their terms.
   */
  RecordedAnswer rounded() {
    return new RecordedAnswer(
        types,
        lines.stream()
            .map(
                line ->
                    FRACTION
                        .matcher(line)
                        .replaceAll(
                            number ->
                                Math.abs(Double.parseDouble(number.group())) < 1e-13
                                    ? "0"
                                    : new BigDecimal(number.group())
                                        .round(new MathContext(10))
                                        .stripTrailingZeros()
                                        .toString()))
            .sorted()
            .toList());
  }

  private static String text(Object value, boolean nested) {
    if (value == null) {
      return nested ? "null" : "NULL";
    } else if (value instanceof String text) {
      return nested ? '"' + text + '"' : text;
    } else if (value instanceof Bytes bytes) {
      return new String(bytes.toArray(), UTF_8);
    } else if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    } else if (value instanceof Instant instant) {
      return TIME.format(instant.atOffset(ZoneOffset.UTC));
    } else if (value instanceof LocalDateTime time) {
      return TIME.format(time);
    } else if (value instanceof IntervalValue interval) {
      return text(interval);
    } else if (value instanceof List<?> list) {
      return list.stream().map(element -> text(element, true)).collect(joining(",", "[", "]"));
    } else if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> text(entry.getKey(), true) + ":" + text(entry.getValue(), true))
          .sorted()
          .collect(joining(",", "{", "}"));
    } else if (value instanceof Row row) {
      return IntStream.range(0, row.columns().size())
          .mapToObj(i -> '"' + row.columns().get(i).name() + "\":" + text(row.get(i), true))
          .collect(joining(",", "{", "}"));
    }
    return value.toString();
  }

  private static String text(IntervalValue interval) {
    Duration length = interval.toDuration().abs();
    String sign = interval.months() < 0 || interval.micros() < 0 ? "-" : "";
    if (interval.type().equals(Type.Interval.CALENDAR)) {
      return interval.toString();
    }
    return interval.type().widest().equals(Type.Interval.MONTHS)
        ? sign + Math.abs(interval.months() / 12) + "-" + Math.abs(interval.months() % 12)
        : sign
            + "%d %02d:%02d:%02d.%09d"
                .formatted(
                    length.toDays(),
                    length.toHoursPart(),
                    length.toMinutesPart(),
                    length.toSecondsPart(),
                    length.toNanosPart());
  }
}
