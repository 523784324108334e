package io.varve.duckdb.function;

import io.varve.duckdb.syntax.Literals;
import io.varve.duckdb.syntax.Sql;
import io.varve.plan.Expr;
import io.varve.plan.Iteration;
import io.varve.plan.Types;
import java.util.List;

/** Writes the SQL for each kind of {@link Iteration}. */
public final class IterationSql {
  private IterationSql() {}

  public static String toSql(Iteration iteration, Expr.Call call, List<String> operands) {
    String array = operands.get(0);
    String body =
        "invoke(lambda "
            + String.join(", ", iteration.variables())
            + ": "
            + operands.get(operands.size() - 1);
    String element = "element" + iteration.first();
    String other = "other" + iteration.first();
    String each =
        "(%1$s, lambda %2$s, %3$s: %4$s, %2$s, CAST(%3$s - 1 AS INT)))"
            .formatted(array, element, other, body);
    return switch (iteration.kind()) {
      case TRANSFORM -> Sql.cast("list_transform" + each, call.type());
      case FILTER -> "list_filter" + each;
      // DuckDB wants the elements and the result in one type, so each is a pair of both.
      case REDUCE ->
          "struct_extract(list_reduce(list_transform(%1$s, lambda %2$s: {'r': %5$s, 'e': %2$s}), lambda %3$s, %2$s: {'r': %4$s, %3$s['r'], %2$s['e']), 'e': %6$s}, {'r': %7$s, 'e': %6$s}), 'r')"
              .formatted(
                  array,
                  element,
                  other,
                  body,
                  Literals.toSql(null, call.type()),
                  Literals.toSql(null, Types.parts(call.operands().get(0).type()).get(0)),
                  operands.get(1));
    };
  }
}
