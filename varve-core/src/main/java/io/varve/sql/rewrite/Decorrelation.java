package io.varve.sql.rewrite;

import io.varve.function.Functions;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Plan;
import io.varve.plan.Plan.Join.Kind;
import io.varve.plan.Positions;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Joins a subquery to the rows around it. Its conditions on them become the join's where they can
 * be {@link Pulled} up; otherwise it is evaluated once for its whole {@link Domain}.
 */
public final class Decorrelation {
  /** The outer rows with more columns, and the subquery's value over them. */
  public record Valued(Plan plan, Expr value) {}

  private Decorrelation() {}

  /**
   * The join of each left row with its own result of the subquery.
   *
   * @param on over the left columns and the subquery's
   */
  public static Plan join(Kind kind, Plan left, Subquery query, Expr on) {
    if (query.arguments().isEmpty()) {
      return new Plan.Join(kind, left, query.plan(), on);
    }
    int width = Positions.width(left);
    Pulled right =
        Pulled.of(query.plan(), query)
            // A computed column would not turn NULL with the row that it is computed from.
            .filter(
                pulled ->
                    kind != Kind.LEFT
                        || pulled.outputs().stream()
                            .allMatch(e -> e instanceof Expr.Ref && !query.correlates(e)))
            .orElseGet(() -> new Domain(left, query).evaluate(query.plan()));
    List<Expr> outputs =
        Positions.concat(
            Positions.refs(left),
            right.outputs().stream().map(e -> query.joined(e, width)).toList());
    Plan joined =
        new Plan.Join(
            kind,
            left,
            right.plan(),
            query.joined(Expr.all(right.conditions()), width).and(Positions.inline(on, outputs)));
    return kind == Kind.SEMI || kind == Kind.ANTI
        ? joined
        : joined.project(Positions.unnamed(outputs));
  }

  public static Valued exists(Plan left, Subquery query) {
    Plan.Aggregate count =
        new Plan.Aggregate(query.plan(), List.of(), List.of(Aggregation.count("(rows)")));
    return aggregated(left, query, count, Expr.of(0).lessThan(Positions.last(count)));
  }

  public static Valued scalar(Plan left, Subquery query) {
    Plan plan = query.plan();
    Expr value = Positions.last(plan);
    while (plan instanceof Plan.Project project
        && Exprs.mayGrow(value)
        && Positions.values(project.outputs()).stream().allMatch(Exprs::isMovable)) {
      value = Positions.inline(value, Positions.values(project.outputs()));
      plan = project.input();
    }
    if (plan instanceof Plan.Aggregate aggregate && aggregate.keys().isEmpty()) {
      return aggregated(left, query, aggregate, value);
    }
    Plan.Aggregate only =
        new Plan.Aggregate(
            query.plan(),
            List.of(),
            List.of(
                Aggregation.count("(rows)"),
                Aggregation.of(
                    "(value)", Aggregation.Kind.ANY_VALUE, Positions.last(query.plan()))));
    return aggregated(
        left,
        query,
        only,
        Functions.failUnless(
            only.scope().ref(0).atMost(Expr.of(1)),
            Positions.last(only),
            "a subquery that is used as a value gave more than one row"));
  }

  /** Joins an aggregate without keys, which has a row even where the subquery has none. */
  private static Valued aggregated(
      Plan left, Subquery query, Plan.Aggregate aggregate, Expr value) {
    int width = Positions.width(left);
    if (!query.correlates(aggregate)) {
      return new Valued(
          new Plan.Join(Kind.INNER, left, aggregate, Expr.of(true)), query.joined(value, width));
    }
    Pulled right =
        Pulled.groups(aggregate, query).orElseGet(() -> new Domain(left, query).groups(aggregate));
    List<Expr> results =
        IntStream.range(0, right.outputs().size())
            .mapToObj(i -> orEmpty(aggregate.aggregates().get(i), right.outputs().get(i)))
            .toList();
    return new Valued(
        new Plan.Join(
            Kind.LEFT, left, right.plan(), query.joined(Expr.all(right.conditions()), width)),
        query.joined(Positions.inline(value, results), width));
  }

  /** An aggregate's column after a left join, with the value of no rows where no group matched. */
  static Expr orEmpty(Aggregation call, Expr column) {
    if (call.kind() == Aggregation.Kind.COUNT) {
      return column.orElse(Expr.of(0));
    }
    return call.kind() == Aggregation.Kind.COLLECT || call.kind() == Aggregation.Kind.SORTED
        ? column.orElse(new Expr.Literal(List.of(), call.type()))
        : column;
  }
}
