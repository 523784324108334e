package io.varve.function;

import static io.varve.function.FunctionTable.MANY;
import static io.varve.function.FunctionTable.call;

import io.varve.Type;
import io.varve.plan.Expr;
import io.varve.plan.TextFunction;

/** Functions of text. */
final class TextFunctions {
  private TextFunctions() {}

  static void addTo(FunctionTable table) {
    table.add(
        "concat ||",
        1,
        MANY,
        a -> new Expr.Call(TextFunction.CONCAT, a.all(Type.STRING), Type.STRING));
    table.add(
        "like",
        2,
        3,
        a ->
            call(
                TextFunction.LIKE,
                Type.BOOLEAN,
                a.text(0),
                a.text(1),
                Expr.of(a.size() > 2 ? a.constantText(2) : "\\")));
  }
}
