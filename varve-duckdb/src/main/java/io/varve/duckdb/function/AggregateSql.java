package io.varve.duckdb.function;

import static java.util.stream.Collectors.joining;

import io.varve.Type;
import io.varve.duckdb.syntax.Sql;
import io.varve.plan.Aggregation;
import io.varve.plan.Types;
import java.util.List;

/**
 * Writes the SQL for one aggregate. The suffix goes behind each of DuckDB's aggregates that it
 * takes.
 */
public record AggregateSql(Aggregation call, List<String> operands, String suffix) {
  public String toSql() {
    String value =
        switch (call.kind()) {
          case COUNT -> count();
          case SUM -> of("sum");
          case AVG -> average();
          case MIN -> Types.isNested(call.type()) ? extreme("arg_min") : of("min");
          case MAX -> Types.isNested(call.type()) ? extreme("arg_max") : of("max");
          case MIN_BY -> extreme("arg_min_null");
          case MAX_BY -> extreme("arg_max_null");
          case ANY_VALUE, FIRST_NOT_NULL -> losesSign() ? collected() + "[1]" : of("any_value");
          case FIRST -> losesSign() ? of("list") + "[1]" : of("first");
          case LAST -> losesSign() ? of("list") + "[-1]" : of("last");
          case LAST_NOT_NULL -> collected() + "[-1]";
          case BIT_AND -> of("bit_and");
          case BIT_OR -> of("bit_or");
          case BIT_XOR -> of("bit_xor");
          case STDDEV_SAMP -> of("stddev_samp");
          case STDDEV_POP -> of("stddev_pop");
          case VAR_SAMP -> of("var_samp");
          case VAR_POP -> of("var_pop");
          case COVAR_SAMP -> of("covar_samp");
          case COVAR_POP -> of("covar_pop");
          case CORR -> correlation();
          case PERCENTILE -> of("quantile_cont");
          case SORTED ->
              NestedSql.sorted(
                  "coalesce(" + collected() + ", [])", call.operands().get(0).type(), "ASC");
          case COLLECT -> "coalesce(" + collected() + ", [])";
        };
    return call.kind() == Aggregation.Kind.COUNT ? value : Sql.cast(value, call.type());
  }

  /**
   * DuckDB keeps a nested value as its sort key, in which −0.0 is 0.0. A list keeps it as it is.
   */
  private boolean losesSign() {
    return Types.isNested(call.type()) && !Types.equalMeansSame(call.type());
  }

  private String of(String function) {
    return of(function, String.join(", ", operands));
  }

  private String of(String function, String arguments) {
    return function + "(" + (call.distinct() ? "DISTINCT " : "") + arguments + ")" + suffix;
  }

  private String count() {
    if (operands.size() <= 1) {
      return operands.isEmpty() ? of("count", "*") : of("count");
    }
    return of(
        "count",
        Sql.let(
            operands,
            v ->
                v.stream()
                    .map(value -> value + " IS NOT NULL")
                    .collect(
                        joining(
                            " AND ", "CASE WHEN ", " THEN " + Sql.function("row", v) + " END"))));
  }

  private String average() {
    Type operand = call.operands().get(0).type();
    if (Types.isFloating(operand)) {
      return of("avg");
    }
    Type sum =
        new Type.Decimal(
            Type.Decimal.MAX_PRECISION, Types.asDecimal(operand).orElseThrow().scale());
    String total = Sql.cast(of("sum"), sum);
    // Of no rows the sum is NULL, and so is the quotient.
    return call.type() instanceof Type.Decimal
        ? new DecimalSql(sum, Type.BIGINT, call.type()).toSql("/", List.of(total, of("count")))
        : "(" + CastSql.of(total, sum, Type.DOUBLE) + " / " + of("count") + ")";
  }

  private String extreme(String function) {
    int last = operands.size() - 1;
    return of(
        function,
        operands.get(0)
            + ", "
            + NestedSql.orderKey(operands.get(last), call.operands().get(last).type()));
  }

  private String collected() {
    return "list_filter(" + of("list") + ", lambda e: e IS NOT NULL)";
  }

  private String correlation() {
    return Sql.fill(
        "CASE WHEN $1 > 1 AND $2 * $3 = 0 THEN error('division by zero: corr of a constant') WHEN $1 > 1 THEN $0 END",
        of("corr"),
        of("regr_count"),
        of("regr_sxx"),
        of("regr_syy"));
  }
}
