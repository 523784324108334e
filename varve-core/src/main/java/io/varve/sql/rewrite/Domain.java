package io.varve.sql.rewrite;

import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Plan;
import io.varve.plan.Plan.Join.Kind;
import io.varve.plan.Plans;
import io.varve.plan.Positions;
import io.varve.plan.WindowCall;
import io.varve.sql.syntax.QueryLimits;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Evaluates a subquery for all its distinct arguments at once, by carrying them through every
 * operator as its first columns. It works for any plan, at the price of reading the outer rows
 * twice.
 */
final class Domain {
  private final Subquery query;
  private final List<Expr.Ref> parameters;
  private final Plan arguments;
  private final int size;
  private final IdentityHashMap<Plan, Plan> carried = new IdentityHashMap<>();
  private final IdentityHashMap<Plan, Boolean> correlating = new IdentityHashMap<>();
  private int correlated;

  Domain(Plan outer, Subquery query) {
    this.query = query;
    parameters = List.copyOf(query.arguments().keySet());
    arguments =
        new Plan.Aggregate(
            outer, Positions.unnamed(List.copyOf(query.arguments().values())), List.of());
    size = parameters.size();
  }

  Pulled evaluate(Plan plan) {
    return matched(carry(plan));
  }

  /** As {@link #evaluate}, but arguments that lead to no rows have no group. */
  Pulled groups(Plan.Aggregate aggregate) {
    return matched(grouped(aggregate));
  }

  private Pulled matched(Plan plan) {
    List<Expr> columns = Positions.refs(plan);
    return new Pulled(
        plan,
        columns.subList(size, columns.size()),
        IntStream.range(0, size).mapToObj(i -> parameters.get(i).matches(columns.get(i))).toList());
  }

  private Expr over(Expr expr) {
    return Exprs.mapRefs(
        Positions.shift(expr, size),
        ref -> parameters.contains(ref) ? new Expr.Ref(parameters.indexOf(ref), ref.type()) : ref);
  }

  private Plan carry(Plan plan) {
    Plan result = carried.get(plan);
    if (result == null) {
      result =
          correlates(plan)
              ? through(plan)
              : new Plan.Join(Kind.INNER, arguments, plan, Expr.of(true));
      carried.put(plan, result);
    }
    return result;
  }

  /** Remembered, since it is asked of each operator on the way down. */
  private boolean correlates(Plan plan) {
    Boolean known = correlating.get(plan);
    if (known == null) {
      known =
          Plans.expressions(plan).stream().anyMatch(query::correlates)
              || Plans.inputs(plan).stream().anyMatch(this::correlates);
      correlating.put(plan, known);
      QueryLimits.requireFewCorrelated(known ? ++correlated : correlated);
    }
    return known;
  }

  private Plan through(Plan plan) {
    if (plan instanceof Plan.Join join) {
      return join(join);
    } else if (plan instanceof Plan.Aggregate aggregate) {
      return aggregate.keys().isEmpty() ? total(aggregate) : grouped(aggregate);
    }
    Plan moved = moved(plan);
    if (moved instanceof Plan.Project project) {
      return project
          .input()
          .project(Positions.concat(arguments.scope().named(), project.outputs()));
    } else if (moved instanceof Plan.Window window) {
      return new Plan.Window(
          window.input(),
          Positions.concat(Positions.refs(arguments), window.partition()),
          window.order(),
          window.calls());
    } else if (moved instanceof Plan.Sort sort) {
      return firstRows(sort);
    }
    return moved;
  }

  private Plan moved(Plan plan) {
    return Plans.mapInputs(Plans.mapExpressions(plan, this::over), this::carry);
  }

  private Plan grouped(Plan.Aggregate aggregate) {
    Plan.Aggregate moved = (Plan.Aggregate) moved(aggregate);
    return new Plan.Aggregate(
        moved.input(),
        Positions.concat(arguments.scope().named(), moved.keys()),
        moved.aggregates());
  }

  private Plan total(Plan.Aggregate aggregate) {
    Plan joined = new Plan.Join(Kind.LEFT, arguments, grouped(aggregate), sameArguments(size));
    List<Expr> outputs = new ArrayList<>(Positions.refs(arguments));
    for (Aggregation call : aggregate.aggregates()) {
      outputs.add(Decorrelation.orEmpty(call, new Expr.Ref(size + outputs.size(), call.type())));
    }
    return joined.project(Positions.unnamed(outputs));
  }

  private Plan firstRows(Plan.Sort sort) {
    Plan numbered =
        new Plan.Window(
            sort.input(),
            Positions.refs(arguments),
            sort.order(),
            List.of(WindowCall.rowNumber("(number)")));
    Expr number = Positions.last(numbered);
    Expr kept = Expr.of(sort.offset()).lessThan(number);
    if (sort.limit().isPresent() && sort.limit().getAsLong() <= Long.MAX_VALUE - sort.offset()) {
      kept = kept.and(number.atMost(Expr.of(sort.offset() + sort.limit().getAsLong())));
    }
    return numbered.filter(kept).project(sort.scope().named());
  }

  private Expr sameArguments(int rightStart) {
    return Expr.all(
        Positions.refs(arguments).stream()
            .map(ref -> ref.matches(Positions.shift(ref, rightStart)))
            .toList());
  }

  private Plan join(Plan.Join join) {
    Plan left = carry(join.left());
    if (join.kind() != Kind.FULL && !correlates(join.right())) {
      return new Plan.Join(join.kind(), left, join.right(), over(join.on()));
    }
    int width = Positions.width(left);
    Expr on = Positions.move(over(join.on()), index -> index < width ? index : index + size);
    Plan joined =
        new Plan.Join(join.kind(), left, carry(join.right()), sameArguments(width).and(on));
    if (join.kind() == Kind.SEMI || join.kind() == Kind.ANTI) {
      return joined;
    }
    List<Expr> outputs = new ArrayList<>(Positions.refs(joined));
    for (int i = 0; i < size; i++) {
      Expr twin = outputs.remove(width);
      if (join.kind() == Kind.FULL) {
        outputs.set(i, outputs.get(i).orElse(twin));
      }
    }
    return joined.project(Positions.unnamed(outputs));
  }
}
