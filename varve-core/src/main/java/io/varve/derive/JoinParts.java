package io.varve.derive;

import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Plan;
import io.varve.plan.Weighted;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;

/** A join with a change on one side. The change's keys are pushed into the other side. */
record JoinParts(Plan.Join join, DerivationContext context) {
  /** Two expressions, each over its own input, that the condition holds equal. */
  record Equality(Expr left, Expr right) {}

  static List<Equality> equalities(Plan.Join join) {
    int width = join.left().columns().size();
    List<Equality> found = new ArrayList<>();
    for (Expr condition : Exprs.conjuncts(join.on())) {
      if (Exprs.isEquality(condition)) {
        List<Expr> operands = Exprs.operands(condition);
        for (int first = 0; first < 2; first++) {
          Expr left = operands.get(first);
          Expr right = operands.get(1 - first);
          if (left.type().equals(right.type())
              && reads(left, index -> index < width)
              && reads(right, index -> index >= width)) {
            found.add(new Equality(left, shifted(right, width, -width)));
          }
        }
      }
    }
    return found;
  }

  private static boolean reads(Expr expr, IntPredicate side) {
    List<Expr.Ref> refs = Exprs.refs(expr);
    return !refs.isEmpty() && refs.stream().allMatch(ref -> side.test(ref.index()));
  }

  private static Expr shifted(Expr expr, int from, int by) {
    return Exprs.mapRefs(
        expr, ref -> ref.index() < from ? ref : new Expr.Ref(ref.index() + by, ref.type()));
  }

  /** The join of a Z-set with a bag. */
  Weighted ofWeightedLeft(Weighted left, Plan right) {
    int width = left.columns().size();
    Plan matching = narrowed(right, Equality::right, left.plan(), Equality::left);
    return LinearRule.weightLast(
        new Plan.Join(join.kind(), left.plan(), matching, shifted(join.on(), width, 1)), width);
  }

  /** A bag joined with a Z-set, on this join's condition. */
  Plan leftMeeting(Plan.Join.Kind kind, Plan left, Weighted right) {
    return new Plan.Join(
        kind,
        narrowed(left, Equality::left, right.plan(), Equality::right),
        right.plan(),
        join.on());
  }

  private Plan narrowed(
      Plan rows, Function<Equality, Expr> ofRows, Plan change, Function<Equality, Expr> ofChange) {
    // A computed key might fail on rows that the join would never have compared.
    List<Equality> usable =
        equalities(join).stream()
            .filter(each -> each.left() instanceof Expr.Ref && each.right() instanceof Expr.Ref)
            .toList();
    return new Keys(change, usable.stream().map(ofChange).toList(), context)
        .narrow(rows, usable.stream().map(ofRows).toList());
  }
}
