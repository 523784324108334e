package io.varve.duckdb;

import io.varve.Column;
import io.varve.Type;
import io.varve.engine.Dialect;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Operator;
import io.varve.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Spark's meaning in DuckDB's words. */
final class DuckDbDialect implements Dialect {
  private final ParquetScans scans;

  DuckDbDialect(ParquetScans scans) {
    this.scans = scans;
  }

  @Override
  public String type(Type type) {
    return DuckDbTypes.spell(type);
  }

  @Override
  public String literal(Expr.Literal literal) {
    return Literals.spell(literal.value(), literal.type());
  }

  @Override
  public String call(Expr.Call call, List<String> operands) {
    return switch ((Operator) call.function()) {
      case AND -> infix("AND", operands);
      case OR -> infix("OR", operands);
      case NOT -> "(NOT " + operands.get(0) + ")";
      case IS_NULL -> "(" + operands.get(0) + " IS NULL)";
      case EQUAL -> infix("=", operands);
      case NULL_SAFE_EQUAL -> infix("IS NOT DISTINCT FROM", operands);
      case LESS -> infix("<", operands);
      case LESS_OR_EQUAL -> infix("<=", operands);
      case COALESCE -> "coalesce(" + String.join(", ", operands) + ")";
      case NEGATE -> "(- " + operands.get(0) + ")";
      case ADD -> infix("+", operands);
      case SUBTRACT -> infix("-", operands);
      case MULTIPLY -> infix("*", operands);
      case CANONICAL_TEXT -> CanonicalText.of(operands.get(0), call.operands().get(0).type());
      case ROW_HASH -> rowHash(call, operands);
    };
  }

  private static String rowHash(Expr.Call call, List<String> operands) {
    List<Column> fields = new ArrayList<>();
    List<String> values = new ArrayList<>();
    for (int i = 0; i < operands.size(); i += 2) {
      String name = String.valueOf(((Expr.Literal) call.operands().get(i)).value());
      fields.add(new Column(name, call.operands().get(i + 1).type()));
      values.add(operands.get(i + 1));
    }
    return "sha256(" + CanonicalText.ofFields(fields, values) + ")";
  }

  private static String infix(String operator, List<String> operands) {
    return "(" + String.join(" " + operator + " ", operands) + ")";
  }

  @Override
  public String cast(Expr.Cast cast, String operand) {
    return (cast.orNull() ? "TRY_CAST(" : "CAST(") + operand + " AS " + type(cast.type()) + ")";
  }

  @Override
  public String aggregate(Aggregation call, List<String> operands, String suffix) {
    String function = call.kind().name().toLowerCase(Locale.ROOT);
    String arguments = operands.isEmpty() ? "*" : String.join(", ", operands);
    return "CAST(%s(%s%s)%s AS %s)"
        .formatted(
            function, call.distinct() ? "DISTINCT " : "", arguments, suffix, type(call.type()));
  }

  @Override
  public String scan(Plan.Scan scan) {
    return scans.spell(scan);
  }

  @Override
  public String repeat(String from, String times) {
    return "SELECT * EXCLUDE (copy) FROM (SELECT t.*, unnest(range("
        + times
        + ")) AS copy FROM "
        + from
        + ")";
  }
}
