package io.varve.duckdb.function;

import io.varve.Column;
import io.varve.Type;
import io.varve.duckdb.syntax.Sql;
import io.varve.plan.Expr;
import io.varve.plan.Operator;
import io.varve.plan.Types;
import java.util.ArrayList;
import java.util.List;

/** Writes the SQL for each {@link Operator}. */
public final class OperatorSql {
  private OperatorSql() {}

  public static String toSql(Operator operator, Expr.Call call, List<String> operands) {
    Type first = call.operands().isEmpty() ? Type.VOID : call.operands().get(0).type();
    return switch (operator) {
      case AND -> Sql.infix("AND", operands);
      case OR -> Sql.infix("OR", operands);
      case NOT -> "(NOT " + operands.get(0) + ")";
      case IS_NULL -> "(" + operands.get(0) + " IS NULL)";
      case EQUAL -> Sql.infix("=", operands);
      case NULL_SAFE_EQUAL -> Sql.infix("IS NOT DISTINCT FROM", operands);
      case LESS -> Sql.infix("<", orderKeys(operands, first));
      case LESS_OR_EQUAL -> Sql.infix("<=", orderKeys(operands, first));
      case IN ->
          "(" + operands.get(0) + Sql.function(" IN ", operands.subList(1, operands.size())) + ")";
      case COALESCE -> Sql.function("coalesce", operands);
      case GREATEST -> extreme("greatest", "DESC", operands, first);
      case LEAST -> extreme("least", "ASC", operands, first);
      case NULL_IF -> Sql.fill("CASE WHEN $0 = $1 THEN NULL ELSE $0 END", operands);
      case FAIL -> Sql.cast("error(coalesce(" + operands.get(0) + ", 'null'))", call.type());
      case NEGATE -> "(- " + operands.get(0) + ")";
      case ADD -> NumberSql.arithmetic("+", call, operands);
      case SUBTRACT -> NumberSql.arithmetic("-", call, operands);
      case MULTIPLY -> NumberSql.arithmetic("*", call, operands);
      case CANONICAL_TEXT -> new CanonicalTextSql().of(operands.get(0), first);
      case JSON_STRING -> "coalesce(CAST(to_json(" + operands.get(0) + ") AS VARCHAR), 'null')";
      case ROW_HASH -> rowHash(call, operands);
    };
  }

  private static List<String> orderKeys(List<String> operands, Type type) {
    return operands.stream().map(operand -> NestedSql.orderKey(operand, type)).toList();
  }

  private static String extreme(
      String function, String direction, List<String> operands, Type type) {
    return Types.isNested(type)
        ? NestedSql.sorted(
                "list_filter("
                    + Sql.function("list_value", operands)
                    + ", lambda e: e IS NOT NULL)",
                type,
                direction)
            + "[1]"
        : Sql.function(function, operands);
  }

  private static String rowHash(Expr.Call call, List<String> operands) {
    List<Column> fields = new ArrayList<>();
    List<String> values = new ArrayList<>();
    for (int i = 0; i < operands.size(); i += 2) {
      fields.add(new Column((String) Sql.constant(call, i), call.operands().get(i + 1).type()));
      values.add(operands.get(i + 1));
    }
    return "sha256(" + new CanonicalTextSql().ofFields(fields, values) + ")";
  }
}
