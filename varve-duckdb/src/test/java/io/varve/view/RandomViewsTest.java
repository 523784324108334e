package io.varve.view;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Column;
import io.varve.Lake;
import io.varve.Refresh;
import io.varve.Row;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.zset.ZSet;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random views stay equal to their queries under random changes, and are refreshed incrementally.
 * The oracle is the query's own text on plain DuckDB, which shares nothing with Varve's planner.
 * {@code -Dqueries=5000} runs more, and {@code -Dfirst=N} starts at another seed.
 */
class RandomViewsTest {
  private static final int QUERIES = Integer.getInteger("queries", 25);
  private static final int VIEWS = Math.min(25, QUERIES);
  private static final int ROUNDS = 2;
  private static final List<Column> COLUMNS =
      Stream.of("a", "b", "c").map(name -> new Column(name, Type.INT)).toList();

  @TempDir Path folder;
  private final Map<String, ZSet<Row>> tables = new HashMap<>();

  static IntStream seeds() {
    return IntStream.iterate(Integer.getInteger("first", 0), seed -> seed + 1)
        .limit(QUERIES / VIEWS);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void equalTheirQueries(int seed) throws SQLException {
    Random random = new Random(seed * 7919L + 1);
    RandomQueries queries = new RandomQueries(random);
    Map<String, String> views = new LinkedHashMap<>();
    List<String> faults = new ArrayList<>();
    try (Lake lake = Lake.open(folder);
        Connection oracle = DriverManager.getConnection("jdbc:duckdb:")) {
      for (String table : RandomQueries.TABLES) {
        lake.sql(
            "CREATE TABLE %s (a INT, b INT, c INT) TBLPROPERTIES ('delta.enableDeletionVectors' = '%s')"
                .formatted(table, random.nextBoolean()));
        tables.put(table, rows(random, 7));
        lake.apply(table, tables.get(table));
      }
      for (int i = 0; i < VIEWS; i++) {
        String query = queries.next();
        try {
          lake.sql(
              "CREATE MATERIALIZED VIEW v"
                  + i
                  + " REFRESH POLICY INCREMENTAL STRICT AS "
                  + RandomQueries.forVarve(query));
          views.put("v" + i, query);
        } catch (VarveException e) {
          faults.add(query + "\n" + e.getMessage());
        }
      }
      for (int round = 0; round < ROUNDS; round++) {
        // All tables change at once, and then just one, so that a join has each of its terms alone
        // too.
        Set<String> changed =
            round == 0
                ? Set.copyOf(RandomQueries.TABLES)
                : Set.of(RandomQueries.TABLES.get(random.nextInt(3)));
        RandomQueries.TABLES.stream()
            .filter(changed::contains)
            .forEach(table -> change(lake, table, random));
        mirror(oracle);
        for (Refresh refresh : lake.refresh()) {
          String query = views.get(refresh.name());
          boolean stale = changed.stream().anyMatch(query::contains);
          ZSet<Row> wrong =
              ZSet.fromBag(lake.sql("TABLE " + refresh.name()))
                  .minus(run(oracle, RandomQueries.forDuckDb(query)));
          // The planner may drop a table whose rows cannot matter.
          if (!wrong.isEmpty()
              || refresh.strategy() == Refresh.Strategy.FULL
              || (!stale && refresh.strategy() != Refresh.Strategy.NONE)) {
            faults.add(query + "\n" + refresh + "\ndiffers by " + wrong + " over " + tables);
          }
        }
      }
    }
    assertThat(faults).isEmpty();
  }

  private static ZSet<Row> rows(Random random, int count) {
    Supplier<Integer> value = () -> random.nextInt(6) == 0 ? null : random.nextInt(4);
    ZSet.Builder<Row> rows = ZSet.builder();
    for (int i = 0; i < count; i++) {
      rows.add(
          Row.of(COLUMNS, value.get(), value.get(), value.get()), random.nextInt(5) == 0 ? 2 : 1);
    }
    return rows.build();
  }

  /** One or two commits of inserts and deletes, and now and then the loss of every row. */
  private void change(Lake lake, String table, Random random) {
    for (int commits = 1 + random.nextInt(2); commits > 0; commits--) {
      ZSet<Row> now = tables.get(table);
      int kind = random.nextInt(12);
      ZSet<Row> removed =
          kind == 0
              ? now
              : ZSet.fromBag(
                  now.toBag().stream().filter(row -> kind > 2 && random.nextInt(4) == 0).toList());
      ZSet<Row> change = rows(random, kind == 0 ? 0 : 1 + random.nextInt(2)).minus(removed);
      lake.apply(table, change);
      tables.put(table, now.plus(change));
    }
  }

  private void mirror(Connection oracle) throws SQLException {
    try (Statement statement = oracle.createStatement()) {
      for (String table : RandomQueries.TABLES) {
        statement.execute("CREATE OR REPLACE TABLE " + table + " (a INT, b INT, c INT)");
        for (Row row : tables.get(table).toBag()) {
          statement.execute(
              "INSERT INTO %s VALUES (%s, %s, %s)"
                  .formatted(table, row.get(0), row.get(1), row.get(2)));
        }
      }
    }
  }

  private static ZSet<Row> run(Connection oracle, String query) throws SQLException {
    try (Statement statement = oracle.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      List<Row> rows = new ArrayList<>();
      while (result.next()) {
        rows.add(Row.of(COLUMNS, result.getObject(1), result.getObject(2), result.getObject(3)));
      }
      return ZSet.fromBag(rows);
    }
  }
}
