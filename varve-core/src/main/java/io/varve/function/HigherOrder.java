package io.varve.function;

import static io.varve.Type.INT;
import static io.varve.function.FunctionTable.apply;
import static io.varve.function.FunctionTable.call;
import static io.varve.function.FunctionTable.integer;
import static io.varve.function.FunctionTable.when;
import static io.varve.plan.Iteration.filter;
import static io.varve.plan.Iteration.let;
import static io.varve.plan.Iteration.reduce;
import static io.varve.plan.Iteration.transform;

import io.varve.Type;
import io.varve.VarveException;
import io.varve.plan.Expr;
import io.varve.plan.Operator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The functions that take lambdas, in terms of the three kinds of {@link Iteration}. */
record HigherOrder(Arguments a, List<Lambda> lambdas) {
  private record Entry(int operands, int mostLambdas, Function<HigherOrder, Expr> rule) {}

  private static final Map<String, Entry> ENTRIES =
      Map.ofEntries(
          Map.entry("transform", new Entry(1, 1, c -> transform(c.array(0), c::ofElement))),
          Map.entry(
              "filter",
              new Entry(
                  1,
                  1,
                  c ->
                      filter(
                          c.array(0),
                          (element, position) -> c.condition(c.ofElement(element, position))))),
          Map.entry(
              "exists",
              new Entry(1, 1, c -> exists(c.array(0), element -> c.condition(c.body(0, element))))),
          Map.entry(
              "forall",
              new Entry(
                  1,
                  1,
                  c -> exists(c.array(0), element -> c.condition(c.body(0, element)).not()).not())),
          Map.entry("aggregate", new Entry(2, 2, HigherOrder::aggregate)),
          Map.entry("reduce", new Entry(2, 2, HigherOrder::aggregate)),
          Map.entry(
              "zip_with",
              new Entry(
                  2,
                  1,
                  c ->
                      transform(
                          apply("arrays_zip", c.array(0), c.array(1)), pair -> c.ofPair(pair)))),
          Map.entry("array_sort", new Entry(1, 1, HigherOrder::sort)),
          Map.entry(
              "map_filter",
              new Entry(
                  1,
                  1,
                  c ->
                      ArrayEdits.toMap(
                          filter(c.entries(), entry -> c.condition(c.ofPair(entry)))))),
          Map.entry(
              "transform_keys",
              new Entry(
                  1,
                  1,
                  c ->
                      ArrayEdits.toMap(
                          transform(
                              c.entries(),
                              entry ->
                                  apply("struct", c.ofPair(entry), ArrayEdits.part(entry, 1)))))),
          Map.entry(
              "transform_values",
              new Entry(
                  1,
                  1,
                  c ->
                      ArrayEdits.toMap(
                          transform(
                              c.entries(),
                              entry ->
                                  apply("struct", ArrayEdits.part(entry, 0), c.ofPair(entry)))))),
          Map.entry("map_zip_with", new Entry(2, 1, HigherOrder::zipMaps)));

  /** Without a lambda, {@code array_sort} puts NULLs last. */
  static void addTo(FunctionTable table) {
    table.add(
        "array_sort",
        1,
        1,
        a ->
            let(
                a.get(0),
                array ->
                    apply(
                        "concat",
                        apply("sort_array", apply("array_compact", array)),
                        filter(array, element -> element.isNull()))));
  }

  static Set<String> names() {
    return ENTRIES.keySet();
  }

  Expr resolve() {
    Entry entry = ENTRIES.get(a.function());
    if (entry == null
        || a.size() != entry.operands()
        || lambdas.isEmpty()
        || lambdas.size() > entry.mostLambdas()) {
      throw VarveException.usage(
          a.function() + " does not take these values and lambdas", "see docs/functions.md");
    }
    return entry.rule().apply(this);
  }

  /** TRUE if the test is of some element, else NULL if it is NULL of some. */
  static Expr exists(Expr array, UnaryOperator<Expr> test) {
    return reduce(
        array,
        Expr.of(false),
        (found, element) -> new Expr.If(found, Expr.of(true), test.apply(element).or(found)));
  }

  private Expr array(int i) {
    return a.as(i, new Type.ArrayOf(a.element(i)));
  }

  private Expr entries() {
    return apply("map_entries", a.as(0, a.map(0)));
  }

  private Expr condition(Expr value) {
    return a.with(value).condition(0);
  }

  private Expr body(int lambda, Expr... values) {
    if (lambdas.get(lambda).parameters() > 0 && lambdas.get(lambda).parameters() != values.length) {
      throw VarveException.usage(
          "the lambda of " + a.function() + " has the wrong number of parameters",
          "give it " + values.length);
    }
    return lambdas.get(lambda).body().apply(List.of(values));
  }

  private Expr ofElement(Expr element, Expr position) {
    return lambdas.get(0).parameters() == 2 ? body(0, element, position) : body(0, element);
  }

  private Expr ofPair(Expr pair) {
    return body(0, ArrayEdits.part(pair, 0), ArrayEdits.part(pair, 1));
  }

  private Expr aggregate() {
    return let(
        array(0),
        array -> {
          Expr result =
              reduce(
                  array,
                  a.get(1),
                  (soFar, element) -> {
                    Expr next = body(0, soFar, element);
                    if (!Comparisons.sameShape(next.type(), soFar.type())
                        && !CommonTypes.of(next.type(), soFar.type())
                            .equals(Optional.of(soFar.type()))) {
                      throw VarveException.usage(
                          a.function()
                              + " starts with "
                              + soFar.type()
                              + ", and its lambda gives "
                              + next.type(),
                          "cast one to the type of the other");
                    }
                    return Casts.cast(next, soFar.type(), false);
                  });
          return lambdas.size() == 1
              ? result
              : when(array.isNotNull(), let(result, total -> body(1, total)));
        });
  }

  /**
   * Each element's place is the number of those that come before it, which takes n² comparisons.
   */
  private Expr sort() {
    return let(
        array(0),
        array -> {
          Expr ranked =
              transform(
                  array,
                  (element, position) ->
                      apply(
                          "struct",
                          apply(
                              "size",
                              filter(
                                  array,
                                  (other, at) ->
                                      new Expr.If(
                                          at.equalTo(position),
                                          Expr.of(false),
                                          let(
                                              comparison(other, element),
                                              order ->
                                                  order
                                                      .lessThan(integer(0))
                                                      .or(
                                                          order
                                                              .equalTo(integer(0))
                                                              .and(at.lessThan(position))))))),
                          position));
          return transform(
              apply("sort_array", ranked), place -> apply("get", array, ArrayEdits.part(place, 1)));
        });
  }

  private Expr comparison(Expr left, Expr right) {
    Expr order = body(0, left, right);
    a.require(order.type().equals(INT));
    return order.orElse(
        call(Operator.FAIL, INT, Expr.of("the comparison of array_sort gave NULL")));
  }

  private Expr zipMaps() {
    Type key =
        a.with(Expr.nullOf(a.map(0).key()), Expr.nullOf(a.map(1).key()))
            .unifiedStrictly()
            .get(0)
            .type();
    return let(
        a.as(0, new Type.MapOf(key, a.map(0).value())),
        a.as(1, new Type.MapOf(key, a.map(1).value())),
        (x, y) ->
            ArrayEdits.toMap(
                transform(
                    apply("array_union", apply("map_keys", x), apply("map_keys", y)),
                    each ->
                        apply(
                            "struct",
                            each,
                            body(0, each, Functions.item(x, each), Functions.item(y, each))))));
  }
}
