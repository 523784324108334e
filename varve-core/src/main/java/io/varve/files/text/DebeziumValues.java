package io.varve.files.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.varve.Bytes;
import io.varve.files.convert.PackedDecimals;
import io.varve.files.problems.Fault;
import io.varve.files.problems.Limits;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the values of a change event by their semantic types, as "Data type mappings" in
 * Debezium's manual lists them.
 */
final class DebeziumValues {
  private static final String UNAVAILABLE = DebeziumEvents.UNAVAILABLE;

  /** As it appears in text, in bytes, in an array and in a map. */
  private static final Set<String> PLACEHOLDERS =
      Set.of(
          UNAVAILABLE,
          Base64.getEncoder().encodeToString(UNAVAILABLE.getBytes(UTF_8)),
          "[\"" + UNAVAILABLE + "\"]",
          "{\"" + UNAVAILABLE + "\":\"" + UNAVAILABLE + "\"}",
          Arrays.toString(UNAVAILABLE.getBytes(UTF_8)).replace(" ", ""));

  /**
   * @param value as in {@link Line#value}
   */
  record Cell(String text, @Nullable Object value) {}

  private DebeziumValues() {}

  static Cell of(JsonNode value, JsonNode schema) {
    String text = value.isContainerNode() ? value.toString() : value.asText();
    String type = schema.path("name").asText().replaceFirst(".*\\.", "");
    if (PLACEHOLDERS.contains(text)) {
      return new Cell(UNAVAILABLE, null);
    } else if (value.size() == 2
        && value.path("scale").isInt()
        && value.path("value").isTextual()
        && (type.isEmpty() || type.equals("VariableScaleDecimal"))) {
      return decimal(value.path("value").asText(), value.path("scale").asInt(), text);
    } else if (type.equals("Decimal") && value.isTextual()) {
      return decimal(text, schema.path("parameters").path("scale").asInt(), text);
    } else if (value.isIntegralNumber()) {
      return ofCount(value.asLong(), type).orElseGet(() -> new Cell(text, value.decimalValue()));
    } else if (value.isArray() && !schema.path("items").path("name").isMissingNode()) {
      ArrayNode decoded = JsonNodeFactory.instance.arrayNode();
      value.forEach(
          element ->
              decoded.add(element.isNull() ? null : of(element, schema.path("items")).text()));
      return new Cell(decoded.toString(), null);
    }
    return new Cell(
        text,
        value.isNumber()
            ? value.decimalValue()
            : schema.path("type").asText().equals("bytes")
                    && text.matches("[A-Za-z0-9+/]*={0,2}")
                    && text.length() % 4 == 0
                ? Bytes.of(Base64.getDecoder().decode(text))
                : Fault.ofUnpaired(text));
  }

  private static Cell decimal(String packed, int scale, String written) {
    return PackedDecimals.of(packed, scale)
        .filter(number -> Math.abs(scale) <= Limits.NUMBER_CHARACTERS)
        .map(number -> new Cell(number.toPlainString(), number))
        .orElseGet(() -> new Cell(written, null));
  }

  /**
   * A timestamp of these types has no zone. One beyond the year 9999 stands for infinity, and stays
   * a number.
   */
  private static Optional<Cell> ofCount(long count, String type) {
    ChronoUnit unit =
        type.startsWith("Micro")
            ? ChronoUnit.MICROS
            : type.startsWith("Nano") ? ChronoUnit.NANOS : ChronoUnit.MILLIS;
    if (type.equals("Date") && Math.abs(count) <= Integer.MAX_VALUE) {
      return Optional.of(
          new Cell(LocalDate.ofEpochDay(count).toString(), LocalDate.ofEpochDay(count)));
    } else if (type.matches("(Micro|Nano)?Timestamp")) {
      return Optional.of(LocalDate.EPOCH.atStartOfDay().plus(count, unit))
          .filter(time -> time.getYear() >= 1 && time.getYear() <= 9999)
          .map(
              time ->
                  new Cell(
                      DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' '), time));
    }
    return type.matches("(Micro|Nano)?Time") && count >= 0 && Duration.of(count, unit).toDays() == 0
        ? Optional.of(
            new Cell(
                DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.MIDNIGHT.plus(count, unit)),
                null))
        : Optional.empty();
  }
}
