package io.varve.function.value;

import com.fasterxml.jackson.core.JsonToken;
import io.varve.Column;
import io.varve.Type;
import io.varve.plan.Types;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** {@code schema_of_json}. */
public final class JsonSchemas {
  private JsonSchemas() {}

  /** Empty if the text is not JSON. */
  public static Optional<Type> of(String json) {
    return JsonTree.parse(json, JsonTree.FACTORY).map(root -> settled(of(root)));
  }

  private static Type of(JsonTree value) {
    if (value.isArray()) {
      return new Type.ArrayOf(
          value.parts().stream().map(JsonSchemas::of).reduce(Type.VOID, JsonSchemas::merged));
    } else if (value.isObject()) {
      return struct(value.parts().stream().map(part -> new Column(part.name(), of(part))));
    } else if (value.token() == JsonToken.VALUE_NUMBER_INT) {
      BigDecimal number = new BigDecimal(value.text());
      return number.unscaledValue().bitLength() < Long.SIZE
          ? Type.BIGINT
          : number.precision() <= Type.Decimal.MAX_PRECISION
              ? new Type.Decimal(number.precision(), 0)
              : Type.DOUBLE;
    }
    return value.token().isNumeric()
        ? Type.DOUBLE
        : value.token().isBoolean()
            ? Type.BOOLEAN
            : value.isNull() || value.text().isEmpty() ? Type.VOID : Type.STRING;
  }

  private static Type struct(Stream<Column> fields) {
    Map<String, Type> types = new TreeMap<>();
    fields.forEach(field -> types.merge(field.name(), field.type(), JsonSchemas::merged));
    return new Type.Struct(
        types.entrySet().stream()
            .map(field -> new Column(field.getKey(), field.getValue()))
            .toList());
  }

  private static Type merged(Type a, Type b) {
    if (a.equals(b) || a.equals(Type.VOID) || b.equals(Type.VOID)) {
      return a.equals(Type.VOID) ? b : a;
    } else if (a instanceof Type.Struct x && b instanceof Type.Struct y) {
      return struct(Stream.concat(x.fields().stream(), y.fields().stream()));
    } else if (a instanceof Type.ArrayOf x && b instanceof Type.ArrayOf y) {
      return new Type.ArrayOf(merged(x.element(), y.element()));
    }
    return Types.isNumeric(a) && Types.isNumeric(b)
        ? Types.widest(a, b).orElse(Type.DOUBLE)
        : Type.STRING;
  }

  /** What had only nulls is text. */
  private static Type settled(Type type) {
    return type.equals(Type.VOID) ? Type.STRING : Types.mapParts(type, JsonSchemas::settled);
  }
}
