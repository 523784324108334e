package io.varve.function;

import static java.util.stream.Collectors.joining;

import io.varve.Column;
import io.varve.Row;
import io.varve.Type;
import io.varve.function.value.Invocation;
import io.varve.function.value.TextValues;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.LibraryFunction;
import io.varve.plan.NestedFunction;
import io.varve.plan.Operator;
import io.varve.plan.Scalar;
import io.varve.plan.TextFunction;
import io.varve.plan.Types;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Computes what has to be known before a query runs, such as a limit, a pattern or a map of
 * options.
 */
public final class Constants {
  private Constants() {}

  /**
   * A literal if the expression is one of the simple kinds that are computed here, and otherwise
   * itself.
   */
  public static Expr fold(Expr expr) {
    List<Expr> operands = Exprs.operands(expr).stream().map(Constants::fold).toList();
    if (expr instanceof Expr.Cast cast
        && cast.type() instanceof Type.ArrayOf wanted
        && cast.operand() instanceof Expr.Call call
        && call.function() == NestedFunction.ARRAY) {
      List<Expr> elements =
          Exprs.operands(call).stream()
              .map(element -> fold(Casts.cast(element, wanted.element(), cast.orNull())))
              .toList();
      return elements.stream()
                  .allMatch(
                      element -> element instanceof Expr.Literal literal && literal.value() != null)
              && !Types.hasInterval(wanted)
          ? new Expr.Literal(
              elements.stream().map(element -> ((Expr.Literal) element).value()).toList(), wanted)
          : expr;
    } else if (operands.isEmpty()
        || Types.hasInterval(expr.type())
        || !operands.stream().allMatch(Expr.Literal.class::isInstance)) {
      return expr;
    } else if (expr instanceof Expr.Cast cast) {
      return Casts.cast(operands.get(0), cast.type(), cast.orNull());
    }
    List<@Nullable Object> values = new ArrayList<>();
    operands.forEach(operand -> values.add(((Expr.Literal) operand).value()));
    if (!(expr instanceof Expr.Call call) || values.contains(null)) {
      return expr;
    }
    Object value =
        FunctionTable.orNull(given -> value(call.function(), given))
            .apply(new Invocation(operands.stream().map(Expr::type).toList(), expr.type(), values));
    return value == null ? expr : new Expr.Literal(value, expr.type());
  }

  /** A constant as Spark casts it to text. */
  public static Optional<String> text(Expr expr) {
    return fold(expr) instanceof Expr.Literal literal
        ? Optional.of(
            Objects.toString(
                Row.of(List.of(new Column("value", expr.type())), literal.value()).text(0), "null"))
        : Optional.empty();
  }

  private static @Nullable Object value(Scalar function, Invocation call) {
    if (function instanceof LibraryFunction library) {
      return Functions.evaluate(library, call);
    } else if (function == NestedFunction.ARRAY) {
      return call.values();
    } else if (function == NestedFunction.STRUCT) {
      return Row.of(((Type.Struct) call.result()).fields(), call.values().toArray());
    } else if (function == NestedFunction.MAP) {
      Map<Object, Object> map = new LinkedHashMap<>();
      for (int i = 0; i < call.size(); i += 2) {
        map.put(call.get(i), call.get(i + 1));
      }
      return map.size() * 2 == call.size() ? map : null;
    } else if (function == TextFunction.CONCAT && call.result().equals(Type.STRING)) {
      return IntStream.range(0, call.size()).mapToObj(call::text).collect(joining());
    } else if (function == TextFunction.UPPER || function == TextFunction.LOWER) {
      return function == TextFunction.UPPER
          ? call.text(0).toUpperCase(Locale.ROOT)
          : call.text(0).toLowerCase(Locale.ROOT);
    } else if (!Types.isIntegral(call.result())
        || !call.types().stream().allMatch(Types::isIntegral)) {
      return null;
    }
    long last = call.whole(call.size() - 1);
    Long whole =
        function == Operator.ADD
            ? (Long) Math.addExact(call.whole(0), last)
            : function == Operator.SUBTRACT
                ? (Long) Math.subtractExact(call.whole(0), last)
                : function == Operator.MULTIPLY
                    ? (Long) Math.multiplyExact(call.whole(0), last)
                    : function == Operator.NEGATE ? (Long) Math.negateExact(last) : null;
    return whole == null ? null : TextValues.read(whole.toString(), call.result());
  }
}
