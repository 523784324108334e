package io.varve.function;

import static io.varve.Type.DOUBLE;
import static io.varve.function.ArrayEdits.part;
import static io.varve.function.FunctionTable.apply;
import static io.varve.function.FunctionTable.integer;
import static io.varve.function.FunctionTable.when;
import static io.varve.plan.Iteration.let;
import static io.varve.plan.Iteration.reduce;
import static io.varve.plan.Iteration.transform;

import io.varve.plan.Expr;
import io.varve.plan.SortKey;
import io.varve.plan.Types;
import java.util.Collections;

/** Computes with the values of a group, which an aggregate has put in an array. */
final class OrderedValues {
  private OrderedValues() {}

  /** The value so far along a sorted array, between its neighbours if need be. */
  static Expr interpolated(Expr sorted, double fraction) {
    return let(
        apply("*", apply("-", apply("size", sorted), integer(1)), real(fraction)),
        position ->
            let(
                at(sorted, apply("floor", position)),
                at(sorted, apply("ceil", position)),
                (low, high) ->
                    new Expr.If(
                        low.equalTo(high),
                        low,
                        apply(
                            "+",
                            apply("*", apply("-", apply("ceil", position), position), low),
                            apply("*", apply("-", position, apply("floor", position)), high)))));
  }

  /** The first value of a sorted array that has at least this fraction at or before it. */
  static Expr discrete(Expr sorted, double fraction) {
    return at(
        sorted,
        apply(
            "greatest",
            apply(
                "-", apply("ceil", apply("*", apply("size", sorted), real(fraction))), integer(1)),
            integer(0)));
  }

  /** The first of the longest runs of equal values. */
  static Expr mode(Expr sorted) {
    Expr none = Expr.nullOf(Types.parts(sorted.type()).get(0));
    Expr best =
        reduce(
            sorted,
            apply("struct", none, integer(0), none, integer(0)),
            (state, value) ->
                let(
                    new Expr.If(
                        value.matches(part(state, 2)),
                        apply("+", part(state, 3), integer(1)),
                        integer(1)),
                    run ->
                        apply(
                            "struct",
                            new Expr.If(part(state, 1).lessThan(run), value, part(state, 0)),
                            apply("greatest", part(state, 1), run),
                            value,
                            run)));
    return part(best, 0);
  }

  /**
   * Skewness is the third, and kurtosis the fourth less 3. Both are NULL if all values are equal.
   */
  static Expr moment(Expr values, int power) {
    Expr count = apply("size", values);
    return when(
        at(values, integer(0)).equalTo(apply("try_element_at", values, integer(-1))).not(),
        let(
            apply("/", sum(values), count),
            mean ->
                let(
                    transform(values, value -> apply("-", value, mean)),
                    offsets ->
                        let(
                            sum(powers(offsets, 2)),
                            sum(powers(offsets, power)),
                            (second, higher) ->
                                power == 3
                                    ? apply(
                                        "try_divide",
                                        apply("*", apply("sqrt", count), higher),
                                        apply(
                                            "sqrt", apply("*", apply("*", second, second), second)))
                                    : apply(
                                        "-",
                                        apply(
                                            "try_divide",
                                            apply("*", count, higher),
                                            apply("*", second, second)),
                                        integer(3))))));
  }

  /** An array of structs in the order of one field. Those that tie keep their order. */
  static Expr sortedBy(Expr structs, int field, SortKey order) {
    Expr keyed =
        transform(
            structs,
            (struct, position) ->
                apply(
                    "struct",
                    order.nullsFirst() == order.descending()
                        ? part(struct, field).isNull()
                        : part(struct, field).isNotNull(),
                    part(struct, field),
                    order.descending() ? position.negate() : position,
                    struct));
    return transform(
        apply("sort_array", keyed, Expr.of(!order.descending())), each -> part(each, 3));
  }

  private static Expr powers(Expr values, int power) {
    return transform(
        values,
        value ->
            Collections.nCopies(power, value).stream()
                .reduce((x, y) -> apply("*", x, y))
                .orElseThrow());
  }

  private static Expr sum(Expr values) {
    return reduce(values, real(0), (total, value) -> apply("+", total, value));
  }

  private static Expr at(Expr array, Expr position) {
    return apply("get", array, position);
  }

  private static Expr real(double value) {
    return new Expr.Literal(value, DOUBLE);
  }
}
