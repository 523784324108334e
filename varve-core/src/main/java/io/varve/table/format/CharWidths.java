package io.varve.table.format;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The widths of a column's texts, in the order of its type. The log calls a CHAR a string, and
 * Spark notes the declared type on the column, as in {@code struct<a:char(3),b:array<string>>}.
 */
final class CharWidths {
  static final String NOTE = "__CHAR_VARCHAR_TYPE_STRING";

  /** A colon follows the name of a field, and never a type. */
  private static final Pattern TEXT =
      Pattern.compile(
          "(?i)(?:^|[<:,])\\s*(?:char\\((\\d{1,9})\\)|varchar\\(\\d+\\)|string)(?=$|[>,])");

  private final Deque<OptionalInt> widths = new ArrayDeque<>();

  static boolean isText(JsonNode type) {
    return type.asText().equals("string");
  }

  /** Those of a field's texts: by its own note, or else by that of the column around it. */
  CharWidths within(JsonNode field) {
    List<OptionalInt> noted =
        TEXT.matcher(field.path("metadata").path(NOTE).asText())
            .results()
            .map(
                text ->
                    text.group(1) == null
                        ? OptionalInt.empty()
                        : OptionalInt.of(Integer.parseInt(text.group(1))))
            .toList();
    int texts = texts(field.path("type"));
    CharWidths inner = new CharWidths();
    for (int i = 0; i < texts; i++) {
      OptionalInt outer = next();
      inner.widths.add(noted.size() == texts ? noted.get(i) : outer);
    }
    return inner;
  }

  /** Takes that of the next text, which is empty unless it is a CHAR. */
  OptionalInt next() {
    return widths.isEmpty() ? OptionalInt.empty() : widths.remove();
  }

  private static int texts(JsonNode type) {
    if (!type.isObject()) {
      return isText(type) ? 1 : 0;
    }
    return Stream.concat(
            type.path("fields").valueStream().map(field -> field.path("type")),
            Stream.of("elementType", "keyType", "valueType").map(type::path))
        .mapToInt(CharWidths::texts)
        .sum();
  }
}
