package io.varve.sql.rewrite;

import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Orders inner joins as they were written, except that a table waits until an equality connects it.
 * Which side is hashed is the engine's choice.
 */
final class JoinOrder {
  private final List<Plan> inputs;
  private final List<BitSet> columns = new ArrayList<>();
  private final Map<Expr, BitSet> waiting = new LinkedHashMap<>();
  private final BitSet joined = new BitSet();

  private JoinOrder(List<Plan> inputs, List<Expr> conditions) {
    this.inputs = inputs;
    int start = 0;
    for (Plan input : inputs) {
      BitSet own = new BitSet();
      int end = start + Positions.width(input);
      own.set(start, end);
      columns.add(own);
      start = end;
    }
    conditions.forEach(condition -> waiting.put(condition, Positions.used(condition)));
  }

  /**
   * The inputs' columns, in the inputs' order.
   *
   * @param conditions over those columns, each reading at least two inputs
   */
  static Plan join(List<Plan> inputs, List<Expr> conditions) {
    return new JoinOrder(inputs, conditions).join();
  }

  private Plan join() {
    List<Integer> rest = new ArrayList<>(IntStream.range(1, inputs.size()).boxed().toList());
    List<Integer> order = new ArrayList<>(columns.get(0).stream().boxed().toList());
    joined.or(columns.get(0));
    Plan plan = inputs.get(0);
    while (!rest.isEmpty()) {
      Integer next =
          rest.stream()
              .filter(input -> ready(input).stream().anyMatch(Exprs::isEquality))
              .findFirst()
              .or(() -> rest.stream().filter(input -> !ready(input).isEmpty()).findFirst())
              .orElse(rest.get(0));
      List<Expr> on = ready(next);
      on.forEach(waiting::remove);
      rest.remove(next);
      joined.or(columns.get(next));
      columns.get(next).stream().forEach(order::add);
      plan =
          new Plan.Join(
              Plan.Join.Kind.INNER,
              plan,
              inputs.get(next),
              Positions.move(Expr.all(on), order::indexOf));
    }
    List<Named> named = plan.scope().named();
    List<Named> restored = joined.stream().mapToObj(i -> named.get(order.indexOf(i))).toList();
    return restored.equals(named) ? plan : plan.project(restored);
  }

  /** The conditions that could be tested if this input came next. */
  private List<Expr> ready(int input) {
    BitSet own = columns.get(input);
    return waiting.entrySet().stream()
        .filter(entry -> entry.getValue().stream().allMatch(i -> joined.get(i) || own.get(i)))
        .map(Map.Entry::getKey)
        .toList();
  }
}
