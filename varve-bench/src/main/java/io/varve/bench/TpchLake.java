package io.varve.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.varve.Lake;
import io.varve.Settings;
import io.varve.engine.run.LazyEngine;
import io.varve.engine.run.LazySession;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A lake with TPC-H's tables, and the changes that the benchmarks make to them. */
record TpchLake(Setup setup, Lake lake, Path place, Consumer<String> writer) {
  private static final Map<String, String> KEYS =
      Map.of("lineitem", "l_orderkey", "orders", "o_orderkey");

  /** With Varve as the writer of the changes. */
  TpchLake(Setup setup, Lake lake, Path place) {
    this(setup, lake, place, lake::sql);
  }

  /** At scale 2, for the stated size. */
  void load(List<String> tables) throws IOException, SQLException {
    double scale = 2 * setup.size();
    for (String table : tables) {
      Path files =
          setup.input(
              "tpch-" + scale + "-" + table,
              folder -> {
                try (LazyEngine engine = new LazyEngine(Settings.defaults());
                    LazySession run = engine.start()) {
                  Tpch.write(run.session(), table, scale, folder);
                }
              });
      String columns =
          Tpch.columns(table).stream().map(c -> c.name() + " " + c.type()).collect(joining(", "));
      lake.sql(
          "CREATE TABLE %1$s (%2$s); COPY INTO %1$s FROM %3$s"
              .formatted(table, columns, Duck.quoted(files)));
    }
  }

  /** Gives the peer the tables as they are now, as plain Parquet files. */
  void share(Duck duck, List<String> tables) throws IOException, SQLException {
    for (String table : tables) {
      duck.run(
          "CREATE OR REPLACE VIEW "
              + table
              + " AS FROM "
              + Agreement.export(place.resolve(table), setup.folder().resolve("peer-" + table)));
    }
  }

  private long newest() {
    return (Long) requireNonNull(lake.sql("SELECT max(o_orderkey) FROM orders").get(0).get(0));
  }

  /**
   * Copies one in so many orders under new keys, and updates and deletes as many, each with its
   * line items: among all orders, or among the newest 2%. Scattered copies take keys that TPC-H
   * leaves unused.
   */
  void change(boolean scattered, int oneIn) {
    long newest = newest();
    long start = scattered ? 0 : newest - newest / 50;
    KEYS.forEach(
        (table, key) -> {
          String among =
              "%s > %s AND (%1$s * 2654435761 %% 4294967291) %% %s = "
                  .formatted(key, start, scattered ? oneIn : oneIn / 50);
          String price = table.equals("orders") ? "o_totalprice" : "l_extendedprice";
          copy(table, key + " + " + (scattered ? 8 : newest - start), among + "0");
          writer.accept(
              "UPDATE %1$s SET %2$s = %2$s + 1 WHERE %3$s 1".formatted(table, price, among));
          writer.accept("DELETE FROM %s WHERE %s 2".formatted(table, among));
        });
  }

  /**
   * TPC-H's first pair of refresh functions. RF1 adds 0.1% new orders, under unused keys among the
   * oldest, and RF2 deletes the oldest 0.1%. The new orders are copies of the next 0.1%.
   */
  void refreshFunctions() {
    long span = Math.max(32, newest() / 1000 / 32 * 32);
    KEYS.forEach(
        (table, key) -> {
          copy(
              table,
              key + " - " + span + " + 8",
              key + " >= " + span + " AND " + key + " < " + 2 * span);
          writer.accept(
              "DELETE FROM %s WHERE %s < %s AND %2$s %% 32 < 8".formatted(table, key, span));
        });
  }

  private void copy(String table, String newKey, String condition) {
    String columns =
        Tpch.columns(table).stream()
            .map(column -> column.name().equals(KEYS.get(table)) ? newKey : column.name())
            .collect(joining(", "));
    writer.accept(
        "INSERT INTO %1$s SELECT %2$s FROM %1$s WHERE %3$s".formatted(table, columns, condition));
  }
}
