package io.varve.function;

import static io.varve.Type.INT;
import static io.varve.function.FunctionTable.MANY;
import static io.varve.function.FunctionTable.apply;
import static io.varve.function.FunctionTable.call;
import static io.varve.function.FunctionTable.integer;
import static io.varve.function.FunctionTable.when;
import static io.varve.plan.Iteration.filter;
import static io.varve.plan.Iteration.let;
import static io.varve.plan.Iteration.transform;

import io.varve.Type;
import io.varve.plan.Expr;
import io.varve.plan.NestedFunction;
import io.varve.plan.Positions;
import io.varve.plan.Types;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Functions that make an array or a map out of others, element by element. */
final class ArrayEdits {
  private ArrayEdits() {}

  static void addTo(FunctionTable table) {
    table.add(
        "array_append",
        2,
        2,
        a -> withElement(a, 1, (array, item) -> apply("concat", array, apply("array", item))));
    table.add(
        "array_prepend",
        2,
        2,
        a -> withElement(a, 1, (array, item) -> apply("concat", apply("array", item), array)));
    table.add(
        "array_insert",
        3,
        3,
        a ->
            withElement(
                a,
                2,
                (array, item) ->
                    let(
                        array,
                        a.integer(1),
                        (elements, position) -> insert(elements, position, item))));
    table.add(
        "array_remove",
        2,
        2,
        a ->
            withElement(
                a,
                1,
                (array, item) ->
                    let(
                        item,
                        unwanted ->
                            when(
                                unwanted.isNotNull(),
                                filter(array, element -> apply("<=>", element, unwanted).not())))));
    table.add(
        "array_repeat",
        2,
        2,
        a -> let(a.get(0), item -> transform(positions(a.integer(1)), position -> item)));
    table.add(
        "array_intersect",
        2,
        2,
        a ->
            ofBoth(
                a,
                (x, y) ->
                    when(
                        y.isNotNull(),
                        filter(apply("array_distinct", x), element -> has(y, element)))));
    table.add(
        "array_except",
        2,
        2,
        a ->
            ofBoth(
                a,
                (x, y) ->
                    when(
                        y.isNotNull(),
                        filter(apply("array_distinct", x), element -> has(y, element).not()))));
    table.add(
        "arrays_overlap",
        2,
        2,
        a ->
            ofBoth(
                a,
                (x, y) ->
                    when(
                        x.isNotNull().and(y.isNotNull()),
                        new Expr.If(
                            isEmpty(y),
                            Expr.of(false),
                            HigherOrder.exists(
                                x, element -> apply("array_contains", y, element))))));
    table.add("arrays_zip", 1, MANY, ArrayEdits::zip);
    table.add("map_concat", 1, MANY, ArrayEdits::concat);
    table.add(
        "map_from_entries",
        1,
        1,
        a -> {
          a.require(a.element(0) instanceof Type.Struct && Types.parts(a.element(0)).size() == 2);
          return let(
              a.get(0),
              entries -> when(has(entries, Expr.nullOf(a.element(0))).not(), toMap(entries)));
        });
  }

  /** From 0 up to a count, and none if that is not positive. */
  static Expr positions(Expr count) {
    Type type = new Type.ArrayOf(INT);
    return let(
        count,
        n ->
            new Expr.If(
                n.atMost(integer(0)),
                new Expr.Literal(List.of(), type),
                apply("sequence", integer(0), apply("-", n, integer(1)))));
  }

  /** Of an array of structs with two fields. */
  static Expr toMap(Expr array) {
    return let(
        array,
        entries ->
            apply(
                "map_from_arrays",
                transform(entries, entry -> part(entry, 0)),
                transform(entries, entry -> part(entry, 1))));
  }

  /** A struct's field by its position. */
  static Expr part(Expr struct, int position) {
    return call(
        NestedFunction.FIELD, Types.parts(struct.type()).get(position), struct, integer(position));
  }

  static Expr isEmpty(Expr array) {
    return apply("size", array).equalTo(integer(0));
  }

  /** Whether an array has an element, with NULL matching NULL. */
  private static Expr has(Expr array, Expr element) {
    Expr hasNull = apply("size", apply("array_compact", array)).lessThan(apply("size", array));
    return element instanceof Expr.Literal || element.type().equals(Type.VOID)
        ? hasNull
        : new Expr.If(
            element.isNull(),
            hasNull,
            apply("array_contains", array, element).orElse(Expr.of(false)));
  }

  private static Expr withElement(Arguments a, int i, BinaryOperator<Expr> edit) {
    Type common = a.with(Expr.nullOf(a.element(0)), a.get(i)).unifiedStrictly().get(0).type();
    return edit.apply(a.as(0, new Type.ArrayOf(common)), a.as(i, common));
  }

  private static Expr ofBoth(Arguments a, BinaryOperator<Expr> body) {
    Type common =
        a.with(Expr.nullOf(a.element(0)), Expr.nullOf(a.element(1)))
            .unifiedStrictly()
            .get(0)
            .type();
    a.require(Types.isComparable(common));
    return let(a.as(0, new Type.ArrayOf(common)), a.as(1, new Type.ArrayOf(common)), body);
  }

  /** A position beyond either end leaves NULLs between. */
  private static Expr insert(Expr array, Expr position, Expr item) {
    Expr size = apply("size", array);
    Expr index =
        new Expr.If(
            integer(0).lessThan(position),
            apply("-", position, integer(1)),
            apply("+", apply("+", size, position), integer(1)));
    Expr inserted =
        let(
            index,
            item,
            (at, value) -> {
              Expr first = apply("least", at, integer(0));
              Expr count = apply("+", apply("-", apply("greatest", at, size), first), integer(1));
              return transform(
                  transform(positions(count), i -> apply("+", i, first)),
                  i ->
                      new Expr.If(
                          i.equalTo(at),
                          value,
                          apply(
                              "get",
                              array,
                              new Expr.If(i.lessThan(at), i, apply("-", i, integer(1))))));
            });
    return when(
        array.isNotNull().and(position.isNotNull()),
        Functions.failUnless(
            position.equalTo(integer(0)).not(), inserted, "array_insert counts from 1, not 0"));
  }

  /** The fields are named by their positions. */
  private static Expr zip(Arguments a) {
    return let(
        Functions.call("struct", a.operands()),
        all -> {
          List<Expr> arrays =
              IntStream.range(0, a.size())
                  .mapToObj(i -> a.with(part(all, i)).as(0, new Type.ArrayOf(a.element(i))))
                  .toList();
          Expr longest =
              Functions.call(
                  "greatest",
                  Positions.concat(
                      arrays.stream().map(array -> apply("size", array)).toList(),
                      List.of(integer(0))));
          return when(
              Expr.all(arrays.stream().map(Expr::isNotNull).toList()),
              transform(
                  positions(longest),
                  at ->
                      Functions.call(
                          "named_struct",
                          IntStream.range(0, a.size())
                              .boxed()
                              .flatMap(
                                  i ->
                                      Stream.of(
                                          Expr.of(i.toString()), apply("get", arrays.get(i), at)))
                              .toList())));
        });
  }

  private static Expr concat(Arguments a) {
    List<Expr> maps = a.unified();
    a.require(maps.get(0).type() instanceof Type.MapOf);
    return toMap(
        Functions.call("concat", maps.stream().map(map -> apply("map_entries", map)).toList()));
  }
}
