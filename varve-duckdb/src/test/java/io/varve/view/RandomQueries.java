package io.varve.view;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * Random queries in Spark's dialect and in DuckDB's. Where the two differ, a query has both texts.
 * Every relation has the INT columns a, b and c, so that any operator can stand on any other.
 */
final class RandomQueries {
  static final List<String> TABLES = List.of("t0", "t1", "t2");

  private final Random random;
  private int aliases;

  RandomQueries(Random random) {
    this.random = random;
  }

  String next() {
    return relation(1 + random.nextInt(3));
  }

  static String forVarve(String query) {
    return query.replaceAll("¦[^»]*»|«", "");
  }

  static String forDuckDb(String query) {
    return query.replaceAll("«[^¦]*¦|»", "");
  }

  private static String either(String spark, String duckDb, Object... parts) {
    return ("«" + spark + "¦" + duckDb + "»").formatted(parts);
  }

  private String pick(String... options) {
    return options[random.nextInt(options.length)];
  }

  private String column(String of) {
    return of + "." + pick("a", "a", "b", "c");
  }

  private String alias() {
    return "r" + aliases++;
  }

  /** An input: a table, or a query of at most this depth. */
  private String from(int depth, String alias) {
    boolean table = depth == 0 || random.nextInt(4) == 0;
    return (table ? TABLES.get(random.nextInt(TABLES.size())) : "(" + relation(depth) + ")")
        + " "
        + alias;
  }

  private static String select(String a, String b, String c) {
    return "SELECT CAST(%s AS INT) AS a, CAST(%s AS INT) AS b, CAST(%s AS INT) AS c FROM "
        .formatted(a, b, c);
  }

  private static String all(String x) {
    return "SELECT %1$s.a, %1$s.b, %1$s.c FROM ".formatted(x);
  }

  private String value(String x, String y) {
    return switch (random.nextInt(11)) {
      case 8 ->
          either(
              "aggregate(filter(array(%1$s, %2$s), e -> e > 0), 0, (s, e) -> s + e) %% 4",
              "(greatest(%1$s, 0) + greatest(%2$s, 0)) %% 4", column(x), column(y));
      case 9 ->
          either(
              "CAST(get_json_object(to_json(named_struct('v', %1$s)), '$.v') AS INT)",
              "%1$s", column(y));
      case 10 ->
          either(
              "CAST(make_dt_interval(%1$s) + INTERVAL 30 HOURS AS INTERVAL DAY)::INT",
              "%1$s + 1", column(x));
      case 0 -> "(" + column(x) + " + " + column(y) + ") % 4";
      case 1 -> "coalesce(" + column(y) + ", " + column(x) + ", 0)";
      case 2 -> "CASE WHEN " + condition(x, y) + " THEN " + column(y) + " END";
      default -> column(pick(x, y));
    };
  }

  private String condition(String x, String y) {
    return switch (random.nextInt(7)) {
      case 0 -> column(x) + pick(" IS NULL", " IS NOT NULL");
      case 1 -> "(" + condition(x, y) + pick(" OR ", " AND ") + condition(y, x) + ")";
      case 2, 3 -> column(x) + pick(" <= ", " <> ", " > ") + column(y);
      default -> column(x) + pick(" < ", " <> ", " >= ") + (1 + random.nextInt(2));
    };
  }

  private String on(String x, String y) {
    String equal = column(x) + " = " + column(y);
    return switch (random.nextInt(9)) {
      case 0 -> equal + " AND " + column(y) + " = " + column(x);
      case 1 -> equal + " AND " + condition(pick(x, y), y);
      case 2 -> column(x) + " IS NOT DISTINCT FROM " + column(y);
      case 3 -> column(x) + " < " + column(y);
      case 4 -> column(x) + " + 1 = " + column(y);
      default -> equal;
    };
  }

  private String aggregate(String x) {
    String of = column(x);
    return switch (random.nextInt(14)) {
      case 12 -> "percentile_disc(0.5) WITHIN GROUP (ORDER BY " + of + ")";
      case 13 -> either("percentile_approx(%1$s, 0.5)", "quantile_disc(%1$s, 0.5)", of);
      case 0, 1 -> "count(*)";
      case 2 -> "count(" + of + ")";
      case 3, 4 -> "sum(" + of + ")";
      case 5, 6 -> "min(" + of + ")";
      case 7 -> "max(" + of + ")";
      case 8 -> "count(DISTINCT " + of + ")";
      case 9 -> "floor(avg(" + of + ") * 2)";
      case 10 -> "sum(CAST(" + of + " AS DOUBLE))";
      default ->
          pick("sum", "max", "count") + "(" + of + ") FILTER (WHERE " + condition(x, x) + ")";
    };
  }

  private String order(String x) {
    List<String> columns = new ArrayList<>(List.of("a", "b", "c"));
    Collections.shuffle(columns, random);
    return columns.stream()
        .map(c -> x + "." + c + pick("", " DESC") + pick(" NULLS FIRST", " NULLS LAST"))
        .collect(joining(", ", "ORDER BY ", ""));
  }

  private String window(String x) {
    String by =
        pick(
                "",
                "PARTITION BY " + column(x),
                "PARTITION BY " + column(x),
                "PARTITION BY " + x + ".a, " + x + ".b % 2")
            + " ";
    String peers = "ORDER BY " + column(x) + " NULLS FIRST";
    return switch (random.nextInt(7)) {
      case 0 -> pick("row_number()", "ntile(2)") + " OVER (" + by + order(x) + ")";
      case 1 -> pick("rank()", "dense_rank()") + " OVER (" + by + peers + ")";
      case 2, 3 ->
          pick("lag", "lead", "first_value") + "(" + column(x) + ") OVER (" + by + order(x) + ")";
      case 4 ->
          pick("sum", "min", "count") + "(" + column(x) + ") OVER (" + by + pick("", peers) + ")";
      case 5 -> "sum(CAST(" + column(x) + " AS DOUBLE)) OVER (" + by + ")";
      default ->
          "max("
              + column(x)
              + ") OVER ("
              + by
              + order(x)
              + " ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING)";
    };
  }

  private String relation(int depth) {
    String x = alias();
    String y = alias();
    int below = depth - 1;
    return switch (random.nextInt(19)) {
      case 16 ->
          select("a", "b", "c")
              + "(SELECT a, b AS k, c AS v FROM "
              + from(below, x)
              + ")"
              + either(
                  " PIVOT (sum(v) FOR k IN (1 AS b, 2 AS c))",
                  " PIVOT (sum(v) FOR k IN (1 AS b, 2 AS c) GROUP BY a)");
      case 17 ->
          select("a", "ascii(n) % 4", "v")
              + "(SELECT a, b, c FROM "
              + from(below, x)
              + ") UNPIVOT (v FOR n IN (b, c))";
      case 18 ->
          select("a", "p", "q")
              + "(SELECT a, "
              + either("stack(2, b, 1, c, 2) AS (p, q)", "unnest([b, c]) AS p, unnest([1, 2]) AS q")
              + " FROM "
              + from(below, x)
              + ")";
      case 0 ->
          select(value(x, x), value(x, x), value(x, x))
              + from(below, x)
              + " WHERE "
              + condition(x, x);
      case 1, 2, 3, 4 ->
          select(column(x), column(y), value(x, y))
              + from(below, x)
              + pick(" ", " ", " LEFT ", " RIGHT ", " FULL ")
              + "JOIN "
              + from(below, y)
              + " ON "
              + on(x, y);
      case 5, 6 -> grouped(x, below);
      case 7 -> select(aggregate(x), aggregate(x), aggregate(x)) + from(below, x);
      case 8 ->
          select(column(x), column(x), value(x, x)).replaceFirst("SELECT", "SELECT DISTINCT")
              + from(below, x);
      case 9 ->
          select(column(x), column(x), "1")
              + from(below, x)
              + pick(
                  " UNION ",
                  " UNION ALL ",
                  " INTERSECT ",
                  " INTERSECT ALL ",
                  " EXCEPT ",
                  " EXCEPT ALL ")
              + select(column(y), column(y), "1")
              + from(below, y);
      case 10, 11 -> all(x) + from(below, x) + " WHERE " + subquery(x, y, below);
      case 12 -> select(x + ".a", x + ".b", scalar(x, y, below)) + from(below, x);
      case 13 -> select(x + ".a", column(x), window(x)) + from(below, x);
      case 14 ->
          all(x)
              + from(below, x)
              + pick(
                  " QUALIFY " + window(x) + " <= 2",
                  " " + order(x) + " LIMIT 3" + pick("", " OFFSET 1"));
      default ->
          "WITH w%s AS (%s) ".formatted(x, below == 0 ? all("z") + from(0, "z") : relation(below))
              + select(column(x), column(y), value(x, y))
              + "w"
              + x
              + " "
              + x
              + pick(" ", " LEFT ")
              + "JOIN w"
              + x
              + " "
              + y
              + " ON "
              + on(x, y);
    };
  }

  private String grouped(String x, int below) {
    String two = x + ".a, " + x + ".b";
    String having = pick("", " HAVING " + aggregate(x) + " > 1");
    return switch (random.nextInt(4)) {
      case 0 ->
          select(x + ".a", x + ".b", aggregate(x)) + from(below, x) + " GROUP BY " + two + having;
      // Over no rows, Spark's ROLLUP has no total and DuckDB's has one.
      case 1 ->
          select(x + ".a", x + ".b", aggregate(x))
              + from(below, x)
              + " GROUP BY "
              + pick("ROLLUP", "CUBE")
              + " ("
              + two
              + ") HAVING count(*) > 0";
      default -> {
        String key = pick(column(x), column(x), column(x) + " % 2");
        yield select(key, aggregate(x), aggregate(x))
            + from(below, x)
            + " GROUP BY "
            + key
            + having;
      }
    };
  }

  private String subquery(String x, String y, int below) {
    String test =
        switch (random.nextInt(3)) {
          case 0 ->
              pick("", "NOT ")
                  + "EXISTS (SELECT 1 FROM "
                  + from(below, y)
                  + " WHERE "
                  + on(x, y)
                  + ")";
          case 1 ->
              column(x)
                  + pick(" IN ", " NOT IN ")
                  + "(SELECT "
                  + column(y)
                  + " FROM "
                  + from(below, y)
                  + pick("", " WHERE " + on(x, y))
                  + ")";
          default -> column(x) + pick(" <= ", " = ") + scalar(x, y, below);
        };
    return test + pick("", "", " OR " + condition(x, x));
  }

  private String scalar(String x, String y, int below) {
    return "(SELECT "
        + aggregate(y)
        + " FROM "
        + from(below, y)
        + pick("", " WHERE " + on(x, y))
        + ")";
  }
}
