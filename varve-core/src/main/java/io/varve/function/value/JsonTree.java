package io.varve.function.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One JSON value, as Spark's parser takes it. An object keeps its order and any repeated names.
 *
 * @param name its name in the object around it, or else empty
 * @param text of a value that has no parts
 */
record JsonTree(String name, JsonToken token, String text, List<JsonTree> parts) {
  static final JsonFactory FACTORY = factory(false);

  /** The functions that take a path also let control characters stand in a string. */
  static final JsonFactory LENIENT = factory(true);

  interface Writing {
    void to(JsonGenerator out) throws IOException;
  }

  private static JsonFactory factory(boolean controls) {
    return JsonFactory.builder()
        .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES)
        .configure(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS, controls)
        .configure(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS, !controls)
        .streamReadConstraints(
            StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
        .build();
  }

  /**
   * The first value of the text, whatever follows it. Empty if it is malformed or there is none.
   */
  static Optional<JsonTree> parse(String json, JsonFactory factory) {
    try (JsonParser in = factory.createParser(json)) {
      return in.nextToken() == null ? Optional.empty() : Optional.of(read(in, ""));
    } catch (IOException malformed) {
      return Optional.empty();
    }
  }

  private static JsonTree read(JsonParser in, String name) throws IOException {
    JsonToken token = in.currentToken();
    if (!token.isStructStart()) {
      return new JsonTree(name, token, in.getText(), List.of());
    }
    List<JsonTree> parts = new ArrayList<>();
    while (!in.nextToken().isStructEnd()) {
      String field = token == JsonToken.START_OBJECT ? in.currentName() : "";
      if (token == JsonToken.START_OBJECT) {
        in.nextToken();
      }
      parts.add(read(in, field));
    }
    return new JsonTree(name, token, "", parts);
  }

  /**
   * @param asBytes whether a character beyond 16 bits is escaped, as it is where Spark writes to
   *     bytes
   */
  static String written(boolean asBytes, Writing writing) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    StringWriter characters = new StringWriter();
    try (JsonGenerator out =
        asBytes ? FACTORY.createGenerator(bytes) : FACTORY.createGenerator(characters)) {
      writing.to(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return asBytes ? bytes.toString(UTF_8) : characters.toString();
  }

  boolean isObject() {
    return token == JsonToken.START_OBJECT;
  }

  boolean isArray() {
    return token == JsonToken.START_ARRAY;
  }

  boolean isString() {
    return token == JsonToken.VALUE_STRING;
  }

  boolean isNull() {
    return token == JsonToken.VALUE_NULL;
  }

  /** A string without its quotes, and anything else as compact JSON. */
  String plain() {
    return isString() ? text : written(true, this::writeTo);
  }

  void writeTo(JsonGenerator out) throws IOException {
    if (isObject()) {
      out.writeStartObject();
      for (JsonTree part : parts) {
        out.writeFieldName(part.name);
        part.writeTo(out);
      }
      out.writeEndObject();
    } else if (isArray()) {
      out.writeStartArray();
      for (JsonTree part : parts) {
        part.writeTo(out);
      }
      out.writeEndArray();
    } else if (isString()) {
      out.writeString(text);
    } else if (token == JsonToken.VALUE_NUMBER_FLOAT) {
      out.writeNumber(real());
    } else {
      out.writeRawValue(text.equals("-0") ? "0" : text);
    }
  }

  double real() {
    return Double.parseDouble(text.replace("INF", "Infinity"));
  }
}
