package io.varve.sql.rewrite;

import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.Positions;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * A plan that is evaluated for each row of another.
 *
 * @param arguments for each parameter, its value over that row. Other parameters belong to queries
 *     further out, and are constants here.
 */
public record Subquery(Plan plan, Map<Expr.Ref, Expr> arguments) {
  public static Set<Expr.Ref> parameters(Plan plan) {
    return Plans.nodes(plan).stream()
        .flatMap(node -> Plans.expressions(node).stream())
        .flatMap(expr -> Exprs.refs(expr).stream())
        .filter(Expr.Ref::isPlaceholder)
        .collect(Collectors.toSet());
  }

  boolean correlates(Plan part) {
    return !arguments.isEmpty() && parameters(part).stream().anyMatch(arguments::containsKey);
  }

  boolean correlates(Expr expr) {
    return Exprs.refs(expr).stream().anyMatch(arguments::containsKey);
  }

  public Subquery mapArguments(UnaryOperator<Expr> map) {
    Map<Expr.Ref, Expr> mapped = new LinkedHashMap<>();
    arguments.forEach((parameter, argument) -> mapped.put(parameter, map.apply(argument)));
    return new Subquery(plan, mapped);
  }

  /** An expression of the subquery's, over a join that has its columns from an offset on. */
  Expr joined(Expr expr, int offset) {
    return Exprs.mapRefs(Positions.shift(expr, offset), ref -> arguments.getOrDefault(ref, ref));
  }
}
