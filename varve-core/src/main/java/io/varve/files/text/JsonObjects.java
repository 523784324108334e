package io.varve.files.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import io.varve.files.options.ColumnNames;
import io.varve.files.options.ReadOptions;
import io.varve.files.problems.BadRows;
import io.varve.files.problems.Fault;
import io.varve.files.problems.Limits;
import io.varve.files.problems.UnreadableFileException;
import io.varve.files.records.Line;
import java.io.IOException;
import java.io.Reader;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Splits text into JSON objects, and those into cells. The caller closes the text. */
final class JsonObjects {
  static final JsonFactory FACTORY =
      new JsonFactoryBuilder()
          // Python writes NaN and Infinity so.
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(Limits.JSON_DEPTH)
                  .maxNumberLength(Limits.NUMBER_CHARACTERS)
                  .maxNameLength(Limits.JSON_KEY_CHARACTERS)
                  .maxStringLength(Limits.ROW_CHARACTERS)
                  .build())
          .build();

  private static final String ONE_A_LINE = "write one whole JSON object on each line";
  private static final Fault NO_OBJECT = Fault.beyondRow("is not a JSON object", ONE_A_LINE);
  private static final Fault ARRAY =
      Fault.beyondRow(
          "is not a JSON object, but a JSON array",
          ONE_A_LINE + ", or end the name of a file that is one array of objects in .json");
  private static final Fault TOO_MANY_KEYS =
      Fault.beyondRow(
          "brings the file's keys to more than " + Limits.COLUMNS,
          "nest the keys that vary under one key");
  private static final Fault NEW_KEY =
      Fault.beyondRow("changed while the file was being read", "run the command again");

  private final JsonParser json;
  private final ReadOptions options;
  private final boolean listed;
  private long line;
  private long start;

  /**
   * @param listed whether the objects may be the elements of an array
   */
  JsonObjects(Reader text, ReadOptions options, boolean listed) throws IOException {
    this.listed = listed;
    this.json = FACTORY.createParser(text);
    this.options = options;
  }

  /**
   * The keys of a file.
   *
   * @param all in the order of their first use
   * @param twice the names that two keys of one object make
   */
  record Keys(Set<String> all, Set<String> twice) {}

  /** Reads to the end. */
  Keys keys() throws IOException {
    Map<String, String> names = new LinkedHashMap<>();
    Set<String> twice = new HashSet<>();
    Set<String> ofObject = new HashSet<>();
    try {
      while (startObject()) {
        ofObject.clear();
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
          String name = names.computeIfAbsent(key, ColumnNames::of);
          if (names.size() > Limits.COLUMNS) {
            throw new UnreadableFileException(line, TOO_MANY_KEYS);
          } else if (!ofObject.add(name)) {
            twice.add(name);
          }
          json.nextToken();
          json.skipChildren();
        }
        if (json.currentLocation().getCharOffset() - start > Limits.ROW_CHARACTERS) {
          throw new UnreadableFileException(line, Limits.TOO_LONG);
        }
      }
      return new Keys(names.keySet(), twice);
    } catch (JsonProcessingException e) {
      throw broken(e);
    }
  }

  /** The next object, with each value at its key's position; or null at the end. */
  @Nullable Line next(Map<String, Integer> positions, int width) throws IOException {
    try {
      if (!startObject()) {
        return null;
      }
      @Nullable String[] cells = new String[width];
      @Nullable Object[] values = new Object[width];
      boolean[] seen = new boolean[width];
      for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
        Integer position = positions.get(key);
        if (position == null) {
          throw new UnreadableFileException(line, NEW_KEY);
        }
        JsonToken token = json.nextToken();
        String cell = text(token);
        if (seen[position]) {
          cells[position] = cell == null ? "null" : cell;
          values[position] =
              new Fault(
                  "is the second value of its key",
                  "remove one of the two; or, if they are spelled differently, rename or ignore one as it is written");
        } else if (cell != null) {
          cells[position] = cell;
          values[position] = token.isNumeric() ? number(cell) : Fault.ofUnpaired(cell);
        }
        seen[position] = true;
      }
      return new Line(line, cells, values, null);
    } catch (JsonProcessingException e) {
      throw broken(e);
    }
  }

  /** The next value at the top, as a tree; or null at the end. */
  @Nullable JsonNode nextTree(ObjectReader trees) throws IOException {
    try {
      return nextAtTop() == null ? null : trees.readTree(json);
    } catch (JsonProcessingException e) {
      throw broken(e);
    }
  }

  long line() {
    return line;
  }

  private @Nullable JsonToken nextAtTop() throws IOException {
    JsonToken token = json.nextToken();
    while (listed
        && (token == JsonToken.END_ARRAY
            || (token == JsonToken.START_ARRAY
                && json.getParsingContext().getNestingDepth() == 1))) {
      token = json.nextToken();
    }
    line = json.currentTokenLocation().getLineNr();
    start = json.currentTokenLocation().getCharOffset();
    return token;
  }

  private boolean startObject() throws IOException {
    JsonToken token = nextAtTop();
    if (token != null && token != JsonToken.START_OBJECT) {
      throw new UnreadableFileException(line, token == JsonToken.START_ARRAY ? ARRAY : NO_OBJECT);
    }
    return token != null;
  }

  private @Nullable String text(JsonToken token) throws IOException {
    if (token.isStructStart()) {
      return NestedJson.text(json, !options.lenient());
    }
    return token == JsonToken.VALUE_NULL ? null : Line.cellOf(json.getText(), options.trim());
  }

  /** Null for NaN and Infinity, and for an exponent that no type holds: they convert as text. */
  private @Nullable BigDecimal number(String text) throws IOException {
    int exponent = Math.max(text.indexOf('e'), text.indexOf('E'));
    boolean huge = exponent >= 0 && text.length() - exponent > "e+308".length();
    return huge || Character.isLetter(text.charAt(text.length() - 1))
        ? null
        : json.getDecimalValue();
  }

  private UnreadableFileException broken(JsonProcessingException e) {
    long at =
        json.getParsingContext().inRoot()
                || (listed
                    && json.getParsingContext().getNestingDepth() == 1
                    && json.getParsingContext().inArray())
            ? json.currentLocation().getLineNr()
            : line;
    // Jackson goes on to name its own settings.
    String said = String.valueOf(e.getOriginalMessage()).replaceAll(", from `.*`", "");
    if (e instanceof StreamConstraintsException) {
      return new UnreadableFileException(
          at, Fault.beyondRow("is past a limit: " + said, "shorten or flatten it"));
    }
    String cause = BadRows.shortened(said.replaceFirst("(?s)(: was expecting|: expected).*", ""));
    return new UnreadableFileException(
        at,
        Fault.beyondRow(
            "is not JSON (" + cause + ")",
            ONE_A_LINE + ", or copy the file again if it is cut short"));
  }
}
