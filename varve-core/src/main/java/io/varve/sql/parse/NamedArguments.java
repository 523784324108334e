package io.varve.sql.parse;

import io.varve.plan.Expr;
import io.varve.shaded.spark4.SqlBaseParser.FunctionArgumentContext;
import io.varve.shaded.spark4.SqlBaseParser.NamedArgumentExpressionContext;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Errors;
import io.varve.sql.syntax.Expression;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Puts arguments that are given as {@code name => value} in their places. */
final class NamedArguments {
  private static final List<String> MASK =
      List.of("str", "upperChar", "lowerChar", "digitChar", "otherChar");
  private static final List<String> MASK_DEFAULTS = List.of("", "X", "x", "n");

  private NamedArguments() {}

  static List<Expression> inOrder(Token function, List<FunctionArgumentContext> given) {
    String name = ParseTrees.lowerCase(function);
    List<String> parameters =
        name.equals("mask")
            ? MASK
            : name.contains("explode")
                ? List.of("collection")
                : name.startsWith("inline") ? List.of("input") : List.of();
    SortedMap<Integer, Expression> placed = new TreeMap<>();
    for (int i = 0; i < given.size(); i++) {
      NamedArgumentExpressionContext named = given.get(i).namedArgumentExpression();
      int place = named == null ? i : parameters.indexOf(ParseTrees.name(named.key).value());
      if (place < 0
          || placed.put(
                  place,
                  ExpressionBuilder.expression(
                      named == null ? given.get(i).expression() : named.value))
              != null) {
        throw Errors.unsupported(
            ParseTrees.start(given.get(i)),
            "this named argument (=>)",
            "give the arguments in their order");
      }
    }
    if (!placed.isEmpty() && placed.firstKey() > 0) {
      throw function.error(name + " lacks its first argument", "give it " + parameters.get(0));
    }
    return IntStream.range(0, placed.isEmpty() ? 0 : placed.lastKey() + 1)
        .mapToObj(
            i ->
                placed.computeIfAbsent(
                    i,
                    missing ->
                        new Expression.Literal(function, Expr.of(MASK_DEFAULTS.get(missing)))))
        .toList();
  }
}
