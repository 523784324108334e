package io.varve.derive;

import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Frame;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.SortKey;
import io.varve.plan.Types;
import io.varve.plan.WindowCall;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Breaks ties on all columns, so that what SQL leaves open is a function of the input. Otherwise
 * the old side of a change could differ from what was written.
 */
final class Ties {
  private static final Frame WHOLE = new Frame(Frame.Unit.ROWS, Optional.empty(), Optional.empty());

  private Ties() {}

  /** Without a limit or an offset, an order means nothing in a table. */
  static Plan broken(Plan.Sort sort) {
    return sort.limit().isEmpty() && sort.offset() == 0
        ? sort.input()
        : new Plan.Sort(
            sort.input(),
            total(sort.order(), sort.input(), List.of()),
            sort.offset(),
            sort.limit());
  }

  /**
   * Calls that tell peers from others, such as RANK, keep their order, in a window of their own.
   */
  static Plan broken(Plan.Window window) {
    List<WindowCall> calls =
        window.calls().stream().map(call -> byRows(call, window.order().isEmpty())).toList();
    List<Integer> positions =
        IntStream.range(0, calls.size())
            .boxed()
            .sorted(Comparator.comparing(i -> countsRows(calls.get(i))))
            .toList();
    Plan plan = window.input();
    for (boolean broken : new boolean[] {false, true}) {
      List<WindowCall> some = calls.stream().filter(call -> countsRows(call) == broken).toList();
      if (!some.isEmpty()) {
        plan =
            new Plan.Window(
                plan,
                window.partition(),
                broken ? total(window.order(), window.input(), window.partition()) : window.order(),
                some);
      }
    }
    int width = window.input().columns().size();
    List<Named> made = plan.scope().named();
    List<Named> outputs = new ArrayList<>(made.subList(0, width));
    IntStream.range(0, calls.size())
        .forEach(i -> outputs.add(made.get(width + positions.indexOf(i))));
    return outputs.equals(made) ? plan : plan.project(outputs);
  }

  /** Whether two runs over the same bag give the same rows, once ties are broken. */
  static boolean isRepeatable(WindowCall call) {
    return call.aggregate()
        .map(
            each ->
                each.variation() == Aggregation.Variation.NONE && Types.equalMeansSame(each.type()))
        .orElse(!picksValue(call) || countsRows(call));
  }

  /** The same call with a frame of rows, if it picks a value and that means the same. */
  private static WindowCall byRows(WindowCall call, boolean unordered) {
    Frame frame = call.frame();
    boolean whole = unordered || (frame.from().isEmpty() && frame.to().isEmpty());
    boolean first =
        call.kind() == WindowCall.Kind.FIRST_VALUE
            && !call.ignoreNulls()
            && frame.equals(Frame.DEFAULT);
    return picksValue(call) && frame.unit() == Frame.Unit.RANGE && (whole || first)
        ? new WindowCall(
            call.name(),
            call.kind(),
            call.operands(),
            call.type(),
            WHOLE,
            call.ignoreNulls(),
            call.aggregate())
        : call;
  }

  private static boolean picksValue(WindowCall call) {
    return Set.of(
            WindowCall.Kind.FIRST_VALUE, WindowCall.Kind.LAST_VALUE, WindowCall.Kind.NTH_VALUE)
        .contains(call.kind());
  }

  private static boolean countsRows(WindowCall call) {
    return switch (call.kind()) {
      case ROW_NUMBER, NTILE, LAG, LEAD -> true;
      case RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST -> false;
      case FIRST_VALUE, LAST_VALUE, NTH_VALUE -> call.frame().unit() == Frame.Unit.ROWS;
      case AGGREGATE -> call.frame().unit() == Frame.Unit.ROWS && !call.frame().equals(WHOLE);
    };
  }

  private static List<SortKey> total(List<SortKey> order, Plan input, List<Expr> constant) {
    List<SortKey> all = new ArrayList<>(order);
    for (Named column : input.scope().named()) {
      Expr value = column.value().identity();
      if (!constant.contains(value) && all.stream().noneMatch(key -> key.value().equals(value))) {
        all.add(SortKey.ascending(value));
      }
    }
    return all;
  }
}
