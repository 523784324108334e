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
import io.varve.table.TableVersion;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A view's checks. As in SQL's CHECK, only FALSE breaks one: UNKNOWN passes. */
public final class Constraints {
  private final String view;
  private final Map<Constraint, Expr> broken = new LinkedHashMap<>();

  private final Map<Constraint, UniqueKey> keys = new LinkedHashMap<>();

  private Constraints(String view) {
    this.view = view;
  }

  static Constraints compile(String view, List<Constraint> definitions, List<Column> columns) {
    Constraints constraints = new Constraints(view);
    for (Constraint each : definitions) {
      try {
        if (each.unique()) {
          constraints.keys.put(each, UniqueKey.of(each.condition(), columns));
        } else {
          constraints.broken.put(
              each, RowCondition.compile(each.condition(), view, columns).matches(Expr.of(false)));
        }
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
    return broken.isEmpty() && keys.isEmpty();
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
   * @param stored the rows that it changes, unless it is all the rows
   * @throws VarveException with a {@link ConstraintViolation} as its cause, if any is one that
   *     fails
   */
  Map<String, Long> check(
      Weighted change, Optional<TableVersion> stored, Session session, Listener listener) {
    Map<Constraint, Weighted> faulty = new LinkedHashMap<>();
    Weighted added = change.filter(Expr.of(0).lessThan(change.weight()));
    broken.forEach((constraint, isBroken) -> faulty.put(constraint, added.filter(isBroken)));
    List<Long> sums =
        new ArrayList<>(
            broken.isEmpty() ? List.of() : sums(added, List.copyOf(broken.values()), session));
    keys.forEach(
        (constraint, key) -> {
          Weighted repeated =
              new Weighted(
                  session.materialize(key.repeated(change.filter(kept()), stored, session)));
          faulty.put(constraint, repeated);
          sums.addAll(sums(repeated, List.of(Expr.of(true)), session));
        });
    Map<String, Long> counts = new LinkedHashMap<>();
    List<Problem> failures = new ArrayList<>();
    faulty.forEach(
        (constraint, rows) -> {
          long count = sums.get(counts.size());
          counts.put(constraint.name(), count);
          String named =
              "%s (%s%s)"
                  .formatted(
                      constraint.name(),
                      constraint.unique() ? "unique " : "",
                      constraint.condition());
          if (count > 0 && constraint.warns()) {
            listener.warning(
                "%s of %s broke its constraint %s, and stayed"
                    .formatted(Words.count(count, "new row"), view, named));
          } else if (count > 0 && !constraint.drops()) {
            Row example = session.only(rows.plan().project(rows.scope().named()).limit(1));
            failures.add(
                new Problem(
                    "%s of %s would break its constraint %s, such as %s"
                        .formatted(Words.count(count, "row"), view, named, Words.row(example)),
                    "correct the source and refresh again, or make the constraint ON MISMATCH "
                        + (constraint.unique() ? "WARN" : "DROP")));
          }
        });
    if (!failures.isEmpty()) {
      throw new VarveException(VarveException.Kind.DATA, failures, new ConstraintViolation(counts));
    }
    return counts;
  }

  private static List<Long> sums(Weighted rows, List<Expr> conditions, Session session) {
    List<Aggregation> calls =
        conditions.stream()
            .map(
                each -> Aggregation.of("(broken)", Aggregation.Kind.SUM, rows.weight()).where(each))
            .toList();
    return session.only(new Plan.Aggregate(rows.plan(), List.of(), calls)).values().stream()
        .map(sum -> sum instanceof Long number ? number : 0L)
        .toList();
  }
}
