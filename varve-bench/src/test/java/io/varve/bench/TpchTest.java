package io.varve.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.varve.Location;
import io.varve.Row;
import io.varve.Settings;
import io.varve.Type;
import io.varve.duckdb.DuckDbProvider;
import io.varve.engine.Engine;
import io.varve.plan.Exprs;
import io.varve.plan.Operator;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The 22 queries through Varve's compiler, beside the same text on plain DuckDB. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TpchTest {
  private Engine engine;
  private BoundTables tables;
  private Duck duck;

  @BeforeAll
  void generate(@TempDir Path folder) throws SQLException {
    engine = new DuckDbProvider().start(Settings.defaults());
    tables = new BoundTables(engine.open(), new HashMap<>());
    duck = new Duck(folder);
    for (String table : Tpch.tables()) {
      List<Location> files = Tpch.write(tables.session(), table, 0.01, folder);
      tables.plans().put(table, Plan.Scan.of(files, Tpch.columns(table)));
      duck.run(
          "CREATE TABLE "
              + table
              + " AS FROM read_parquet("
              + files.stream().map(file -> Duck.quoted(file.toPath())).toList()
              + ")");
    }
  }

  @AfterAll
  void close() throws SQLException {
    duck.close();
    tables.session().close();
    engine.close();
  }

  static IntStream queries() {
    return IntStream.rangeClosed(1, Tpch.QUERIES);
  }

  @ParameterizedTest
  @MethodSource("queries")
  void givesTheRowsThatDuckDbGives(int number) throws SQLException {
    // At this scale no part has Q17's brand and container.
    String query = Tpch.query(number).replace("AND p_container = 'MED BOX'", "");
    List<List<Object>> expected = new ArrayList<>();
    duck.forEach(query, expected::add);
    List<Row> rows = tables.run(query);
    assertThat(rows).isNotEmpty().hasSameSizeAs(expected);
    for (int i = 0; i < rows.size(); i++) {
      assertThat(rows.get(i).values()).hasSameSizeAs(expected.get(i)).doesNotContainNull();
      for (int j = 0; j < expected.get(i).size(); j++) {
        Object value = rows.get(i).get(j);
        if (value instanceof BigDecimal decimal
            && expected.get(i).get(j) instanceof Double quotient) {
          // DuckDB divides decimals as doubles, where Spark rounds to six places or more.
          assertThat(decimal.doubleValue()).isCloseTo(quotient, within(1e-6));
        } else {
          assertThat(String.valueOf(value)).isEqualTo(String.valueOf(expected.get(i).get(j)));
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("queries")
  void joinsTablesOnEqualities(int number) {
    for (Plan node : Plans.nodes(tables.compile(Tpch.query(number)))) {
      if (node instanceof Plan.Join join
          && Exprs.conjuncts(join.on()).stream().noneMatch(c -> Exprs.isCall(c, Operator.EQUAL))) {
        assertThat(isTiny(join.right())).as("the right side of a join on %s", join.on()).isTrue();
      }
    }
  }

  /** A scalar subquery, or NOT IN's look for NULLs. */
  private static boolean isTiny(Plan plan) {
    return plan instanceof Plan.Aggregate aggregate
        ? aggregate.keys().stream().allMatch(key -> key.value().type().equals(Type.BOOLEAN))
        : Plans.inputs(plan).size() == 1 && isTiny(Plans.inputs(plan).get(0));
  }
}
