package io.varve.table.format;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.varve.Time;
import io.varve.Type;
import io.varve.VarveException;
import java.io.IOException;
import java.util.Locale;
import java.util.function.Function;

/** The records that a table's owner keeps in its properties and state, as JSON. */
public final class StoredJson {
  private static final ObjectMapper JSON =
      new ObjectMapper()
          .registerModules(asText(Time.class, Time::parse), asText(Type.class, Type::parse));

  private StoredJson() {}

  public static String write(Record document) {
    try {
      return JSON.writeValueAsString(document);
    } catch (JsonProcessingException e) {
      throw VarveException.bug("cannot write " + document, e);
    }
  }

  public static <T extends Record> T read(String json, Class<T> type, String table) {
    try {
      return JSON.readValue(json, type);
    } catch (JsonProcessingException e) {
      throw VarveException.data(
          "the %s of %s is damaged: %s"
              .formatted(
                  type.getSimpleName().toLowerCase(Locale.ROOT), table, e.getOriginalMessage()),
          "restore the table to an earlier version, or from a copy");
    }
  }

  private static <T> SimpleModule asText(Class<T> type, Function<String, T> parse) {
    return new SimpleModule(type.getName())
        .addSerializer(type, ToStringSerializer.instance)
        .addDeserializer(
            type,
            new JsonDeserializer<T>() {
              @Override
              public T deserialize(JsonParser parser, DeserializationContext context)
                  throws IOException {
                return parse.apply(parser.getText());
              }
            });
  }
}
