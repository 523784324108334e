package io.varve.plan;

import io.varve.Type;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/**
 * Evaluates its last operand for each element of the array that is its first. That operand sees two
 * variables, whose numbers are above those of all iterations within it. So equal expressions are
 * equal objects, and an expression can be put anywhere without a variable being captured.
 */
public record Iteration(Kind kind, long first) implements Scalar {
  private static final AtomicLong UNBOUND = new AtomicLong();

  public enum Kind {
    /** The variables are the element and its INT position from 0, as for {@link #FILTER}. */
    TRANSFORM,
    FILTER,
    /** The second operand is the start. The variables are the result so far and the element. */
    REDUCE
  }

  @Override
  public String name() {
    return kind + "_" + first;
  }

  /** The names of the two variables. */
  public List<String> variables() {
    return List.of(new Variable(first).name(), new Variable(first + 1).name());
  }

  public static Expr transform(Expr array, BinaryOperator<Expr> body) {
    return of(Kind.TRANSFORM, List.of(array), element(array), Type.INT, body);
  }

  public static Expr transform(Expr array, UnaryOperator<Expr> body) {
    return transform(array, (element, position) -> body.apply(element));
  }

  public static Expr filter(Expr array, BinaryOperator<Expr> body) {
    return of(Kind.FILTER, List.of(array), element(array), Type.INT, body);
  }

  public static Expr filter(Expr array, UnaryOperator<Expr> body) {
    return filter(array, (element, position) -> body.apply(element));
  }

  /** The body has the type of the start. */
  public static Expr reduce(Expr array, Expr start, BinaryOperator<Expr> body) {
    return of(Kind.REDUCE, List.of(array, start), start.type(), element(array), body);
  }

  /** A body that may use a value many times, while it is written and evaluated once. */
  public static Expr let(Expr value, UnaryOperator<Expr> body) {
    if (Exprs.operands(value).isEmpty() && Exprs.isMovable(value)) {
      return body.apply(value);
    }
    Expr results =
        transform(
            new Expr.Call(NestedFunction.ARRAY, List.of(value), new Type.ArrayOf(value.type())),
            body);
    return new Expr.Call(
        NestedFunction.GET, List.of(results, new Expr.Literal(0, Type.INT)), element(results));
  }

  public static Expr let(Expr first, Expr second, BinaryOperator<Expr> body) {
    return let(first, a -> let(second, b -> body.apply(a, b)));
  }

  /** Whether it uses a variable of a body that is still being built. */
  public static boolean isOpen(Expr expr) {
    return Exprs.parts(expr).stream()
        .anyMatch(
            part ->
                part instanceof Expr.Call call
                    && call.function() instanceof Variable variable
                    && variable.number() < 0);
  }

  private static Type element(Expr array) {
    return ((Type.ArrayOf) array.type()).element();
  }

  private static Expr of(
      Kind kind, List<Expr> operands, Type firstType, Type secondType, BinaryOperator<Expr> build) {
    long unbound = UNBOUND.addAndGet(-2);
    Expr open = build.apply(variable(unbound, firstType), variable(unbound + 1, secondType));
    long first =
        Exprs.parts(open).stream()
            .mapToLong(
                part ->
                    part instanceof Expr.Call call && call.function() instanceof Iteration inner
                        ? inner.first + 2
                        : 0)
            .max()
            .orElseThrow();
    Type type =
        switch (kind) {
          case TRANSFORM -> new Type.ArrayOf(open.type());
          case FILTER -> operands.get(0).type();
          case REDUCE -> firstType;
        };
    return new Expr.Call(
        new Iteration(kind, first),
        Positions.concat(operands, List.of(renumbered(open, unbound, first))),
        type);
  }

  private static Expr variable(long number, Type type) {
    return new Expr.Call(new Variable(number), List.of(), type);
  }

  private static Expr renumbered(Expr expr, long from, long to) {
    return expr instanceof Expr.Call call
            && call.function() instanceof Variable variable
            && (variable.number() == from || variable.number() == from + 1)
        ? variable(variable.number() - from + to, expr.type())
        : Exprs.mapOperands(expr, operand -> renumbered(operand, from, to));
  }
}
