package io.varve.bench;

import java.util.List;

/** The views that are measured on TPC-H's orders and line items. */
final class FiveViews {
  static final List<String> TABLES = List.of("lineitem", "orders");

  record View(String name, String query) {
    String create(String policy) {
      return "CREATE MATERIALIZED VIEW " + name + " REFRESH POLICY " + policy + " AS " + query;
    }
  }

  static final List<View> ALL =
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

  /** Views on the same tables, to which the prices of AUTO are not fitted. */
  static final List<View> HELD_OUT =
      List.of(
          new View(
              "air_items",
              "SELECT l_orderkey, l_linenumber, l_extendedprice * (1 + l_tax) AS gross FROM lineitem WHERE l_shipmode = 'AIR'"),
          new View(
              "by_part",
              "SELECT l_partkey, sum(l_quantity) AS quantity, max(l_shipdate) AS last_day FROM lineitem GROUP BY 1"),
          new View(
              "with_returns",
              "SELECT o_orderkey, o_totalprice FROM orders WHERE o_orderkey IN (SELECT l_orderkey FROM lineitem WHERE l_returnflag = 'R')"));

  private FiveViews() {}
}
