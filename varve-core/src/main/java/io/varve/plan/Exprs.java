package io.varve.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Walks and rebuilds expressions. */
public final class Exprs {
  private static final Set<Scalar> NEVER_FAIL =
      Set.of(
          Operator.AND,
          Operator.OR,
          Operator.NOT,
          Operator.IS_NULL,
          Operator.EQUAL,
          Operator.NULL_SAFE_EQUAL,
          Operator.LESS,
          Operator.LESS_OR_EQUAL,
          Operator.COALESCE);

  private Exprs() {}

  public static List<Expr> operands(Expr expr) {
    return switch (expr.tag()) {
      case REF, LITERAL -> List.of();
      case CALL -> ((Expr.Call) expr).operands();
      case CAST -> List.of(((Expr.Cast) expr).operand());
      case IF -> {
        Expr.If branch = (Expr.If) expr;
        yield List.of(branch.condition(), branch.then(), branch.otherwise());
      }
    };
  }

  /** The same operation on other operands, which have the same types. */
  public static Expr mapOperands(Expr expr, UnaryOperator<Expr> map) {
    List<Expr> operands = new ArrayList<>();
    for (Expr operand : operands(expr)) {
      operands.add(map.apply(operand));
    }
    return switch (expr.tag()) {
      case REF, LITERAL -> expr;
      case CALL -> new Expr.Call(((Expr.Call) expr).function(), operands, expr.type());
      case CAST -> new Expr.Cast(operands.get(0), expr.type(), ((Expr.Cast) expr).orNull());
      case IF -> new Expr.If(operands.get(0), operands.get(1), operands.get(2));
    };
  }

  public static Aggregation map(Aggregation call, UnaryOperator<Expr> map) {
    return new Aggregation(
        call.name(),
        call.kind(),
        call.operands().stream().map(map).toList(),
        call.distinct(),
        map.apply(call.filter()),
        call.type());
  }

  public static List<SortKey> map(List<SortKey> order, UnaryOperator<Expr> map) {
    return order.stream()
        .map(key -> new SortKey(map.apply(key.value()), key.descending(), key.nullsFirst()))
        .toList();
  }

  /** The expression and everything in it. */
  public static List<Expr> parts(Expr expr) {
    List<Expr> parts = new ArrayList<>(List.of(expr));
    for (int i = 0; i < parts.size(); i++) {
      parts.addAll(operands(parts.get(i)));
    }
    return parts;
  }

  /**
   * The most operators on a path to a column or a constant. The branches of a CASE count as one.
   */
  public static int depth(Expr expr) {
    int deepest = 0;
    Expr rest = expr;
    while (rest instanceof Expr.If branch) {
      deepest = Math.max(deepest, 1 + Math.max(depth(branch.condition()), depth(branch.then())));
      rest = branch.otherwise();
    }
    for (Expr operand : operands(rest)) {
      deepest = Math.max(deepest, (expr instanceof Expr.If ? 2 : 1) + depth(operand));
    }
    return deepest;
  }

  /** Whether it has no more parts than this. A part that is used twice counts twice. */
  public static boolean hasAtMost(int parts, Expr expr) {
    return partsLeft(parts, expr) >= 0;
  }

  private static int partsLeft(int parts, Expr expr) {
    int left = parts - 1;
    for (Expr operand : operands(expr)) {
      left = left < 0 ? left : partsLeft(left, operand);
    }
    return left;
  }

  /**
   * Whether it is small enough to go on inlining. Along a chain of projections an expression gets
   * deeper at each, and can double. Lower bounds would change the plans of stored views.
   */
  public static boolean mayGrow(Expr expr) {
    return hasAtMost(100_000, expr) && depth(expr) <= 500;
  }

  /** Each use of a column. */
  public static List<Expr.Ref> refs(Expr expr) {
    return parts(expr).stream()
        .filter(Expr.Ref.class::isInstance)
        .map(Expr.Ref.class::cast)
        .toList();
  }

  public static Expr mapRefs(Expr expr, Function<Expr.Ref, Expr> map) {
    return expr instanceof Expr.Ref ref
        ? map.apply(ref)
        : mapOperands(expr, operand -> mapRefs(operand, map));
  }

  /** What the condition joins by AND, at any depth. TRUE has none. */
  public static List<Expr> conjuncts(Expr condition) {
    return condition.equals(Expr.of(true)) ? List.of() : terms(Operator.AND, condition);
  }

  public static List<Expr> disjuncts(Expr condition) {
    return terms(Operator.OR, condition);
  }

  private static List<Expr> terms(Operator operator, Expr expr) {
    return isCall(expr, operator)
        ? operands(expr).stream().flatMap(operand -> terms(operator, operand).stream()).toList()
        : List.of(expr);
  }

  /** Whether it is {@code =} or {@code <=>}. */
  public static boolean isEquality(Expr condition) {
    return isCall(condition, Operator.EQUAL) || isCall(condition, Operator.NULL_SAFE_EQUAL);
  }

  /** Whether it calls the clock or a random function, at any depth. */
  public static boolean isVolatile(Expr expr) {
    return parts(expr).stream()
        .anyMatch(part -> part instanceof Expr.Call call && call.function().isVolatile());
  }

  /** Whether evaluating it at another place, or twice, gives the same value. */
  public static boolean isMovable(Expr expr) {
    return parts(expr).stream()
        .noneMatch(
            part ->
                part instanceof Expr.Call call
                    && (call.function() == VolatileFunction.RAND
                        || call.function() == VolatileFunction.UUID));
  }

  /** Whether it is more than a column or a constant. */
  public static boolean isComputed(Expr expr) {
    return !(expr instanceof Expr.Ref || expr instanceof Expr.Literal);
  }

  /** False only if no row can make it raise an error. */
  public static boolean mayFail(Expr expr) {
    return parts(expr).stream()
        .anyMatch(
            part ->
                switch (part.tag()) {
                  case REF, LITERAL, IF -> false;
                  case CAST -> true;
                  case CALL -> !NEVER_FAIL.contains(((Expr.Call) part).function());
                });
  }

  public static boolean isCall(Expr expr, Scalar function) {
    return expr instanceof Expr.Call call && call.function().equals(function);
  }
}
