package io.varve.history;

import io.varve.Type;
import io.varve.files.Header;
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
record Offer(String source, List<Header> headers) {
  List<String> names() {
    return headers.stream().map(Header::name).toList();
  }

  /** The history's columns and struct fields that this source has, in the source's order. */
  List<String> parts(Shape schema) {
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
  static Optional<Type> typeOf(String column, List<Offer> sourceSchemas) {
    return sourceSchemas.stream()
        .flatMap(sourceSchema -> sourceSchema.headers().stream())
        .filter(header -> header.name().equals(column))
        .flatMap(header -> header.type().stream())
        .reduce(NestedTypes::merged);
  }
}
