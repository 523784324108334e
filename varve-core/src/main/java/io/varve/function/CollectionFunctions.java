package io.varve.function;

import static io.varve.function.FunctionTable.call;
import static io.varve.function.FunctionTable.integer;

import io.varve.Column;
import io.varve.Type;
import io.varve.plan.Expr;
import io.varve.plan.NestedFunction;
import io.varve.plan.Scalar;
import io.varve.plan.Types;
import java.util.List;

/** Functions of whole arrays and maps. */
final class CollectionFunctions {
  private CollectionFunctions() {}

  static void addTo(FunctionTable table) {
    table.add(
        "size cardinality",
        1,
        1,
        a ->
            call(
                NestedFunction.SIZE,
                Type.INT,
                a.type(0) instanceof Type.MapOf ? a.get(0) : array(a)));
    table.add("array_size", 1, 1, a -> call(NestedFunction.SIZE, Type.INT, array(a)));
    table.add("get", 2, 2, a -> call(NestedFunction.GET, element(a), a.get(0), a.integer(1)));
    table.add("element_at", 2, 2, a -> elementAt(NestedFunction.ELEMENT_AT, a));
    table.add("try_element_at", 2, 2, a -> elementAt(NestedFunction.TRY_ELEMENT_AT, a));
    table.add("array_contains", 2, 2, a -> search(NestedFunction.ARRAY_CONTAINS, Type.BOOLEAN, a));
    table.add("array_position", 2, 2, a -> search(NestedFunction.ARRAY_POSITION, Type.BIGINT, a));
    table.add("array_join", 2, 3, CollectionFunctions::join);
    table.add("array_distinct", 1, 1, CollectionFunctions::distinct);
    table.add("array_union", 2, 2, CollectionFunctions::union);
    table.add("array_compact", 1, 1, CollectionFunctions::compact);
    table.add(
        "sort_array", 1, 2, a -> sort(a, a.size() == 1 || (Boolean) a.constant(1, Type.BOOLEAN)));
    table.add(
        "array_min",
        1,
        1,
        a -> call(NestedFunction.GET, element(a), sort(a.with(compact(a)), true), integer(0)));
    table.add(
        "array_max", 1, 1, a -> call(NestedFunction.GET, element(a), sort(a, false), integer(0)));
    table.add("flatten", 1, 1, CollectionFunctions::flatten);
    table.add(
        "slice",
        3,
        3,
        a -> call(NestedFunction.SLICE, a.type(0), array(a), a.integer(1), a.integer(2)));
    table.add("sequence", 2, 3, CollectionFunctions::sequence);
    table.add("map_keys", 1, 1, CollectionFunctions::keys);
    table.add(
        "map_values",
        1,
        1,
        a -> call(NestedFunction.MAP_VALUES, new Type.ArrayOf(map(a).value()), a.get(0)));
    table.add("map_entries", 1, 1, CollectionFunctions::entries);
    table.add(
        "map_contains_key",
        2,
        2,
        a -> search(NestedFunction.ARRAY_CONTAINS, Type.BOOLEAN, a.with(keys(a), a.get(1))));
    table.add(
        "map_from_arrays",
        2,
        2,
        a ->
            call(
                NestedFunction.MAP_FROM_ARRAYS,
                new Type.MapOf(element(a), element(a.from(1))),
                a.get(0),
                a.get(1)));
  }

  private static Expr array(Arguments a) {
    a.require(a.type(0) instanceof Type.ArrayOf);
    return a.get(0);
  }

  private static Type element(Arguments a) {
    return ((Type.ArrayOf) array(a).type()).element();
  }

  private static Type.MapOf map(Arguments a) {
    return a.map(0);
  }

  static Expr concat(Arguments a) {
    return flatten(a.with(NestedFunctions.array(a)));
  }

  private static Expr flatten(Arguments a) {
    a.require(element(a) instanceof Type.ArrayOf);
    return call(NestedFunction.FLATTEN, element(a), a.get(0));
  }

  private static Expr elementAt(Scalar function, Arguments a) {
    return a.type(0) instanceof Type.MapOf
        ? NestedFunctions.item(a)
        : call(function, element(a), a.get(0), a.integer(1));
  }

  private static Expr search(Scalar function, Type result, Arguments a) {
    Type common = a.with(Expr.nullOf(element(a)), a.get(1)).unifiedStrictly().get(0).type();
    a.require(Types.isComparable(common) && !a.type(1).equals(Type.VOID));
    return call(function, result, a.as(0, new Type.ArrayOf(common)), a.as(1, common));
  }

  private static Expr join(Arguments a) {
    Type texts = new Type.ArrayOf(Type.STRING);
    Expr array =
        a.size() > 2
            ? call(NestedFunction.ARRAY_FILL, texts, a.as(0, texts), a.text(2))
            : a.as(0, texts);
    return call(NestedFunction.ARRAY_JOIN, Type.STRING, array, a.text(1));
  }

  private static Expr distinct(Arguments a) {
    a.require(Types.isComparable(element(a)));
    return call(NestedFunction.ARRAY_DISTINCT, a.type(0), a.get(0));
  }

  private static Expr union(Arguments a) {
    a.require(element(a).equals(Type.STRING) == element(a.from(1)).equals(Type.STRING));
    return distinct(a.with(concat(a)));
  }

  private static Expr compact(Arguments a) {
    return call(NestedFunction.ARRAY_COMPACT, a.type(0), array(a));
  }

  private static Expr sort(Arguments a, boolean ascending) {
    a.require(Types.isComparable(element(a)));
    return call(
        ascending ? NestedFunction.SORT_ASCENDING : NestedFunction.SORT_DESCENDING,
        a.type(0),
        a.get(0));
  }

  private static Expr sequence(Arguments a) {
    if (Types.isTime(a.type(0))
        && (a.size() == 3 || !a.type(0).equals(Type.DATE) || !a.type(1).equals(Type.DATE))) {
      return IntervalFunctions.sequence(a);
    }
    List<Expr> bounds = a.unifiedStrictly();
    Type type = bounds.get(0).type();
    a.require(Types.isIntegral(type) || (type.equals(Type.DATE) && a.size() == 2));
    return new Expr.Call(NestedFunction.SEQUENCE, bounds, new Type.ArrayOf(type));
  }

  private static Expr keys(Arguments a) {
    return call(NestedFunction.MAP_KEYS, new Type.ArrayOf(map(a).key()), a.get(0));
  }

  private static Expr entries(Arguments a) {
    Type entry =
        new Type.Struct(
            List.of(new Column("key", map(a).key()), new Column("value", map(a).value())));
    return call(NestedFunction.MAP_ENTRIES, new Type.ArrayOf(entry), a.get(0));
  }
}
