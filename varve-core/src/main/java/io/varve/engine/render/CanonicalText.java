package io.varve.engine.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.Column;
import io.varve.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The SQL of the encoding of values behind {@code hashdiff}, as docs/format.md specifies it. This
 * class has its structure, and each engine supplies its own functions.
 */
public abstract class CanonicalText {
  /** NULL for NULL. */
  public final String of(String value, Type type) {
    return of(value, type, 0);
  }

  /** The fields that are not NULL, in the order of their names' UTF-8 bytes. Never NULL. */
  public final String ofFields(List<Column> fields, List<String> values) {
    return ofFields(fields, values, 0);
  }

  protected abstract String simple(String value, Type.Simple type);

  /** Without zeros at the end of its fraction. */
  protected abstract String decimal(String value, Type.Decimal type);

  protected abstract String literal(String text);

  protected abstract String field(String struct, Column field);

  /** The number of UTF-8 bytes in a text, as something that {@code ||} takes. */
  protected abstract String length(String text);

  /** The texts that are not NULL, one after the other. */
  protected abstract String concat(List<String> texts);

  /**
   * The texts that an expression of {@code element} gives for an array's elements, one after the
   * other.
   */
  protected abstract String joinEach(String array, String element, String text, boolean sorted);

  private String ofFields(List<Column> fields, List<String> values, int depth) {
    Map<byte[], String> parts = new TreeMap<>(Arrays::compareUnsigned);
    for (int i = 0; i < fields.size(); i++) {
      Column field = fields.get(i);
      byte[] name = field.name().getBytes(UTF_8);
      parts.put(
          name,
          literal(name.length + ":" + field.name())
              + " || "
              + framed(values.get(i), field.type(), depth));
    }
    return parts.isEmpty() ? "''" : concat(List.copyOf(parts.values()));
  }

  private String framed(String value, Type type, int depth) {
    String text = of(value, type, depth);
    return length(text) + " || ':' || " + text;
  }

  private String of(String value, Type type, int depth) {
    String each = "e" + depth;
    if (type instanceof Type.Decimal decimal) {
      return decimal(value, decimal);
    } else if (type instanceof Type.ArrayOf array) {
      return joinEach(value, each, element(each, array.element(), depth), false);
    } else if (type instanceof Type.MapOf map) {
      String entry =
          element(each + ".key", map.key(), depth)
              + " || "
              + element(each + ".value", map.value(), depth);
      return joinEach("map_entries(" + value + ")", each, entry, true);
    } else if (type instanceof Type.Struct struct) {
      List<String> fields = struct.fields().stream().map(field -> field(value, field)).toList();
      return "CASE WHEN %s IS NOT NULL THEN %s END"
          .formatted(value, ofFields(struct.fields(), fields, depth));
    }
    return simple(value, (Type.Simple) type);
  }

  private String element(String value, Type type, int depth) {
    return "coalesce(" + framed(value, type, depth + 1) + ", '-')";
  }
}
