package io.varve.duckdb;

import io.varve.Type;
import io.varve.duckdb.callback.LibraryCallback;
import io.varve.duckdb.function.AggregateSql;
import io.varve.duckdb.function.CastSql;
import io.varve.duckdb.function.IterationSql;
import io.varve.duckdb.function.NestedSql;
import io.varve.duckdb.function.NumberSql;
import io.varve.duckdb.function.OperatorSql;
import io.varve.duckdb.function.PatternSql;
import io.varve.duckdb.function.TextSql;
import io.varve.duckdb.function.TimeSql;
import io.varve.duckdb.parquet.ParquetScans;
import io.varve.duckdb.syntax.DuckDbTypes;
import io.varve.duckdb.syntax.Literals;
import io.varve.engine.render.Dialect;
import io.varve.engine.render.Renderer;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Iteration;
import io.varve.plan.LibraryFunction;
import io.varve.plan.NestedFunction;
import io.varve.plan.NumberFunction;
import io.varve.plan.Operator;
import io.varve.plan.PatternFunction;
import io.varve.plan.Plan;
import io.varve.plan.Scalar;
import io.varve.plan.TextFunction;
import io.varve.plan.TimeFunction;
import io.varve.plan.Variable;
import io.varve.plan.VolatileFunction;
import io.varve.plan.WindowCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/** Spark's meaning in DuckDB's words. */
final class DuckDbDialect implements Dialect {
  private final ParquetScans scans;

  DuckDbDialect(ParquetScans scans) {
    this.scans = scans;
  }

  @Override
  public String type(Type type) {
    return DuckDbTypes.toSql(type);
  }

  @Override
  public String literal(Expr.Literal literal) {
    return Literals.toSql(literal.value(), literal.type());
  }

  @Override
  public String call(Expr.Call call, List<String> operands) {
    Scalar function = call.function();
    if (function instanceof Operator operator) {
      return OperatorSql.toSql(operator, call, operands);
    } else if (function instanceof NumberFunction number) {
      return NumberSql.toSql(number, call, operands);
    } else if (function instanceof TextFunction text) {
      return TextSql.toSql(text, call, operands);
    } else if (function instanceof PatternFunction pattern) {
      return PatternSql.toSql(pattern, call, operands);
    } else if (function instanceof TimeFunction time) {
      return TimeSql.toSql(time, call, operands);
    } else if (function instanceof NestedFunction nested) {
      return NestedSql.toSql(nested, call, operands);
    } else if (function instanceof Iteration iteration) {
      return IterationSql.toSql(iteration, call, operands);
    } else if (function instanceof Variable variable) {
      return variable.name();
    } else if (function instanceof LibraryFunction library) {
      return LibraryCallback.sql(library, call, operands);
    }
    return switch ((VolatileFunction) function) {
      case CURRENT_DATE -> "current_date";
      case CURRENT_TIMESTAMP -> "now()";
      case RAND -> "random()";
      case UUID -> "CAST(uuid() AS VARCHAR)";
    };
  }

  @Override
  public String cast(Expr.Cast cast, String operand) {
    return new CastSql(cast.orNull()).toSql(operand, cast.operand().type(), cast.type());
  }

  @Override
  public String aggregate(Aggregation call, List<String> operands, String suffix) {
    return new AggregateSql(call, operands, suffix).toSql();
  }

  @Override
  public String window(WindowCall call, List<String> operands, String over) {
    return "CAST(%s(%s%s)%s AS %s)"
        .formatted(
            call.kind().name().toLowerCase(Locale.ROOT),
            String.join(", ", operands),
            call.ignoreNulls() ? " IGNORE NULLS" : "",
            over,
            type(call.type()));
  }

  @Override
  public String scan(Plan.Scan scan) {
    return scans.toSql(scan);
  }

  @Override
  public String explode(Plan.Explode explode, String from, String collection) {
    List<String> lists = new ArrayList<>();
    lists.add("CAST(range(%s) AS INTEGER[])".formatted(size(explode.collection(), collection)));
    lists.addAll(
        explode.collection().type() instanceof Type.MapOf
            ? List.of("map_keys(" + collection + ")", "map_values(" + collection + ")")
            : List.of(collection));
    List<String> list = new ArrayList<>();
    for (int i = 0; i < explode.input().columns().size(); i++) {
      list.add("t." + Renderer.column(i));
    }
    for (String elements : lists) {
      String padded = "CASE WHEN len(%1$s) > 0 THEN %1$s ELSE [NULL] END".formatted(elements);
      list.add("unnest(" + (explode.outer() ? padded : elements) + ")");
    }
    return "SELECT " + Renderer.outputs(list) + " FROM " + from;
  }

  private static String size(Expr collection, String spelled) {
    return collection.type() instanceof Type.MapOf
        ? "CAST(cardinality(" + spelled + ") AS BIGINT)"
        : "len(" + spelled + ")";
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
