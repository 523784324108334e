package io.varve.history.validate;

import io.varve.Type;
import io.varve.files.records.Header;
import io.varve.history.definition.HistorySchema;
import io.varve.plan.NestedTypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The columns that one file or table has.
 *
 * @param source what messages call it
 */
public record SourceSchema(String source, List<Header> headers) {
  public List<String> names() {
    return headers.stream().map(Header::name).toList();
  }

  /** The history's columns and struct fields that this source has, in the source's order. */
  public List<String> parts(HistorySchema schema) {
    Map<String, Type> types = new HashMap<>();
    schema.data().forEach(column -> types.put(column.name(), column.type()));
    List<String> parts = new ArrayList<>();
    for (Header header : headers) {
      Type type = types.get(header.name());
      if (type != null) {
        parts.add(header.name());
        parts.addAll(NestedTypes.fieldsIn(header.name(), type, header.type().orElse(type)));
      }
    }
    return parts;
  }

  /** The narrowest type that holds a column's values in all of these, or else the first's. */
  public static Optional<Type> typeOf(String column, List<SourceSchema> sourceSchemas) {
    return sourceSchemas.stream()
        .flatMap(sourceSchema -> sourceSchema.headers().stream())
        .filter(header -> header.name().equals(column))
        .flatMap(header -> header.type().stream())
        .reduce(NestedTypes::merged);
  }
}
