package io.varve.duckdb.function;

import static java.util.stream.Collectors.joining;

import io.varve.Column;
import io.varve.Type;
import io.varve.duckdb.syntax.Quoting;
import io.varve.duckdb.syntax.Sql;
import io.varve.plan.Expr;
import io.varve.plan.NestedFunction;
import io.varve.plan.Types;
import java.util.List;
import java.util.stream.IntStream;

/** Writes the SQL for each {@link NestedFunction}. */
public final class NestedSql {
  private static final String FROM_ONE =
      "CASE WHEN $0 IS NOT NULL AND $1 = 0 THEN error('element_at counts from 1, not 0')";

  private NestedSql() {}

  public static String toSql(NestedFunction function, Expr.Call call, List<String> operands) {
    return switch (function) {
      case ARRAY -> Sql.cast(Sql.function("list_value", operands), call.type());
      case MAP ->
          Sql.cast(
              "map(" + everyOther(operands, 0) + ", " + everyOther(operands, 1) + ")", call.type());
      case STRUCT -> struct(operands, call.type());
      case FIELD -> field(call, operands.get(0));
      case WIDEN_BY_NAME ->
          CastSql.byName(operands.get(0), call.operands().get(0).type(), call.type());
      case ITEM ->
          Sql.fill(
              "CASE WHEN $0 IS NOT NULL AND ($1 < 0 OR $1 >= len($0)) THEN "
                  + outOfBounds()
                  + " ELSE list_extract($0, $1 + 1) END",
              operands);
      case GET ->
          Sql.fill("CASE WHEN $1 >= 0 THEN list_extract($0, CAST($1 AS BIGINT) + 1) END", operands);
      case ELEMENT_AT ->
          Sql.fill(
              FROM_ONE
                  + " WHEN abs(CAST($1 AS BIGINT)) > len($0) THEN "
                  + outOfBounds()
                  + " ELSE list_extract($0, $1) END",
              operands);
      case TRY_ELEMENT_AT -> Sql.fill(FROM_ONE + " ELSE list_extract($0, $1) END", operands);
      case SIZE ->
          Sql.cast(
              Sql.function(
                  call.operands().get(0).type() instanceof Type.MapOf ? "cardinality" : "len",
                  operands),
              Type.INT);
      case ARRAY_CONTAINS ->
          Sql.fill(
              "CASE WHEN list_contains($0, $1) THEN TRUE WHEN $1 IS NOT NULL AND list_count($0) = len($0) THEN FALSE END",
              operands);
      case ARRAY_POSITION ->
          Sql.fill(
              "CASE WHEN $0 IS NOT NULL AND $1 IS NOT NULL THEN CAST(coalesce(list_position($0, $1), 0) AS BIGINT) END",
              operands);
      case ARRAY_JOIN -> joined(operands.get(0), operands.get(1));
      case ARRAY_DISTINCT ->
          Sql.fill("list_filter($0, lambda e, i: list_position($0, e) = i)", operands);
      case ARRAY_COMPACT -> Sql.fill("list_filter($0, lambda e: e IS NOT NULL)", operands);
      case ARRAY_FILL ->
          Sql.fill(
              "CASE WHEN $1 IS NOT NULL THEN list_transform($0, lambda e: coalesce(e, $1)) END",
              operands);
      case ARRAY_REVERSE ->
          Sql.fill("CASE WHEN $0 IS NOT NULL THEN list_reverse($0) END", operands);
      case SORT_ASCENDING -> sorted(operands.get(0), Types.parts(call.type()).get(0), "ASC");
      case SORT_DESCENDING -> sorted(operands.get(0), Types.parts(call.type()).get(0), "DESC");
      case FLATTEN -> Sql.fill("CASE WHEN list_count($0) = len($0) THEN flatten($0) END", operands);
      case SLICE ->
          Sql.fill(
              "CASE WHEN $0 IS NULL OR $1 IS NULL OR $2 IS NULL THEN NULL WHEN $1 = 0 OR $2 < 0 THEN error('slice needs a start other than 0, and a length of 0 or more')"
                  + " WHEN $1 < -len($0) OR $2 = 0 THEN $0[1:0] ELSE $0[$1:CASE WHEN $1 > 0 THEN -1 ELSE len($0) END + $1 + $2] END",
              operands);
      case SEQUENCE -> Sql.cast(sequence(call, operands), call.type());
      case MAP_KEYS -> Sql.function("map_keys", operands);
      case MAP_VALUES -> Sql.function("map_values", operands);
      case MAP_ENTRIES -> Sql.function("map_entries", operands);
      case MAP_FROM_ARRAYS -> Sql.function("map", operands);
      case LOOK_UP -> Sql.function("map_extract_value", operands);
    };
  }

  private static String sequence(Expr.Call call, List<String> operands) {
    if (call.operands().get(0).type().equals(Type.DATE)) {
      return Sql.fill(
          "generate_series($0, $1, to_days(CASE WHEN $0 <= $1 THEN 1 ELSE -1 END))", operands);
    }
    return Sql.fill(
        operands.size() == 2
            ? "generate_series($0, $1, CASE WHEN $0 <= $1 THEN 1 ELSE -1 END)"
            : "CASE WHEN $2 IS NULL THEN NULL WHEN $0 = $1 THEN [$0] WHEN $0 < $1 AND $2 <= 0 OR $0 > $1 AND $2 >= 0"
                + " THEN error('sequence cannot get from ' || $0 || ' to ' || $1 || ' by ' || $2) ELSE generate_series($0, $1, $2) END",
        operands);
  }

  private static String outOfBounds() {
    return "error('the index ' || $1 || ' is outside an array of ' || len($0) || '; get and try_element_at would give NULL')";
  }

  private static String everyOther(List<String> operands, int first) {
    return IntStream.range(0, operands.size() / 2)
        .mapToObj(i -> operands.get(2 * i + first))
        .collect(joining(", ", "[", "]"));
  }

  public static String struct(List<String> values, Type type) {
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

  public static String field(String struct, Type type, int position) {
    return "struct_extract("
        + struct
        + ", "
        + Quoting.text(((Type.Struct) type).fields().get(position).name())
        + ")";
  }

  /** The elements that are not NULL, with a separator between them. */
  static String joined(String texts, String separator) {
    return Sql.fill(
        "CASE WHEN $0 IS NULL OR $1 IS NULL THEN NULL WHEN list_count($0) = 0 THEN '' ELSE"
            + " substring(list_aggr(list_transform($0, lambda e: $1 || e), 'string_agg', ''), length($1) + 1) END",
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
