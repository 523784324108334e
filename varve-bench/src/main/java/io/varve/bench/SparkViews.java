package io.varve.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.varve.Lake;
import io.varve.Refresh;
import io.varve.Settings;
import io.varve.engine.Run;
import io.varve.engine.Runner;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Refreshes five views under AUTO with Varve on Spark, beside Spark overwriting a Delta table with
 * each view's query. The embedded engine makes the data, the views and the changes.
 */
record SparkViews(DeltaSpark spark, Path folder) {
  private record View(String name, String query) {}

  private static final List<View> VIEWS =
      List.of(
          new View("q1", Tpch.query(1).replaceFirst("(?is)order\\s+by.*", "")),
          new View(
              "join_groups",
              """
              SELECT o_custkey, year(o_orderdate) AS o_year, count(*) AS items,
                sum(l_extendedprice * (1 - l_discount)) AS revenue
              FROM lineitem JOIN orders ON l_orderkey = o_orderkey GROUP BY 1, 2"""),
          new View("wide_join", "SELECT * FROM lineitem JOIN orders ON l_orderkey = o_orderkey"),
          new View(
              "latest_row",
              """
              SELECT l_orderkey, l_linenumber, l_shipdate, l_quantity, l_extendedprice
              FROM (
                SELECT *, row_number() OVER (
                  PARTITION BY l_orderkey ORDER BY l_shipdate DESC, l_linenumber) AS place
                FROM lineitem) ranked
              WHERE place = 1"""),
          new View(
              "lag_lead",
              """
              SELECT o_custkey, o_orderkey, o_orderdate,
                lag(o_totalprice) OVER (PARTITION BY o_custkey ORDER BY o_orderdate, o_orderkey) AS last_price,
                lead(o_orderdate) OVER (PARTITION BY o_custkey ORDER BY o_orderdate, o_orderkey) AS next_date
              FROM orders"""));

  private static final Map<String, String> KEYS =
      Map.of("lineitem", "l_orderkey", "orders", "o_orderkey");

  void run(double scale, int rounds) {
    Path place = folder.resolve("lake");
    try (Lake embedded = Lake.open(place);
        Lake lake = spark.open(place)) {
      load(embedded, scale);
      int step = 0;
      System.out.printf(
          "TPC-H at scale %s; medians, warm%n%-10s %-12s %10s %8s %7s  %s%n",
          scale, "changes", "view", "recompute", "AUTO", "share", "strategy");
      for (boolean scattered : new boolean[] {false, true}) {
        List<Timings> ours = VIEWS.stream().map(view -> new Timings()).toList();
        List<Timings> peers = VIEWS.stream().map(view -> new Timings()).toList();
        Map<String, Set<Refresh.Strategy>> strategies = new HashMap<>();
        for (int round = 0; round <= rounds; round++) {
          change(embedded, scattered, step++);
          for (int i = 0; i < VIEWS.size(); i++) {
            View view = VIEWS.get(i);
            System.err.println("round " + step + ", " + view.name());
            Set<Refresh.Strategy> used =
                strategies.computeIfAbsent(view.name(), name -> new TreeSet<>());
            ours.get(i).time(() -> used.add(lake.refresh(List.of(view.name())).get(0).strategy()));
            peers.get(i).time(() -> recompute(view));
          }
        }
        for (int i = 0; i < VIEWS.size(); i++) {
          String name = VIEWS.get(i).name();
          double auto = ours.get(i).median();
          double full = peers.get(i).median();
          System.out.printf(
              Locale.ROOT,
              "%-10s %-12s %8.2f s %6.2f s %7.2f  %s%n",
              scattered ? "scattered" : "recent",
              name,
              full,
              auto,
              auto / full,
              strategies.get(name));
        }
      }
    }
    VIEWS.forEach(
        view -> spark.requireSame(place.resolve(view.name()), folder.resolve(view.name())));
    System.out.println("both give the same rows");
  }

  private void load(Lake lake, double scale) {
    System.err.println("making TPC-H and the views");
    for (String table : KEYS.keySet()) {
      Path files = folder.resolve("tpch").resolve(table);
      try (Runner runner = new Runner(Settings.defaults());
          Run run = runner.start()) {
        Tpch.write(run.session(), table, scale, files);
      }
      String columns =
          Tpch.columns(table).stream().map(c -> c.name() + " " + c.type()).collect(joining(", "));
      lake.sql(
          "CREATE TABLE %1$s (%2$s); COPY INTO %1$s FROM %3$s"
              .formatted(table, columns, Duck.quoted(files)));
      spark.run(
          "CREATE VIEW %s AS SELECT * FROM %s"
              .formatted(table, DeltaSpark.table(folder.resolve("lake").resolve(table))));
    }
    VIEWS.forEach(
        view -> lake.sql("CREATE MATERIALIZED VIEW " + view.name() + " AS " + view.query()));
  }

  /**
   * Copies 0.1% of the orders under new keys, and updates and deletes as many, each with its line
   * items: among all orders, or among the newest 2%.
   */
  private static void change(Lake lake, boolean scattered, int step) {
    long newest =
        (Long) requireNonNull(lake.sql("SELECT max(o_orderkey) FROM orders").get(0).get(0));
    long start = scattered ? 0 : newest - newest / 50;
    KEYS.forEach(
        (table, key) -> {
          String among =
              "%s > %s AND crc32(concat(%1$s, ' %s')) %% %s = "
                  .formatted(key, start, step, scattered ? 1000 : 20);
          // Scattered copies take keys that TPC-H leaves unused; recent ones follow the newest.
          String fresh = key + " + " + (scattered ? 8 + step % 2 * 8 : newest - start);
          String copy =
              Tpch.columns(table).stream()
                  .map(column -> column.name().equals(key) ? fresh : column.name())
                  .collect(joining(", "));
          String price = table.equals("orders") ? "o_totalprice" : "l_extendedprice";
          lake.sql(
              """
              INSERT INTO %1$s SELECT %2$s FROM %1$s WHERE %3$s 0 %5$s;
              UPDATE %1$s SET %4$s = %4$s + 1 WHERE %3$s 1;
              DELETE FROM %1$s WHERE %3$s 2"""
                  .formatted(
                      table,
                      copy,
                      among,
                      price,
                      scattered
                          ? "AND %s NOT IN (SELECT %s FROM %s)".formatted(fresh, key, table)
                          : ""));
        });
  }

  private void recompute(View view) {
    spark.run(
        "CREATE OR REPLACE TABLE %s USING delta AS %s"
            .formatted(DeltaSpark.table(folder.resolve(view.name())), view.query()));
  }
}
