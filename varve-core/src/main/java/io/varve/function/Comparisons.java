package io.varve.function;

import static io.varve.function.FunctionTable.MANY;

import io.varve.Type;
import io.varve.plan.Expr;
import io.varve.plan.Operator;
import io.varve.plan.Types;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;

/** Logic and comparison. A column that meets a literal is left without a cast where it can be. */
final class Comparisons {
  private Comparisons() {}

  static void addTo(FunctionTable table) {
    table.add("and", 2, MANY, a -> Expr.all(a.all(Type.BOOLEAN)));
    table.add("or", 2, MANY, a -> Expr.any(a.all(Type.BOOLEAN)));
    table.add("not", Operator.NOT, Type.BOOLEAN, Type.BOOLEAN);
    table.add("isnull", 1, 1, a -> a.get(0).isNull());
    table.add("isnotnull", 1, 1, a -> a.get(0).isNotNull());
    table.add("=", 2, 2, Comparisons::equal);
    table.add("<>", 2, 2, a -> equal(a).not());
    table.add("<=> equal_null", 2, 2, a -> compare(a, Expr::matches));
    table.add("<", 2, 2, a -> compare(a, Expr::lessThan));
    table.add("<=", 2, 2, a -> compare(a, Expr::atMost));
    table.add(">", 2, 2, a -> compare(a, (x, y) -> y.lessThan(x)));
    table.add(">=", 2, 2, a -> compare(a, (x, y) -> y.atMost(x)));
    table.add("in", 2, MANY, a -> new Expr.Call(Operator.IN, comparable(a), Type.BOOLEAN));
    table.add("greatest", 2, MANY, a -> extreme(Operator.GREATEST, a));
    table.add("least", 2, MANY, a -> extreme(Operator.LEAST, a));
  }

  static Expr equal(Arguments a) {
    return compare(a, Expr::equalTo);
  }

  private static Expr compare(Arguments a, BinaryOperator<Expr> comparison) {
    List<Expr> both =
        comparable(
            a.with(Decimals.narrowed(a.get(0), a.type(1)), Decimals.narrowed(a.get(1), a.type(0))));
    return comparison.apply(both.get(0), both.get(1));
  }

  private static List<Expr> comparable(Arguments a) {
    Type first = a.type(0);
    List<Expr> unified =
        a.operands().stream().allMatch(e -> sameShape(e.type(), first))
            ? a.all(first)
            : a.unified();
    a.require(Types.isComparable(unified.get(0).type()));
    for (Expr operand : unified) {
      if (operand instanceof Expr.Cast cast && isWidening(cast)) {
        Type own = cast.operand().type();
        List<Expr> narrow =
            unified.stream().map(e -> e.equals(cast) ? cast.operand() : exactly(e, own)).toList();
        if (narrow.stream().allMatch(e -> e.type().equals(own))) {
          return narrow;
        }
      }
    }
    return unified;
  }

  /** Structs are compared by position, whatever their fields are called. */
  static boolean sameShape(Type a, Type b) {
    return Types.isNested(a) ? Casts.partwise(a, b, Comparisons::sameShape) : a.equals(b);
  }

  private static boolean isWidening(Expr.Cast cast) {
    return !Types.isFloating(cast.type())
        && Types.widest(cast.operand().type(), cast.type()).equals(Optional.of(cast.type()));
  }

  /** A literal in a narrower type that holds it, and anything else as it is. */
  private static Expr exactly(Expr value, Type type) {
    if (value instanceof Expr.Literal
        && Casts.cast(value, type, false) instanceof Expr.Literal narrow
        && Casts.cast(narrow, value.type(), false).equals(value)) {
      return narrow;
    }
    return value;
  }

  private static Expr extreme(Operator operator, Arguments a) {
    List<Expr> operands = a.unifiedStrictly();
    a.require(Types.isComparable(operands.get(0).type()));
    return new Expr.Call(operator, operands, operands.get(0).type());
  }
}
