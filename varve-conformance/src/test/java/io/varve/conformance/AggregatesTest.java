package io.varve.conformance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Column;
import io.varve.Lake;
import io.varve.Row;
import io.varve.Settings;
import io.varve.Type;
import io.varve.engine.Session;
import io.varve.engine.run.LazyEngine;
import io.varve.function.Functions;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.plan.Types;
import io.varve.zset.ZSet;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every aggregate against Spark, over groups with NULLs, with one row, and with only NULL. */
class AggregatesTest {
  private static final String ROWS =
      """
      SELECT g, i, CAST(l AS BIGINT) l, CAST(m AS DECIMAL(15,2)) m, CAST(w AS DECIMAL(38,18)) w,
        CAST(d AS DOUBLE) d, s, b, named_struct('x', b, 'y', i) r, g * 2 k
      FROM VALUES
        (1, 3, 5, 0.01, '1.000000000000000001', '0.5', 'b', true),
        (1, -4, 9007199254740, 0.02, '-7', '-2.25', '湖', false),
        (1, NULL, -1, 0.02, '9999999999999999.5', '8', NULL, NULL),
        (1, 9, 5, NULL, NULL, NULL, 'b', true),
        (2, 7, 1, -9999999999999.99, '0.1', '1', '', false),
        (3, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
        (4, 2147483647, 2, -0.01, '2', 'NaN', 'a', true),
        (4, 2147483646, 3, 0, '3', '1', 'B', true),
        (5, 1, 2, 1, '2', 'Infinity', 'a', true),
        (5, 2, 4, 1, '3', '1', 'B', true)
        t(g, i, l, m, w, d, s, b)
      """;

  /** Functions, then the operand lists that each is called with. */
  private static final List<String> CASES =
      List.of(
          "count: s; i, s; DISTINCT l; DISTINCT l, s",
          "count_if bool_and every bool_or any some: b",
          "sum avg mean: i; l; m; w; d; DISTINCT m",
          "min max: i; m; d; s; b; r",
          "min_by max_by: s, i; i, d",
          "bit_and bit_or bit_xor: i; l",
          "first first_value last last_value any_value: k; k, true",
          "stddev std stddev_samp stddev_pop variance var_samp var_pop: i; m; d",
          "median: i; m; d",
          "percentile: i, 0.3; d, 0.3",
          "covar_samp covar_pop corr: i, d; i, l",
          "collect_list array_agg collect_set: s; l");

  /** Those that the resolver writes with other aggregates, or that have a syntax of their own. */
  private static final List<String> WRITTEN =
      List.of(
          "approx_percentile(i, 0.3)",
          "percentile_approx(m, array(0.3, 0.9))",
          "percentile_approx(m, array(0.3, 1))",
          "kurtosis(m)",
          "skewness(m)",
          "listagg(s, ',') WITHIN GROUP (ORDER BY s)",
          "string_agg(DISTINCT s) WITHIN GROUP (ORDER BY s DESC)",
          "mode(s, true)",
          "percentile_cont(0.3) WITHIN GROUP (ORDER BY i)",
          "percentile_disc(0.3) WITHIN GROUP (ORDER BY m DESC)",
          "regr_avgx(m, l)",
          "regr_avgy(m, l)",
          "regr_count(m, l)",
          "regr_intercept(g + l % 7, l % 3)",
          "regr_r2(l % 7, l % 3)",
          "regr_slope(l % 7, l % 3)",
          "regr_sxx(m, l % 7)",
          "regr_sxy(l % 3, l % 7)",
          "regr_syy(l % 7, m)",
          "try_avg(m)",
          "try_sum(l)",
          "try_sum(9223372036854775807L)");

  private record Call(String function, String operands) {
    Aggregation on(Scope scope) {
      List<Expr> arguments =
          Stream.of(operands.replace("DISTINCT ", "").split(", ", -1))
              .map(
                  name ->
                      scope.has(name)
                          ? scope.ref(name)
                          : name.equals("true")
                              ? Expr.of(true)
                              : (Expr) new Expr.Literal(Double.valueOf(name), Type.DOUBLE))
              .toList();
      return Functions.aggregate(
          toString(), function, arguments, operands.startsWith("DISTINCT"), Expr.of(true));
    }

    @Override
    public String toString() {
      return function + "(" + operands + ")";
    }
  }

  private static List<Call> calls() {
    List<Call> calls = new ArrayList<>();
    for (String line : CASES) {
      String[] halves = line.split(": ", -1);
      for (String function : halves[0].split(" ", -1)) {
        Stream.of(halves[1].split("; ", -1))
            .forEach(operands -> calls.add(new Call(function, operands)));
      }
    }
    return calls;
  }

  @Test
  void everyAggregateHasACase() {
    assertThat(
            Stream.concat(
                    calls().stream().map(Call::function),
                    WRITTEN.stream().map(call -> call.substring(0, call.indexOf('('))))
                .distinct())
        .containsExactlyInAnyOrderElementsOf(Functions.aggregateNames());
  }

  @Test
  void everyCaseAgreesWithSpark() {
    List<Call> calls = calls();
    String list = calls.stream().map(Call::toString).collect(joining(", "));
    List<Row> expected =
        Spark.sql("SELECT g, " + list + " FROM (" + ROWS + ") GROUP BY g ORDER BY g");
    List<String> differences = new ArrayList<>();
    try (LazyEngine engine = new LazyEngine(Settings.defaults());
        Session session = engine.start().session()) {
      Plan input = session.materialize(input());
      for (int i = 0; i < calls.size(); i++) {
        Aggregation call = calls.get(i).on(input.scope());
        assertThat(call.type())
            .as(call.name())
            .isEqualTo(expected.get(0).columns().get(i + 1).type());
        List<Row> rows =
            session.query(input.groupBy(List.of("g"), call).sortBy(List.of("g"))).toList();
        for (int group = 0; group < expected.size(); group++) {
          Object ours = rows.get(group).get(1);
          Object theirs = expected.get(group).get(i + 1);
          if (!agree(call, ours, theirs)) {
            differences.add(call.name() + ": " + rows.get(group) + ", and Spark " + theirs);
          }
        }
      }
    }
    assertThat(differences).isEmpty();
  }

  @Test
  void theWrittenCasesAgreeWithSpark(@TempDir Path folder) {
    String query =
        "SELECT " + String.join(", ", WRITTEN) + " FROM (" + ROWS + ") GROUP BY g ORDER BY g";
    try (Lake lake = Lake.open(folder)) {
      assertThat(lake.sql(query).stream().map(Row::values).toList())
          .usingRecursiveComparison()
          .withEqualsForType(
              (Double a, Double b) -> Math.abs(a - b) <= 1e-9 * (1 + Math.abs(b)), Double.class)
          .isEqualTo(Spark.sql(query).stream().map(Row::values).toList());
    }
  }

  @Test
  void anAverageFollowsFromItsSumAndCount() {
    try (LazyEngine engine = new LazyEngine(Settings.defaults());
        Session session = engine.start().session()) {
      Plan input = session.materialize(input());
      for (String column : List.of("i", "l", "m", "w")) {
        Expr value = input.ref(column);
        Aggregation average = new Call("avg", column).on(input.scope());
        Type wide = new Type.Decimal(38, Types.asDecimal(value.type()).orElseThrow().scale());
        Plan groups =
            input.groupBy(
                List.of("g"),
                average,
                Aggregation.of("sum", Aggregation.Kind.SUM, value.castTo(wide)),
                Aggregation.count("count", value));
        Expr derived = Functions.average(groups.ref("sum"), groups.ref("count"), average.type());
        assertThat(session.query(groups.extend(derived.as("derived"))).toList())
            .hasSize(5)
            .allSatisfy(row -> assertThat(row.get(4)).isEqualTo(row.get(1)));
      }
    }
  }

  private static Plan input() {
    List<Row> rows = Spark.sql(ROWS);
    List<Column> columns = rows.get(0).columns();
    return new Plan.Values(
        columns,
        rows.stream()
            .map(
                row ->
                    IntStream.range(0, columns.size())
                        .mapToObj(i -> new Expr.Literal(row.get(i), columns.get(i).type()))
                        .toList())
            .toList());
  }

  /** Order and rounding may differ where they may from one run to the next. */
  private static boolean agree(Aggregation call, Object ours, Object theirs) {
    if (ours instanceof List<?> a && theirs instanceof List<?> b) {
      return ZSet.fromBag(a).equals(ZSet.fromBag(b));
    }
    return Objects.equals(ours, theirs)
        || (call.variation() != Aggregation.Variation.NONE
            && ours instanceof Double a
            && theirs instanceof Double b
            && Math.abs(a - b) <= 1e-12 * Math.abs(b));
  }
}
