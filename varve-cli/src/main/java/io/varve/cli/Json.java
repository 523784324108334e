package io.varve.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import io.varve.Column;
import io.varve.Row;
import io.varve.Type;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rows as a JSON array of objects, one to a line. What JSON has no type for is its exact text. */
final class Json {
  private static final JsonFactory FACTORY =
      new com.fasterxml.jackson.core.JsonFactoryBuilder()
          .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .rootValueSeparator(",\n ")
          .build();

  private Json() {}

  static void write(Iterable<Row> rows, Writer out) throws IOException {
    out.write("[");
    try (JsonGenerator json = FACTORY.createGenerator(out)) {
      for (Row row : rows) {
        value(row, new Type.Struct(row.columns()), json);
      }
    }
    out.write("]\n");
  }

  private static void value(@Nullable Object value, Type type, JsonGenerator json)
      throws IOException {
    if (value instanceof Row row) {
      json.writeStartObject();
      for (int i = 0; i < row.columns().size(); i++) {
        json.writeFieldName(row.columns().get(i).name());
        value(row.get(i), row.columns().get(i).type(), json);
      }
      json.writeEndObject();
    } else if (value instanceof List<?> list && type instanceof Type.ArrayOf array) {
      json.writeStartArray();
      for (Object element : list) {
        value(element, array.element(), json);
      }
      json.writeEndArray();
    } else if (value instanceof Map<?, ?> entries && type instanceof Type.MapOf map) {
      json.writeStartObject();
      for (Map.Entry<?, ?> entry : entries.entrySet()) {
        json.writeFieldName(text(entry.getKey(), map.key()));
        value(entry.getValue(), map.value(), json);
      }
      json.writeEndObject();
    } else if (value == null || value instanceof Number || value instanceof Boolean) {
      json.writeObject(value);
    } else {
      json.writeString(text(value, type));
    }
  }

  private static String text(Object value, Type type) {
    return String.valueOf(Row.of(List.of(new Column("value", type)), value).text(0));
  }
}
