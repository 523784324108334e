package io.varve.function.value;

import com.fasterxml.jackson.core.Base64Variants;
import com.fasterxml.jackson.core.JsonToken;
import io.varve.Bytes;
import io.varve.Column;
import io.varve.Row;
import io.varve.Type;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code from_json}. A field that does not fit its type is NULL, unless the mode is FAILFAST. */
public record JsonReading(Invocation call) {
  private static final int OPTIONS = 2;
  private static final Set<String> NOT_FINITE =
      Set.of("NaN", "+INF", "-INF", "Infinity", "+Infinity", "-Infinity");

  public @Nullable Object read() {
    String json = call.text(0);
    if (json.chars().allMatch(c -> c == ' ' || c == '\t' || c == '\n' || c == '\r')) {
      return null;
    }
    Type type = call.result();
    try {
      JsonTree root =
          JsonTree.parse(json, JsonTree.FACTORY)
              .filter(value -> !value.isNull())
              .orElseThrow(IllegalArgumentException::new);
      return root.isObject()
              && type instanceof Type.ArrayOf array
              && array.element() instanceof Type.Struct
          ? Collections.singletonList(convert(root, array.element()))
          : convert(root, type);
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException misfit) {
      failIfAsked();
      return type instanceof Type.Struct struct
          ? Row.of(struct.fields(), new Object[struct.fields().size()])
          : null;
    }
  }

  private void failIfAsked() {
    if (call.option(OPTIONS, "mode").filter("FAILFAST"::equalsIgnoreCase).isPresent()) {
      throw new IllegalArgumentException(
          "from_json cannot read '" + call.text(0) + "' as " + call.result());
    }
  }

  private @Nullable Object convert(JsonTree value, Type type) {
    if (value.isNull()) {
      return null;
    } else if (type instanceof Type.Struct struct) {
      return row(require(value, value.isObject()), struct.fields());
    } else if (type instanceof Type.ArrayOf array) {
      return require(value, value.isArray()).parts().stream()
          .map(part -> convert(part, array.element()))
          .toList();
    } else if (type instanceof Type.MapOf map) {
      Map<String, @Nullable Object> entries = new LinkedHashMap<>();
      for (JsonTree part : require(value, value.isObject()).parts()) {
        Object converted = convert(part, map.value());
        if (!entries.containsKey(part.name())) {
          entries.put(part.name(), converted);
        }
      }
      return entries;
    }
    return Optional.ofNullable(simple(value, type)).orElseThrow(IllegalArgumentException::new);
  }

  private Row row(JsonTree object, List<Column> fields) {
    @Nullable Object[] values = new Object[fields.size()];
    for (JsonTree part : object.parts()) {
      for (int i = 0; i < values.length; i++) {
        try {
          if (fields.get(i).name().equals(part.name())) {
            values[i] = convert(part, fields.get(i).type());
          }
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException misfit) {
          failIfAsked();
        }
      }
    }
    return Row.of(fields, values);
  }

  /** Null where the value does not fit. */
  private @Nullable Object simple(JsonTree value, Type type) {
    String text = value.text();
    boolean whole = value.token() == JsonToken.VALUE_NUMBER_INT;
    boolean number = value.token().isNumeric();
    if (type instanceof Type.Decimal) {
      return number || value.isString()
          ? TextValues.read(new BigDecimal(text.replace(",", "")).toString(), type)
          : null;
    }
    return switch ((Type.Simple) type) {
      case STRING -> value.plain();
      case BOOLEAN -> value.token().isBoolean() ? Boolean.valueOf(text) : null;
      // The parser takes a byte up to 255.
      case TINYINT ->
          whole && Integer.parseInt(text) >= Byte.MIN_VALUE && Integer.parseInt(text) <= 255
              ? (Object) (byte) Integer.parseInt(text)
              : null;
      case SMALLINT, INT, BIGINT -> whole ? TextValues.read(text, type) : null;
      case FLOAT, DOUBLE ->
          number || (value.isString() && NOT_FINITE.contains(text))
              ? TextValues.read(text, type)
              : null;
      case BINARY ->
          value.isString() && !text.isEmpty()
              ? Bytes.of(Base64Variants.getDefaultVariant().decode(text))
              : null;
      case DATE -> value.isString() ? time(text, type, "dateFormat") : null;
      case TIMESTAMP ->
          whole
              ? Instant.ofEpochSecond(Long.parseLong(text))
              : value.isString() ? time(text, type, "timestampFormat") : null;
      case TIMESTAMP_NTZ ->
          value.isString() && !text.matches(".*:\\d\\d(\\.\\d*)?\\s*[^\\d.:\\s].*")
              ? time(text, type, "timestampNTZFormat")
              : null;
      case VOID -> null;
    };
  }

  private @Nullable Object time(String text, Type type, String option) {
    Optional<String> pattern = call.option(OPTIONS, option);
    if (pattern.isEmpty()) {
      Object value = TextValues.read(text, type);
      // Early versions of Spark wrote a date as its number of days.
      return value == null && type.equals(Type.DATE)
          ? LocalDate.ofEpochDay(Integer.parseInt(text))
          : value;
    }
    return TimePattern.of(pattern.get())
        .parse(text)
        .map(
            time ->
                type.equals(Type.DATE)
                    ? LocalDate.ofInstant(time, ZoneOffset.UTC)
                    : type.equals(Type.TIMESTAMP)
                        ? (Object) time
                        : LocalDateTime.ofInstant(time, ZoneOffset.UTC))
        .orElse(null);
  }

  private static JsonTree require(JsonTree value, boolean fits) {
    if (!fits) {
      throw new IllegalArgumentException();
    }
    return value;
  }
}
