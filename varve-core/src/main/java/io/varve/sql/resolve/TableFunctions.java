package io.varve.sql.resolve;

import io.varve.function.Functions;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import io.varve.plan.WindowCall;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Errors;
import io.varve.sql.syntax.Expression;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** The functions that give rows: {@code range}, those of histories, and the generators. */
final class TableFunctions {

  private TableFunctions() {}

  static Plan bind(Expression.Call call, Context context) {
    Names names = Names.of(context, List.of());
    Token name = call.at();
    String function = call.function();
    if (function.equals("range")) {
      return range(new Expressions(names).all(call.arguments()), name);
    } else if (function.equals("as_of")) {
      return TimeTables.asOf(call, context);
    } else if (function.equals("timeline")) {
      return TimeTables.timeline(call, context);
    } else if (!call.isGenerator()) {
      throw Errors.unsupported(
          name, "the table function " + function, "docs/queries.md lists those that there are");
    }
    Stage stage = new Stage(Positions.ONE_ROW, context);
    List<Named> columns = Generators.bind(call, names);
    stage.explode(Positions.values(columns));
    return stage.project(columns);
  }

  private static Plan range(List<Expr> operands, Token name) {
    List<Long> bounds =
        operands.stream()
            .map(operand -> Expressions.whole(operand, name, "a bound of range"))
            .toList();
    long step = bounds.size() > 2 ? bounds.get(2) : 1;
    if (bounds.isEmpty() || bounds.size() > 4 || step == 0) {
      throw name.error(
          "these are not the bounds of a range",
          "write range(end) or range(start, end, step), with a step other than 0");
    }
    long start = bounds.size() > 1 ? bounds.get(0) : 0;
    BigDecimal span =
        BigDecimal.valueOf(bounds.get(bounds.size() > 1 ? 1 : 0))
            .subtract(BigDecimal.valueOf(start));
    BigDecimal count =
        span.divide(BigDecimal.valueOf(step), 0, RoundingMode.CEILING).max(BigDecimal.ZERO);
    if (count.compareTo(BigDecimal.valueOf(Integer.MAX_VALUE)) > 0) {
      throw Errors.unsupported(name, "a range of " + count + " rows", "join two shorter ranges");
    }
    Plan numbered =
        new Plan.Repeat(Positions.ONE_ROW, Expr.of(count.longValue()))
            .window(List.of(), List.of(), WindowCall.rowNumber("(number)"));
    Expr index = Functions.call("-", List.of(Positions.last(numbered), Expr.of(1)));
    Expr id =
        Functions.call(
            "+", List.of(Expr.of(start), Functions.call("*", List.of(index, Expr.of(step)))));
    return numbered.project(List.of(id.as("id")));
  }
}
