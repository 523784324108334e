package io.varve.sql.resolve;

import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.NumberFunction;
import io.varve.plan.Operator;
import io.varve.plan.Scalar;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Tells whether two expressions are the same but for the order of operands where that does not
 * matter, as {@code a + b} and {@code b + a} are. Spark matches the keys of GROUP BY in this way.
 */
final class Equivalence {
  private static final Set<Scalar> ASSOCIATIVE =
      Set.of(
          Operator.ADD,
          Operator.MULTIPLY,
          Operator.AND,
          Operator.OR,
          Operator.GREATEST,
          Operator.LEAST,
          NumberFunction.BIT_AND,
          NumberFunction.BIT_OR,
          NumberFunction.BIT_XOR);
  private static final Set<Scalar> COMMUTATIVE =
      Set.of(
          Operator.EQUAL,
          Operator.NULL_SAFE_EQUAL,
          NumberFunction.TRY_ADD,
          NumberFunction.TRY_MULTIPLY);

  private Equivalence() {}

  /** The position of the first equivalent expression, or -1. */
  static int indexOf(List<Expr> candidates, Expr value) {
    for (int i = 0; i < candidates.size(); i++) {
      if (holds(candidates.get(i), value)) {
        return i;
      }
    }
    return -1;
  }

  private static boolean holds(Expr first, Expr second) {
    Expr a = withoutNot(first);
    Expr b = withoutNot(second);
    if (!a.type().equals(b.type()) || !withoutOperands(a).equals(withoutOperands(b))) {
      return false;
    }
    List<Expr> left = operands(a);
    List<Expr> right = new ArrayList<>(operands(b));
    int ordered = orderedOperands(a);
    for (int i = 0; i < left.size(); i++) {
      int match =
          indexOf(i < ordered && !right.isEmpty() ? right.subList(0, 1) : right, left.get(i));
      if (match < 0) {
        return false;
      }
      right.remove(match);
    }
    return right.isEmpty();
  }

  /** {@code NOT a < b} is {@code b <= a}. */
  private static Expr withoutNot(Expr value) {
    Expr inner = Exprs.isCall(value, Operator.NOT) ? Exprs.operands(value).get(0) : Expr.of(true);
    List<Expr> sides = Exprs.operands(inner);
    if (Exprs.isCall(inner, Operator.LESS)) {
      return sides.get(1).atMost(sides.get(0));
    }
    return Exprs.isCall(inner, Operator.LESS_OR_EQUAL)
        ? sides.get(1).lessThan(sides.get(0))
        : value;
  }

  private static Expr withoutOperands(Expr value) {
    return value instanceof Expr.Call call
        ? new Expr.Call(call.function(), List.of(), call.type())
        : Exprs.mapOperands(value, operand -> Expr.nullOf(operand.type()));
  }

  /** A chain of one associative operator counts as one call. */
  private static List<Expr> operands(Expr value) {
    if (!(value instanceof Expr.Call call && ASSOCIATIVE.contains(call.function()))) {
      return Exprs.operands(value);
    }
    List<Expr> terms = new ArrayList<>();
    for (Expr operand : call.operands()) {
      terms.addAll(Exprs.isCall(operand, call.function()) ? operands(operand) : List.of(operand));
    }
    return terms;
  }

  /** How many of the first operands have a fixed place. */
  private static int orderedOperands(Expr value) {
    if (value instanceof Expr.Call call
        && (ASSOCIATIVE.contains(call.function()) || COMMUTATIVE.contains(call.function()))) {
      return 0;
    }
    return Exprs.isCall(value, Operator.IN) ? 1 : Integer.MAX_VALUE;
  }
}
