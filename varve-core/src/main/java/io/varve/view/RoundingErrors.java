package io.varve.view;

import io.varve.Type;
import io.varve.function.Functions;
import io.varve.plan.Aggregation;
import io.varve.plan.Aggregation.Kind;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.Positions;
import io.varve.plan.WindowCall;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Bounds how far rounding can set two evaluations of a floating-point aggregate apart. Two sums of
 * the same n terms differ by at most {@code n·ε·Σ|x|}, however small the sum itself is. The other
 * statistics are allowed what moving each operand by {@code n·ε·max|x|} could do to them.
 */
final class RoundingErrors {
  static final Expr NONE = new Expr.Literal(0.0, Type.DOUBLE);

  private static final Expr EPSILON = new Expr.Literal(Math.ulp(1.0), Type.DOUBLE);

  private final Aggregation call;

  /** Adds an aggregate over the call's rows to its operator, and gives its column. */
  private final Function<Aggregation, Expr> measure;

  private RoundingErrors(Aggregation call, Function<Aggregation, Expr> measure) {
    this.call = call;
    this.measure = measure;
  }

  static boolean ariseIn(Plan operator) {
    return Plans.aggregations(operator).stream().anyMatch(RoundingErrors::rounds);
  }

  private static boolean rounds(Aggregation call) {
    return call.variation() == Aggregation.Variation.ROUNDING;
  }

  /** An aggregate's or a window's columns, and then the bound for each of them. */
  static Plan withBounds(Plan operator) {
    int width = Positions.width(operator);
    List<Expr> bounds = new ArrayList<>();
    Plan measured;
    if (operator instanceof Plan.Window window) {
      List<WindowCall> calls = new ArrayList<>(window.calls());
      int first = width - calls.size();
      for (WindowCall call : window.calls()) {
        Function<Aggregation, Expr> measure =
            more -> append(calls, WindowCall.of(more, call.frame()), first, more.type());
        bounds.add(
            call.aggregate().map(each -> new RoundingErrors(each, measure).bound()).orElse(NONE));
      }
      measured = new Plan.Window(window.input(), window.partition(), window.order(), calls);
    } else {
      Plan.Aggregate aggregate = (Plan.Aggregate) operator;
      List<Aggregation> calls = new ArrayList<>(aggregate.aggregates());
      int first = aggregate.keys().size();
      for (Aggregation call : aggregate.aggregates()) {
        bounds.add(
            new RoundingErrors(call, more -> append(calls, more, first, more.type())).bound());
      }
      measured = new Plan.Aggregate(aggregate.input(), aggregate.keys(), calls);
    }
    bounds.addAll(0, Collections.nCopies(width - bounds.size(), NONE));
    return measured.project(Positions.concat(operator.scope().named(), Positions.unnamed(bounds)));
  }

  /** An operator's rows in which rounding may reach beyond the last digits of a result. */
  static Plan cancelling(Plan operator) {
    Plan bounded = withBounds(operator);
    int width = Positions.width(operator);
    return bounded.filter(
        Expr.any(
            IntStream.range(0, width)
                .filter(i -> operator.columns().get(i).type().equals(Type.DOUBLE))
                .mapToObj(
                    i ->
                        NearRows.lastDigits(bounded.scope().ref(i))
                            .lessThan(bounded.scope().ref(width + i)))
                .toList()));
  }

  private static <T> Expr append(List<T> calls, T call, int first, Type type) {
    calls.add(call);
    return new Expr.Ref(first + calls.size() - 1, type);
  }

  private Expr bound() {
    if (!rounds(call)) {
      return NONE;
    }
    Expr x = call.operands().get(0);
    Expr y = call.operands().get(call.operands().size() - 1);
    Expr n = measure.apply(Aggregation.count("(rows)", x).where(call.filter())).castTo(Type.DOUBLE);
    Expr scale =
        switch (call.kind()) {
          case SUM -> of(Kind.SUM, apply("abs", x));
          case AVG, STDDEV_SAMP, STDDEV_POP -> size(x);
          case VAR_SAMP, VAR_POP, COVAR_SAMP, COVAR_POP ->
              apply("+", apply("*", size(x), range(y)), apply("*", size(y), range(x)));
          case CORR ->
              apply(
                  "+",
                  apply("try_divide", size(x), range(x)),
                  apply("try_divide", size(y), range(y)));
          case COUNT,
              MIN,
              MAX,
              ANY_VALUE,
              FIRST,
              LAST,
              FIRST_NOT_NULL,
              LAST_NOT_NULL,
              MIN_BY,
              MAX_BY,
              BIT_AND,
              BIT_OR,
              BIT_XOR,
              PERCENTILE,
              COLLECT,
              SORTED ->
              NONE;
        };
    Expr bound = apply("*", apply("*", n, EPSILON), scale);
    // NULL, NaN and infinity bound nothing.
    return new Expr.If(bound.atMost(new Expr.Literal(Double.MAX_VALUE, Type.DOUBLE)), bound, NONE);
  }

  private Expr size(Expr operand) {
    return of(Kind.MAX, apply("abs", operand));
  }

  private Expr range(Expr operand) {
    return apply("-", of(Kind.MAX, operand), of(Kind.MIN, operand));
  }

  private Expr of(Kind kind, Expr operand) {
    return measure.apply(Aggregation.of("(measure)", kind, operand).where(call.filter()));
  }

  private static Expr apply(String function, Expr... operands) {
    return Functions.call(function, List.of(operands));
  }
}
