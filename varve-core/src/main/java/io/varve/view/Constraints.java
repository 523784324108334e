package io.varve.view;

import io.varve.Column;
import io.varve.Listener;
import io.varve.Problem;
import io.varve.Row;
import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Weighted;
import io.varve.sql.RowCondition;
import io.varve.sql.syntax.ViewDefinition.Constraint;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A view's checks. As in SQL's CHECK, only FALSE breaks one: UNKNOWN passes. */
public final class Constraints {
  private final String view;
  private final Map<Constraint, Expr> broken = new LinkedHashMap<>();

  private Constraints(String view) {
    this.view = view;
  }

  static Constraints compile(String view, List<Constraint> definitions, List<Column> columns) {
    Constraints constraints = new Constraints(view);
    for (Constraint each : definitions) {
      try {
        constraints.broken.put(
            each, RowCondition.compile(each.condition(), view, columns).matches(Expr.of(false)));
      } catch (VarveException e) {
        Problem problem = e.problems().get(0);
        throw VarveException.usage(
            "in the constraint " + each.name() + " of " + view + ": " + problem.fact(),
            problem.next());
      }
    }
    return constraints;
  }

  boolean isEmpty() {
    return broken.isEmpty();
  }

  /** TRUE of the rows that no constraint drops. */
  Expr kept() {
    return Expr.all(
        broken.entrySet().stream()
            .filter(each -> each.getKey().drops())
            .map(each -> each.getValue().not())
            .toList());
  }

  /**
   * For each constraint, how many of the added rows break it.
   *
   * @param change consolidated, and cheap to read again
   * @throws VarveException with a {@link ConstraintViolation} as its cause, if any is one that
   *     fails
   */
  Map<String, Long> check(Weighted change, Session session, Listener listener) {
    Map<String, Long> counts = new LinkedHashMap<>();

    Weighted added = change.filter(Expr.of(0).lessThan(change.weight()));
    List<Aggregation> calls =
        broken.values().stream()
            .map(
                each ->
                    Aggregation.of("(broken)", Aggregation.Kind.SUM, added.weight()).where(each))
            .toList();
    Row sums = session.only(new Plan.Aggregate(added.plan(), List.of(), calls));
    List<Problem> failures = new ArrayList<>();
    broken.forEach(
        (constraint, isBroken) -> {
          long count = sums.get(counts.size()) instanceof Long number ? number : 0;
          counts.put(constraint.name(), count);
          if (count > 0 && constraint.warns()) {
            listener.warning(
                "%s of %s broke its constraint %s (%s), and stayed"
                    .formatted(
                        Words.count(count, "new row"),
                        view,
                        constraint.name(),
                        constraint.condition()));
          } else if (count > 0 && !constraint.drops()) {
            Row example =
                session.only(added.filter(isBroken).plan().project(added.scope().named()).limit(1));
            failures.add(
                new Problem(
                    "%s of %s would break its constraint %s (%s), such as %s"
                        .formatted(
                            Words.count(count, "row"),
                            view,
                            constraint.name(),
                            constraint.condition(),
                            Words.row(example)),
                    "correct the source and refresh again, or make the constraint ON MISMATCH DROP"));
          }
        });
    if (!failures.isEmpty()) {
      throw new VarveException(VarveException.Kind.DATA, failures, new ConstraintViolation(counts));
    }
    return counts;
  }
}
