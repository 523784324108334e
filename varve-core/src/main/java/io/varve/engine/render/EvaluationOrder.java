package io.varve.engine.render;

import io.varve.Type;
import io.varve.plan.Aggregation;
import io.varve.plan.ComputedColumns;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Frame;
import io.varve.plan.Named;
import io.varve.plan.NestedFunction;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.Positions;
import io.varve.plan.SortKey;
import io.varve.plan.WindowCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Says outright when an expression is evaluated, where SQL leaves that to the engine. A window's
 * keys are computed before it, since an engine may refuse one that can fail or is random. An
 * aggregate's operands are computed only for the rows that pass its filter.
 */
final class EvaluationOrder {
  private EvaluationOrder() {}

  static Plan explicit(Plan plan) {
    return Plans.rewrite(plan, EvaluationOrder::restate);
  }

  private static Plan restate(Plan node) {
    if (node instanceof Plan.Aggregate aggregate) {
      ComputedColumns before =
          new ComputedColumns(aggregate.input(), randomFilters(aggregate).toList());
      return new Plan.Aggregate(
          before.plan(),
          aggregate.keys(),
          aggregate.aggregates().stream().map(call -> guarded(call, before)).toList());
    }
    return node instanceof Plan.Window window ? window(window) : node;
  }

  private static Plan window(Plan.Window window) {
    Stream<Expr> keys =
        Stream.concat(window.partition().stream(), window.order().stream().map(SortKey::value));
    Stream<Expr> filters = randomFilters(window);
    ComputedColumns before =
        new ComputedColumns(
            window.input(), Stream.concat(keys.filter(Exprs::isComputed), filters).toList());
    List<WindowCall> calls = new ArrayList<>();
    List<Named> outputs = new ArrayList<>(window.input().scope().named());
    int first = Positions.width(before.plan());
    for (WindowCall call : window.calls()) {
      WindowCall run =
          call.aggregate().map(each -> framed(guarded(each, before), call.frame())).orElse(call);
      Expr value = new Expr.Ref(first + calls.size(), run.type());
      calls.add(run);
      outputs.add(
          (run.type().equals(call.type()) ? value : onlyElement(value, call.type()))
              .as(call.name()));
    }
    Plan plan =
        new Plan.Window(
            before.plan(),
            window.partition().stream().map(before::column).toList(),
            Exprs.map(window.order(), before::column),
            calls);
    return outputs.equals(plan.scope().named()) ? plan : plan.project(outputs);
  }

  /**
   * No engine filters the first or last value of a frame. So the rows that pass have theirs in an
   * array, which is not NULL even if the value is, and the other rows are passed over as NULL.
   */
  private static WindowCall framed(Aggregation call, Frame frame) {
    boolean first = call.kind() == Aggregation.Kind.FIRST;
    if (call.filter().equals(Expr.of(true)) || !(first || call.kind() == Aggregation.Kind.LAST)) {
      return WindowCall.of(call, frame);
    }
    Type array = new Type.ArrayOf(call.type());
    Expr passed =
        new Expr.If(
            call.filter(),
            new Expr.Call(NestedFunction.ARRAY, call.operands(), array),
            Expr.nullOf(array));
    return new WindowCall(
        call.name(),
        first ? WindowCall.Kind.FIRST_VALUE : WindowCall.Kind.LAST_VALUE,
        List.of(passed),
        array,
        frame,
        true,
        Optional.empty());
  }

  private static Expr onlyElement(Expr array, Type element) {
    return new Expr.Call(
        NestedFunction.GET, List.of(array, new Expr.Literal(0, Type.INT)), element);
  }

  /** A guard repeats its filter, and the two must agree. */
  private static Stream<Expr> randomFilters(Plan node) {
    return Plans.aggregations(node).stream()
        .map(Aggregation::filter)
        .filter(filter -> !Exprs.isMovable(filter));
  }

  private static Aggregation guarded(Aggregation call, ComputedColumns before) {
    if (call.filter().equals(Expr.of(true))) {
      return call;
    }
    Expr filter = before.column(call.filter());
    List<Expr> operands =
        call.operands().stream()
            .map(
                operand ->
                    Exprs.mayFail(operand)
                        ? new Expr.If(filter, operand, Expr.nullOf(operand.type()))
                        : operand)
            .toList();
    return new Aggregation(
        call.name(), call.kind(), operands, call.distinct(), filter, call.type());
  }
}
