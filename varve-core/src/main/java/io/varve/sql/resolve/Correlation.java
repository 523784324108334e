package io.varve.sql.resolve;

import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.sql.rewrite.Subquery;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The values that a subquery takes from the row around it. Each is a parameter in its plan. */
final class Correlation {
  private final Names around;
  private final Map<Expr, Expr.Ref> parameters = new LinkedHashMap<>();

  Correlation(Names around) {
    this.around = around;
  }

  Names around() {
    return around;
  }

  /** An expression of the outer row, as the subquery sees it. */
  Expr parameter(Expr outer) {
    return outer instanceof Expr.Literal
        ? outer
        : parameters.computeIfAbsent(
            outer, e -> around.context().placeholders().parameter(e.type()));
  }

  /** The outer expression for which a parameter stands, if it is one of this subquery's. */
  Optional<Expr> argument(Expr.Ref parameter) {
    return parameters.entrySet().stream()
        .filter(entry -> entry.getValue().equals(parameter))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  Subquery close(Plan plan) {
    Set<Expr.Ref> used = Subquery.parameters(plan);
    Map<Expr.Ref, Expr> arguments = new LinkedHashMap<>();
    parameters.forEach((outer, parameter) -> arguments.put(parameter, outer));
    arguments.keySet().retainAll(used);
    return new Subquery(plan, arguments);
  }
}
