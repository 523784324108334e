package io.varve.spark;

import io.varve.Type;
import io.varve.engine.render.Dialect;
import io.varve.engine.render.Renderer;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Operator;
import io.varve.plan.Plan;
import io.varve.plan.WindowCall;
import io.varve.spark.function.AggregateSql;
import io.varve.spark.function.ScalarSql;
import io.varve.spark.parquet.ParquetScans;
import io.varve.spark.syntax.FieldsByName;
import io.varve.spark.syntax.Literals;
import io.varve.spark.syntax.SparkTypes;
import io.varve.spark.syntax.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Plans in Spark's words. Their functions already have Spark's meaning. */
final class SparkDialect implements Dialect {
  /** Repeating a row in runs of this many keeps each array of copy numbers short. */
  private static final int RUN = 4096;

  private static final long FARTHEST = Integer.MAX_VALUE;

  private final ParquetScans scans;

  SparkDialect(ParquetScans scans) {
    this.scans = scans;
  }

  @Override
  public String type(Type type) {
    return SparkTypes.toSql(type);
  }

  @Override
  public String literal(Expr.Literal literal) {
    return Literals.toSql(literal.value(), literal.type());
  }

  @Override
  public String call(Expr.Call call, List<String> operands) {
    String value = new ScalarSql(call, operands).toSql();
    return call.type().equals(Type.BOOLEAN) && !Exprs.isCall(call, Operator.FAIL)
        ? value
        : Sql.cast(value, call.type());
  }

  @Override
  public String cast(Expr.Cast cast, String operand) {
    return (cast.orNull() ? "TRY_" : "")
        + Sql.cast(
            FieldsByName.whereGained(operand, cast.operand().type(), cast.type()), cast.type());
  }

  @Override
  public String aggregate(Aggregation call, List<String> operands, String suffix) {
    return Sql.cast(new AggregateSql(call, operands, suffix).toSql(), call.type());
  }

  @Override
  public String window(WindowCall call, List<String> operands, String over) {
    List<String> arguments = new ArrayList<>(operands);
    // An offset that Spark has to cast no longer fits the frame that it made of it.
    int counted = call.kind() == WindowCall.Kind.NTILE ? 0 : 1;
    if (counted < operands.size()
        && call.operands().get(counted) instanceof Expr.Literal literal
        && literal.value() instanceof Number count) {
      arguments.set(
          counted, String.valueOf(Math.max(-FARTHEST, Math.min(FARTHEST, count.longValue()))));
    }
    return Sql.cast(
        Sql.function(call.kind().name().toLowerCase(Locale.ROOT), arguments)
            + (call.ignoreNulls() ? " IGNORE NULLS" : "")
            + over,
        call.type());
  }

  @Override
  public String scan(Plan.Scan scan) {
    return scans.toSql(scan);
  }

  @Override
  public String repeat(String from, String times) {
    return ("SELECT t.* FROM %1$s"
            + " LATERAL VIEW explode(CASE WHEN %2$s > 0 THEN sequence(0L, %2$s - 1, %3$s) END) r AS done"
            + " LATERAL VIEW explode(sequence(1L, least(%2$s - r.done, %3$s))) n AS copy")
        .formatted(from, times, RUN + "L");
  }

  @Override
  public String explode(Plan.Explode explode, String from, String collection) {
    int width = explode.input().columns().size();
    List<String> all =
        IntStream.range(0, explode.columns().size()).mapToObj(Renderer::column).toList();
    return "SELECT %s FROM %s LATERAL VIEW %sposexplode(%s) e AS %s"
        .formatted(
            String.join(", ", all),
            from,
            explode.outer() ? "OUTER " : "",
            collection,
            String.join(", ", all.subList(width, all.size())));
  }
}
