package io.varve.sql.resolve;

import io.varve.Type;
import io.varve.function.Functions;
import io.varve.plan.Expr;
import io.varve.plan.Types;
import io.varve.sql.syntax.Errors;
import io.varve.sql.syntax.Expression;
import io.varve.sql.syntax.Expression.Interval.Part;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Binds the sum or difference of a time and an INTERVAL literal unit by unit, so that a literal
 * time stays a literal and reaches the files. Such a literal may also mix months and days.
 */
final class Intervals {
  private Intervals() {}

  /** Empty unless the operation adds or subtracts an interval. */
  static Optional<Expr> shift(Expression.Operation operation, Expressions expressions) {
    boolean plus = operation.function().equals("+");
    if (!plus && !operation.function().equals("-")) {
      return Optional.empty();
    }
    for (int side = 1; side >= (plus ? 0 : 1); side--) {
      List<Part> parts = parts(operation.operands().get(side), expressions);
      if (!parts.isEmpty()) {
        Expression time = operation.operands().get(1 - side);
        Expr start = expressions.bind(time);
        if (Types.isTime(start.type())) {
          return Optional.of(Errors.at(time.at(), () -> shifted(start, parts, !plus)));
        }
        Expr interval = expressions.bind(operation.operands().get(side));
        List<Expr> operands = side == 1 ? List.of(start, interval) : List.of(interval, start);
        return Optional.of(
            Errors.at(operation.at(), () -> Functions.call(operation.function(), operands)));
      }
    }
    return Optional.empty();
  }

  /**
   * The parts of an interval, which may be multiplied by a whole number; none for anything else.
   */
  private static List<Part> parts(Expression node, Expressions expressions) {
    if (node instanceof Expression.Interval interval) {
      return interval.parts();
    } else if (node instanceof Expression.Operation product && product.function().equals("*")) {
      for (int side = 0; side < 2; side++) {
        if (product.operands().get(side) instanceof Expression.Interval interval) {
          Expr factor = expressions.bind(product.operands().get(1 - side));
          return Types.isIntegral(factor.type()) ? times(interval.parts(), factor) : List.of();
        }
      }
    }
    return List.of();
  }

  private static Expr shifted(Expr start, List<Part> parts, boolean back) {
    Expr time = start;
    for (Part part : merged(parts)) {
      Expr amount = back ? Functions.call("negative", List.of(part.amount())) : part.amount();
      time = Functions.addInterval(time, amount, part.unit());
    }
    return time;
  }

  /** Years and months are added in one step, or the day could be cut short twice. */
  private static List<Part> merged(List<Part> parts) {
    List<Part> merged = new ArrayList<>();
    List<Expr> months = new ArrayList<>();
    for (Part part : parts) {
      switch (part.unit()) {
        case "year" ->
            months.add(Functions.call("*", List.of(part.amount(), new Expr.Literal(12, Type.INT))));
        case "month" -> months.add(part.amount());
        default -> merged.add(part);
      }
    }
    months.stream()
        .reduce((a, b) -> Functions.call("+", List.of(a, b)))
        .ifPresent(sum -> merged.add(0, new Part(sum, "month")));
    return parts.size() == 1 ? parts : merged;
  }

  /** A multiple of days is precise to the second in Spark, and so makes a TIMESTAMP of a DATE. */
  private static List<Part> times(List<Part> parts, Expr factor) {
    List<Part> product = new ArrayList<>();
    for (Part part : parts) {
      product.add(new Part(Functions.call("*", List.of(part.amount(), factor)), part.unit()));
    }
    if (parts.stream().anyMatch(part -> part.unit().matches("day|week"))) {
      product.add(new Part(Expr.of(0), "second"));
    }
    return product;
  }
}
