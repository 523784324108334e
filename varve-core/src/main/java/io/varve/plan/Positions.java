package io.varve.plan;

import io.varve.Column;
import io.varve.Type;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/** Moves expressions from one list of columns to another. Placeholders stay as they are. */
public final class Positions {
  /** What a query without FROM reads. */
  public static final Plan ONE_ROW =
      new Plan.Values(List.of(new Column("(row)", Type.BOOLEAN)), List.of(List.of(Expr.of(true))));

  private Positions() {}

  public static int width(Plan plan) {
    return plan.columns().size();
  }

  public static List<Expr> refs(Plan plan) {
    return values(plan.scope().named());
  }

  public static Expr last(Plan plan) {
    return plan.scope().ref(width(plan) - 1);
  }

  public static List<Expr> values(List<Named> outputs) {
    return outputs.stream().map(Named::value).toList();
  }

  public static List<Named> unnamed(List<Expr> values) {
    return values.stream().map(value -> value.as("(value)")).toList();
  }

  public static Expr move(Expr expr, IntUnaryOperator position) {
    return Exprs.mapRefs(
        expr,
        ref ->
            ref.isPlaceholder() ? ref : new Expr.Ref(position.applyAsInt(ref.index()), ref.type()));
  }

  public static Expr shift(Expr expr, int by) {
    return move(expr, index -> index + by);
  }

  public static List<Expr> shift(List<Expr> exprs, int by) {
    return exprs.stream().map(expr -> shift(expr, by)).toList();
  }

  /** An expression over a projection, as one over the projection's input. */
  public static Expr inline(Expr expr, List<Expr> outputs) {
    return Exprs.mapRefs(expr, ref -> ref.isPlaceholder() ? ref : outputs.get(ref.index()));
  }

  public static BitSet used(Expr expr) {
    BitSet used = new BitSet();
    Exprs.refs(expr).stream()
        .filter(ref -> !ref.isPlaceholder())
        .forEach(ref -> used.set(ref.index()));
    return used;
  }

  /** Whether every column that the expression reads is in {@code [from, to)}. */
  public static boolean within(Expr expr, int from, int to) {
    return used(expr).stream().allMatch(index -> index >= from && index < to);
  }

  public static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
    return Stream.<T>concat(first.stream(), second.stream()).toList();
  }
}
