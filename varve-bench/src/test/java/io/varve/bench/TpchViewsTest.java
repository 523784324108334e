package io.varve.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Lake;
import io.varve.Location;
import io.varve.Refresh;
import io.varve.Settings;
import io.varve.engine.run.LazyEngine;
import io.varve.engine.run.LazySession;
import io.varve.plan.Plan;
import io.varve.table.DeltaTable;
import io.varve.table.format.TableProperties;
import io.varve.table.write.Layout;
import io.varve.table.write.Transaction;
import io.varve.zset.ZSet;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** TPC-H's queries as strict views, after inserts, updates and deletes in every table. */
class TpchViewsTest {
  private static final List<String> CHANGES =
      List.of(
          """
          INSERT INTO region VALUES (5, 'ASIA', 'a second'); UPDATE region SET r_name = 'EUROPE' WHERE r_regionkey = 0; DELETE FROM region WHERE r_regionkey = 4;
          INSERT INTO nation VALUES (25, 'GERMANY', 5, 'a second'); UPDATE nation SET n_name = 'CANADA', n_regionkey = 3 WHERE n_nationkey = 1; DELETE FROM nation WHERE n_nationkey = 18;
          INSERT INTO supplier SELECT * FROM supplier WHERE s_suppkey % 31 = 0; UPDATE supplier SET s_nationkey = 2 + s_suppkey % 2 WHERE s_suppkey % 3 = 0; DELETE FROM supplier WHERE s_suppkey % 19 = 0;
          INSERT INTO part SELECT * FROM part WHERE p_partkey % 41 = 0; UPDATE part SET p_brand = 'Brand#23', p_container = 'MED BOX', p_size = 5 WHERE p_partkey % 37 = 0; DELETE FROM part WHERE p_partkey % 23 = 0;
          INSERT INTO partsupp SELECT * FROM partsupp WHERE ps_availqty % 43 = 0; UPDATE partsupp SET ps_supplycost = 1 WHERE ps_availqty % 13 = 0; DELETE FROM partsupp WHERE ps_availqty % 17 = 0;
          INSERT INTO customer SELECT * FROM customer WHERE c_custkey % 47 = 0; UPDATE customer SET c_mktsegment = 'BUILDING', c_acctbal = c_acctbal + 900 WHERE c_custkey % 11 = 0; DELETE FROM customer WHERE c_custkey % 29 = 0;
          INSERT INTO orders SELECT * FROM orders WHERE o_orderkey % 53 = 0; UPDATE orders SET o_orderdate = DATE '1994-02-01', o_custkey = o_custkey + 1 WHERE o_orderkey % 31 = 0; DELETE FROM orders WHERE o_orderkey % 37 = 0;
          INSERT INTO lineitem SELECT * FROM lineitem WHERE l_orderkey % 59 = 0; UPDATE lineitem SET l_quantity = l_quantity + 9, l_discount = 0.06 WHERE l_partkey % 13 = 0; DELETE FROM lineitem WHERE (l_orderkey + l_linenumber) % 41 = 0
          """,
          "DELETE FROM lineitem WHERE l_orderkey > 58000; DELETE FROM orders WHERE o_orderkey > 58000");

  @Test
  void allAreIncrementalAndRight(@TempDir Path folder) {
    load(folder);
    try (Lake lake = Lake.open(folder.resolve("lake"))) {
      Map<String, String> queries = new TreeMap<>();
      for (int number = 1; number <= Tpch.QUERIES; number++) {
        queries.put("q" + number, Tpch.viewQuery(number));
      }
      queries.forEach(
          (name, query) ->
              lake.sql(
                  "CREATE MATERIALIZED VIEW "
                      + name
                      + " REFRESH POLICY INCREMENTAL STRICT AS "
                      + query));
      Set<String> moved = new HashSet<>();
      for (String changes : CHANGES) {
        lake.sql(changes);
        for (Refresh refresh : lake.refresh()) {
          boolean stale =
              changes.contains("partsupp")
                  || queries.get(refresh.name()).matches("(?s).*(lineitem|orders).*");
          assertThat(refresh.strategy())
              .as(refresh.toString())
              .isEqualTo(stale ? Refresh.Strategy.INCREMENTAL : Refresh.Strategy.NONE);
          assertThat(ZSet.fromBag(lake.sql("TABLE " + refresh.name())))
              .as(refresh.name())
              .isEqualTo(ZSet.fromBag(lake.sql(queries.get(refresh.name()))));
          if (refresh.rowsAdded() + refresh.rowsRemoved() > 0) {
            moved.add(refresh.name());
          }
        }
      }
      assertThat(moved).containsExactlyInAnyOrderElementsOf(queries.keySet());
    }
  }

  private static void load(Path folder) {
    try (LazyEngine engine = new LazyEngine(Settings.defaults());
        LazySession run = engine.start()) {
      for (String name : Tpch.tables()) {
        try (Transaction commit =
            Transaction.create(
                DeltaTable.at(Location.of(folder.resolve("lake").resolve(name))),
                Tpch.columns(name),
                run.listener())) {
          commit.setProperty(TableProperties.DELETION_VECTORS, String.valueOf(name.length() > 6));
          List<Location> files = Tpch.write(run.session(), name, 0.01, folder.resolve(name));
          commit.overwrite(run.session(), Plan.Scan.of(files, Tpch.columns(name)), Layout.plain());
          commit.commit("CREATE TABLE AS SELECT");
        }
      }
    }
  }
}
