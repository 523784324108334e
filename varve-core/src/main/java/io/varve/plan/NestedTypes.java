package io.varve.plan;

import io.varve.Column;
import io.varve.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Nested types whose structs are matched by their fields' names, as rows are by their columns'. */
public final class NestedTypes {
  private NestedTypes() {}

  /**
   * The type that holds the values of both, or else the first. A struct keeps its order, and new
   * fields follow.
   */
  public static Type merged(Type known, Type offered) {
    if (known instanceof Type.ArrayOf a && offered instanceof Type.ArrayOf b) {
      return new Type.ArrayOf(merged(a.element(), b.element()));
    } else if (known instanceof Type.MapOf a && offered instanceof Type.MapOf b) {
      return new Type.MapOf(merged(a.key(), b.key()), merged(a.value(), b.value()));
    } else if (known instanceof Type.Struct a && offered instanceof Type.Struct b) {
      List<Column> fields = new ArrayList<>();
      for (Column field : a.fields()) {
        fields.add(
            field(b, field.name())
                .map(other -> new Column(field.name(), merged(field.type(), other.type())))
                .orElse(field));
      }
      b.fields().stream().filter(field -> field(a, field.name()).isEmpty()).forEach(fields::add);
      return new Type.Struct(fields);
    }
    return Types.widest(known, offered).orElse(known);
  }

  /** Whether one nested type holds every value of another, once fields are matched by name. */
  public static boolean widens(Type from, Type to) {
    if (from instanceof Type.Struct a && to instanceof Type.Struct b) {
      return a.fields().stream()
          .allMatch(
              field ->
                  field(b, field.name())
                      .filter(other -> widens(field.type(), other.type()))
                      .isPresent());
    } else if (Types.isNested(from) && from.getClass() == to.getClass()) {
      return IntStream.range(0, Types.parts(from).size())
          .allMatch(i -> widens(Types.parts(from).get(i), Types.parts(to).get(i)));
    }
    return Types.widest(from, to).equals(Optional.of(to));
  }

  public static Optional<Column> field(Type.Struct struct, String name) {
    return struct.fields().stream()
        .filter(field -> field.name().equalsIgnoreCase(name))
        .findFirst();
  }

  /**
   * The fields of all structs within a column, as {@code column.field}, that another type has too.
   */
  public static List<String> fieldsIn(String column, Type type, Type other) {
    List<String> paths = new ArrayList<>();
    if (type instanceof Type.Struct own && other instanceof Type.Struct others) {
      for (Column field : own.fields()) {
        String path = column + "." + field.name();
        field(others, field.name())
            .ifPresent(
                same -> {
                  paths.add(path);
                  paths.addAll(fieldsIn(path, field.type(), same.type()));
                });
      }
    } else if (type.getClass() == other.getClass()) {
      for (int i = 0; i < Types.parts(type).size(); i++) {
        paths.addAll(fieldsIn(column, Types.parts(type).get(i), Types.parts(other).get(i)));
      }
    }
    return paths;
  }

  /** The same, of all its fields. */
  public static List<String> fields(String column, Type type) {
    return fieldsIn(column, type, type);
  }

  /** Those of its fields that the other type lacks. */
  public static List<String> fieldsLacking(String column, Type type, Type other) {
    List<String> shared = fieldsIn(column, type, other);
    return fields(column, type).stream().filter(field -> !shared.contains(field)).toList();
  }
}
