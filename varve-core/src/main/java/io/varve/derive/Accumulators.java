package io.varve.derive;

import io.varve.Type;
import io.varve.function.Functions;
import io.varve.plan.Aggregation;
import io.varve.plan.Aggregation.Kind;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Types;
import java.util.ArrayList;
import java.util.List;

/**
 * Restates an aggregate as one whose stored results can take a change: counts, wide sums and
 * extremes.
 */
final class Accumulators {
  private static final String ROWS = "(rows)";

  private final Plan.Aggregate aggregate;
  private final List<Aggregation> calls = new ArrayList<>(List.of(Aggregation.count(ROWS)));

  private Accumulators(Plan.Aggregate aggregate) {
    this.aggregate = aggregate;
  }

  /**
   * Whether {@link #restate} has made accumulators of this aggregate. The first counts the group's
   * rows.
   */
  static boolean suffice(Plan.Aggregate aggregate) {
    return !aggregate.aggregates().isEmpty()
        && aggregate.aggregates().get(0).equals(Aggregation.count(ROWS))
        && aggregate.aggregates().stream().allMatch(Accumulators::accumulates);
  }

  private static boolean accumulates(Aggregation call) {
    if (call.kind() == Kind.MIN || call.kind() == Kind.MAX) {
      return !Types.isNested(call.type());
    }
    // Rounding cannot be subtracted back out, and neither can a value that may or may not be the
    // last of its kind.
    boolean exact =
        (call.kind() == Kind.SUM || call.kind() == Kind.AVG)
            && Types.asDecimal(call.operands().get(0).type()).isPresent();
    return !call.distinct() && (call.kind() == Kind.COUNT || exact);
  }

  /** The same rows, as a projection of accumulators if all its calls allow it. */
  static Plan restate(Plan.Aggregate aggregate) {
    if (!aggregate.aggregates().stream().allMatch(Accumulators::accumulates)) {
      return aggregate;
    }
    Accumulators accumulators = new Accumulators(aggregate);
    List<Named> outputs =
        new ArrayList<>(aggregate.scope().named().subList(0, aggregate.keys().size()));
    aggregate.aggregates().forEach(call -> outputs.add(accumulators.result(call).as(call.name())));
    return new Plan.Aggregate(aggregate.input(), aggregate.keys(), List.copyOf(accumulators.calls))
        .project(outputs);
  }

  private Expr result(Aggregation call) {
    if (call.kind() != Kind.SUM && call.kind() != Kind.AVG) {
      return accumulator(call.kind(), call, call.type());
    }
    int scale = Types.asDecimal(call.operands().get(0).type()).orElseThrow().scale();
    Expr sum = accumulator(Kind.SUM, call, new Type.Decimal(Type.Decimal.MAX_PRECISION, scale));
    Expr count = accumulator(Kind.COUNT, call, Type.BIGINT);
    return call.kind() == Kind.AVG
        ? Functions.average(sum, count, call.type())
        : new Expr.If(count.equalTo(Expr.of(0)), Expr.nullOf(call.type()), sum.castTo(call.type()));
  }

  private Expr accumulator(Kind kind, Aggregation over, Type type) {
    Aggregation call = new Aggregation(ROWS, kind, over.operands(), false, over.filter(), type);
    if (!calls.contains(call)) {
      calls.add(call);
    }
    return new Expr.Ref(aggregate.keys().size() + calls.indexOf(call), type);
  }

  static List<Expr> inputKeys(Plan.Aggregate aggregate) {
    return aggregate.keys().stream().map(Named::value).toList();
  }

  static List<Expr> outputKeys(Plan.Aggregate aggregate) {
    return aggregate.scope().named().stream()
        .limit(aggregate.keys().size())
        .map(Named::value)
        .toList();
  }
}
