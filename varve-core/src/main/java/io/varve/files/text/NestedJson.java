package io.varve.files.text;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/**
 * The canonical text of a JSON array or object: no spaces, numbers as written, and keys in order.
 */
public final class NestedJson {
  private NestedJson() {}

  /** What an array or object that was stored with its keys as written is read as now. */
  public static Optional<String> sorted(String stored) {
    try (JsonParser json = JsonObjects.FACTORY.createParser(stored)) {
      JsonToken first = json.nextToken();
      Optional<String> sorted =
          first != null && first.isStructStart() ? Optional.of(text(json, true)) : Optional.empty();
      // Text that only looks like JSON has spaces, or more after it.
      return sorted.filter(text -> text.length() == stored.length());
    } catch (IOException notJson) {
      return Optional.empty();
    }
  }

  /** Reads the value that starts at the current token. */
  static String text(JsonParser json, boolean sorted) throws IOException {
    JsonToken token = json.currentToken();
    if (token == JsonToken.START_ARRAY) {
      StringJoiner elements = new StringJoiner(",", "[", "]");
      while (json.nextToken() != JsonToken.END_ARRAY) {
        elements.add(text(json, sorted));
      }
      return elements.toString();
    } else if (token == JsonToken.START_OBJECT) {
      List<Map.Entry<String, String>> members = new ArrayList<>();
      for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
        json.nextToken();
        members.add(Map.entry(key, text(json, sorted)));
      }
      if (sorted) {
        members.sort(Map.Entry.comparingByKey());
      }
      return members.stream()
          .map(member -> quoted(member.getKey()) + ":" + member.getValue())
          .collect(joining(",", "{", "}"));
    }
    return token == JsonToken.VALUE_STRING ? quoted(json.getText()) : json.getText();
  }

  private static String quoted(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    JsonStringEncoder.getInstance().quoteAsString(text, quoted);
    return quoted.append('"').toString();
  }
}
