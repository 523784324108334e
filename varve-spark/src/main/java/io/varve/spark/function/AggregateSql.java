package io.varve.spark.function;

import io.varve.Type;
import io.varve.plan.Aggregation;
import io.varve.plan.Types;
import io.varve.spark.syntax.Sql;
import java.util.List;
import java.util.Locale;

/**
 * Writes the SQL for one aggregate. The suffix goes behind each of Spark's aggregates that it
 * takes.
 */
public record AggregateSql(Aggregation call, List<String> operands, String suffix) {
  public String toSql() {
    return switch (call.kind()) {
      case COUNT -> of("count", operands.isEmpty() ? "*" : String.join(", ", operands));
      case SUM -> call.type() instanceof Type.Decimal wide ? sum(wide) : ownName();
      case AVG -> Types.isFloating(operand()) ? ownName() : average();
      case ANY_VALUE, FIRST_NOT_NULL -> of("first", operands.get(0) + ", TRUE");
      case LAST_NOT_NULL -> of("last", operands.get(0) + ", TRUE");
      case SORTED -> "sort_array(" + of("collect_list", operands.get(0)) + ")";
      case COLLECT -> of("collect_list", operands.get(0));
      case MIN, MAX, FIRST, LAST, MIN_BY, MAX_BY, BIT_AND, BIT_OR, BIT_XOR -> ownName();
      case STDDEV_SAMP, STDDEV_POP, VAR_SAMP, VAR_POP, COVAR_SAMP, COVAR_POP -> ownName();
      case CORR, PERCENTILE -> ownName();
    };
  }

  private Type operand() {
    return call.operands().get(0).type();
  }

  /** Spark's sum has ten digits more than its operand, which may be fewer than are wanted. */
  private String sum(Type.Decimal wanted) {
    Type.Decimal own = Types.asDecimal(operand()).orElseThrow();
    int digits = Math.max(own.precision(), wanted.precision() - 10);
    return of("sum", Sql.cast(operands.get(0), new Type.Decimal(digits, own.scale())));
  }

  /** Spark's own goes through doubles, and would differ from a view's sum over its count. */
  private String average() {
    Type.Decimal wide =
        new Type.Decimal(
            Type.Decimal.MAX_PRECISION, Types.asDecimal(operand()).orElseThrow().scale());
    String count = of("count", operands.get(0));
    return call.type() instanceof Type.Decimal result
        ? new DecimalSql(wide, Type.BIGINT, result).toSql("/", sum(wide), count)
        : Sql.cast(sum(wide), Type.DOUBLE) + " / " + count;
  }

  private String ownName() {
    return of(call.kind().name().toLowerCase(Locale.ROOT), String.join(", ", operands));
  }

  private String of(String function, String arguments) {
    return function + "(" + (call.distinct() ? "DISTINCT " : "") + arguments + ")" + suffix;
  }
}
