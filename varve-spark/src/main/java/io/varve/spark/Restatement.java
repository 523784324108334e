package io.varve.spark;

import io.varve.VarveException;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Frame;
import io.varve.plan.Named;
import io.varve.plan.Operator;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.SortKey;
import io.varve.plan.Types;
import io.varve.plan.WindowCall;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** Says in other words what Spark's SQL refuses as the plan has it. */
final class Restatement {
  private Restatement() {}

  static Plan of(Plan plan) {
    return Plans.rewrite(plan, node -> operator(Plans.mapExpressions(node, Restatement::matching)));
  }

  private static Plan operator(Plan plan) {
    if (plan instanceof Plan.Window window) {
      return window(window);
    } else if (plan instanceof Plan.Aggregate aggregate) {
      return aggregate(aggregate);
    }
    return plan instanceof Plan.Sort sort ? sort(sort) : plan;
  }

  /** Spark neither compares nor groups maps, but does their canonical text. */
  private static Expr comparable(Expr value) {
    return Types.isComparable(value.type()) ? value : value.identity();
  }

  private static Expr matching(Expr expr) {
    Expr inner = Exprs.mapOperands(expr, Restatement::matching);
    return Exprs.isCall(inner, Operator.NULL_SAFE_EQUAL)
        ? Exprs.mapOperands(inner, Restatement::comparable)
        : inner;
  }

  private static Plan aggregate(Plan.Aggregate aggregate) {
    List<Named> keys = new ArrayList<>();
    List<Aggregation> calls = new ArrayList<>(aggregate.aggregates());
    List<Named> outputs = new ArrayList<>(aggregate.scope().named());
    for (Named key : aggregate.keys()) {
      if (!Types.isComparable(key.value().type())) {
        int position = aggregate.keys().size() + calls.size();
        outputs.set(keys.size(), new Expr.Ref(position, key.value().type()).as(key.name()));
        calls.add(Aggregation.of(key.name(), Aggregation.Kind.ANY_VALUE, key.value()));
      }
      keys.add(comparable(key.value()).as(key.name()));
    }
    return calls.size() == aggregate.aggregates().size()
        ? aggregate
        : new Plan.Aggregate(aggregate.input(), keys, calls).project(outputs);
  }

  /** Spark ranks and frames only ordered rows, and takes no FILTER before OVER. */
  private static Plan window(Plan.Window window) {
    boolean needsOrder =
        window.order().isEmpty()
            && window.calls().stream()
                .anyMatch(
                    call -> call.aggregate().isEmpty() || !call.frame().equals(Frame.DEFAULT));
    return new Plan.Window(
        window.input(),
        window.partition().stream().map(Restatement::comparable).toList(),
        needsOrder ? List.of(SortKey.ascending(Expr.of(0))) : window.order(),
        window.calls().stream()
            .map(
                call ->
                    call.aggregate()
                        .map(aggregate -> WindowCall.of(unfiltered(aggregate), call.frame()))
                        .orElse(call))
            .toList());
  }

  /** The filter as NULL operands, for the aggregates that pass over those. */
  private static Aggregation unfiltered(Aggregation call) {
    if (call.filter().equals(Expr.of(true))
        || call.kind() == Aggregation.Kind.FIRST
        || call.kind() == Aggregation.Kind.LAST) {
      return call;
    }
    List<Expr> operands =
        new ArrayList<>(call.operands().isEmpty() ? List.of(Expr.of(1)) : call.operands());
    int decisive = call.kind() == Aggregation.Kind.PERCENTILE ? 0 : operands.size() - 1;
    Expr operand = operands.get(decisive);
    operands.set(decisive, new Expr.If(call.filter(), operand, Expr.nullOf(operand.type())));
    return new Aggregation(
        call.name(), call.kind(), operands, call.distinct(), Expr.of(true), call.type());
  }

  /** Spark counts a limit and its offset together in an INT. */
  private static Plan sort(Plan.Sort sort) {
    if (sort.offset() > Integer.MAX_VALUE) {
      throw VarveException.usage(
          "Spark takes no OFFSET of " + sort.offset(), "filter by row_number() instead");
    }
    return sort.limit().orElse(0) > Integer.MAX_VALUE - sort.offset()
        ? new Plan.Sort(sort.input(), sort.order(), sort.offset(), OptionalLong.empty())
        : sort;
  }
}
