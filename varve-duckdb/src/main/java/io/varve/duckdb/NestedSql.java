package io.varve.duckdb;

import static java.util.stream.Collectors.joining;

import io.varve.Column;
import io.varve.Type;
import io.varve.plan.Expr;
import io.varve.plan.NestedFunction;
import io.varve.plan.Types;
import java.util.List;
import java.util.stream.IntStream;

/** Spells each {@link NestedFunction}. */
final class NestedSql {
  private NestedSql() {}

  static String spell(NestedFunction function, Expr.Call call, List<String> operands) {
    return switch (function) {
      case ARRAY -> Sql.cast(Sql.function("list_value", operands), call.type());
      case MAP ->
          Sql.cast(
              "map(" + everyOther(operands, 0) + ", " + everyOther(operands, 1) + ")", call.type());
      case STRUCT -> struct(operands, call.type());
      case FIELD -> field(call, operands.get(0));
      case ITEM ->
          Sql.fill(
              "CASE WHEN $0 IS NOT NULL AND ($1 < 0 OR $1 >= len($0)) THEN "
                  + outOfBounds()
                  + " ELSE list_extract($0, $1 + 1) END",
              operands);
      case LOOK_UP -> Sql.function("map_extract_value", operands);
    };
  }

  private static String outOfBounds() {
    return "error('the index ' || $1 || ' is outside an array of ' || len($0) || '; get and try_element_at would give NULL')";
  }

  private static String everyOther(List<String> operands, int first) {
    return IntStream.range(0, operands.size() / 2)
        .mapToObj(i -> operands.get(2 * i + first))
        .collect(joining(", ", "[", "]"));
  }

  static String struct(List<String> values, Type type) {
    List<Column> fields = ((Type.Struct) type).fields();
    return IntStream.range(0, values.size())
        .mapToObj(i -> Quoting.text(fields.get(i).name()) + ": " + values.get(i))
        .collect(joining(", ", "{", "}"));
  }

  private static String field(Expr.Call call, String value) {
    int position = (Integer) Sql.constant(call, 1);
    Type owner = call.operands().get(0).type();
    return owner instanceof Type.ArrayOf array
        ? "list_transform(" + value + ", lambda e: " + field("e", array.element(), position) + ")"
        : field(value, owner, position);
  }

  static String field(String struct, Type type, int position) {
    return "struct_extract("
        + struct
        + ", "
        + Quoting.text(((Type.Struct) type).fields().get(position).name())
        + ")";
  }

  /** The elements that are not NULL, with a separator between them. */
  static String joined(String texts, String separator) {
    return Sql.fill(
        "CASE WHEN $0 IS NOT NULL AND $1 IS NOT NULL THEN coalesce(list_reduce(list_filter($0, lambda e: e IS NOT NULL), lambda a, b: a || $1 || b), '') END"
            .replace(
                "list_reduce(list_filter($0, lambda e: e IS NOT NULL), lambda a, b: a || $1 || b)",
                "CASE WHEN list_count($0) > 0 THEN list_reduce(list_filter($0, lambda e: e IS NOT NULL), lambda a, b: a || $1 || b) END"),
        texts,
        separator);
  }

  /**
   * What sorts as Spark sorts the value. Inside an array or struct, NULL is lowest, not highest.
   */
  static String orderKey(String value, Type type) {
    if (type instanceof Type.ArrayOf array) {
      return "list_transform(" + value + ", lambda e: " + flagged("e", array.element()) + ")";
    } else if (!(type instanceof Type.Struct)) {
      return value;
    }
    List<Type> parts = Types.parts(type);
    return Sql.let(
        value,
        struct ->
            IntStream.range(0, parts.size())
                .mapToObj(i -> "'f" + i + "': " + flagged(field(struct, type, i), parts.get(i)))
                .collect(joining(", ", "CASE WHEN " + struct + " IS NOT NULL THEN {", "} END")));
  }

  private static String flagged(String value, Type type) {
    return "{'known': " + value + " IS NOT NULL, 'key': " + orderKey(value, type) + "}";
  }

  /** NULL is lowest. */
  static String sorted(String list, Type element, String direction) {
    String order = "'" + direction + "', 'NULLS " + (direction.equals("ASC") ? "FIRST'" : "LAST'");
    return Types.isNested(element)
        ? Sql.let(
            list,
            v ->
                "list_select("
                    + v
                    + ", list_grade_up(list_transform("
                    + v
                    + ", lambda e: "
                    + orderKey("e", element)
                    + "), "
                    + order
                    + "))")
        : "list_sort(" + list + ", " + order + ")";
  }
}
