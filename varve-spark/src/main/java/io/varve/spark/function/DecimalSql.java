package io.varve.spark.function;

import io.varve.Type;
import io.varve.function.Decimals;
import io.varve.plan.Types;
import io.varve.spark.syntax.Sql;
import java.util.List;

/**
 * Decimal arithmetic, rounded half up once, at the result's scale. Spark's own gives up digits
 * behind the point when a type would pass 38, which a view's wide sums must not.
 */
record DecimalSql(Type left, Type right, Type.Decimal result) {
  String toSql(String operator, String a, String b) {
    Type.Decimal x = Types.asDecimal(left).orElseThrow();
    Type.Decimal y = Types.asDecimal(right).orElseThrow();
    List<String> operands = List.of(Sql.cast(a, x), Sql.cast(b, y));
    boolean sparkIsExact =
        switch (operator) {
          case "/" -> Decimals.ratio(x, y).scale() == result.scale();
          case "*" -> roundsOnce(Decimals.product(x, y), x.scale() + y.scale());
          default -> roundsOnce(Decimals.sum(x, y), Math.max(x.scale(), y.scale()));
        };
    return sparkIsExact
        ? Sql.infix(operator, operands)
        : "%s('%s', %s, %s)"
            .formatted(
                JavaFunctions.DECIMAL, operator, String.join(", ", operands), result.scale());
  }

  private boolean roundsOnce(Type.Decimal sparks, int exactScale) {
    return sparks.scale() == result.scale() || sparks.scale() == exactScale;
  }
}
