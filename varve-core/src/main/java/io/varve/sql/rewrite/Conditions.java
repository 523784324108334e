package io.varve.sql.rewrite;

import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Operator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Rewrites of conditions, of which it only matters when they are TRUE. */
public final class Conditions {
  private Conditions() {}

  /** Moves NOT inwards, drops constants, and takes what all sides of an OR share out of it. */
  public static Expr whenTrue(Expr condition) {
    return when(true, condition);
  }

  private static Expr when(boolean wanted, Expr condition) {
    boolean and = Exprs.isCall(condition, Operator.AND);
    if (condition instanceof Expr.Literal literal) {
      return Expr.of(Objects.equals(literal.value(), wanted));
    } else if (Exprs.isCall(condition, Operator.NOT)) {
      return when(!wanted, Exprs.operands(condition).get(0));
    } else if (!and && !Exprs.isCall(condition, Operator.OR)) {
      return wanted ? condition : condition.not();
    }
    List<Expr> terms = Exprs.operands(condition).stream().map(term -> when(wanted, term)).toList();
    if (and == wanted) {
      return terms.contains(Expr.of(false)) ? Expr.of(false) : Expr.all(terms);
    }
    return factored(Exprs.disjuncts(Expr.any(terms)));
  }

  /**
   * {@code (a AND b) OR (a AND c)} is {@code a AND (b OR c)}, and {@code a} may join two tables.
   */
  private static Expr factored(List<Expr> sides) {
    Set<Expr> common = new LinkedHashSet<>(Exprs.conjuncts(sides.get(0)));
    sides.forEach(side -> common.retainAll(Exprs.conjuncts(side)));
    List<Expr> rest =
        sides.stream()
            .map(
                side ->
                    Expr.all(
                        Exprs.conjuncts(side).stream().filter(c -> !common.contains(c)).toList()))
            .toList();
    return Expr.all(List.copyOf(common))
        .and(rest.contains(Expr.of(true)) ? Expr.of(true) : Expr.any(rest));
  }
}
