package io.varve.conformance;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.trino.tpcds.Table;
import io.varve.Lake;
import io.varve.Refresh;
import io.varve.Result;
import io.varve.Row;
import io.varve.VarveException;
import io.varve.zset.ZSet;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The TPC-DS queries of Spark's tests, as views that must be incremental. {@code
 * -Dvarve.tpcds=REGEX} picks some.
 */
class TpcdsViewsTest {
  @TempDir Path folder;

  @Test
  void aSampleIsIncremental() {
    check("q(3|17|36|51|67|70|97)", 1500);
  }

  @Test
  @Tag("long")
  void allAreIncremental() {
    check(System.getProperty("varve.tpcds", ".*"), 20_000);
  }

  private void check(String names, int rows) {
    Random random = new Random(Long.getLong("varve.seed", 1));
    List<String> faults = new ArrayList<>();
    List<String> paths = RecordedFile.paths("tpcds/(" + names + ")\\.sql");
    String all = paths.stream().map(RecordedFile::text).collect(joining());
    try (Lake lake = Lake.open(folder)) {
      TpcdsTables.create(lake);
      Map<String, ZSet<Row>> changes = new TreeMap<>();
      for (Table table :
          TpcdsTables.all().stream().filter(each -> all.contains(each.getName())).toList()) {
        // One row in 50 comes later, and another goes.
        Map<Integer, List<Row>> lots =
            TpcdsTables.rows(table, rows).stream()
                .collect(groupingBy(row -> Math.min(2, random.nextInt(50))));
        ZSet<Row> late = ZSet.fromBag(lots.getOrDefault(0, List.of()));
        ZSet<Row> gone = ZSet.fromBag(lots.getOrDefault(1, List.of()));
        lake.apply(table.getName(), ZSet.fromBag(lots.getOrDefault(2, List.of())).plus(gone));
        changes.put(table.getName(), late.minus(gone));
      }
      for (String path : paths) {
        String query = RecordedFile.text(path);
        try {
          lake.sql(
              "CREATE MATERIALIZED VIEW "
                  + path.replaceAll("tpcds/|\\.sql", "")
                  + outputs(lake, query)
                  + " REFRESH POLICY INCREMENTAL STRICT AS "
                  + query);
        } catch (VarveException e) {
          faults.add(path + ": " + e.getMessage());
        }
      }
      changes.forEach(lake::apply);
      List<Refresh> refreshes = lake.refresh();
      System.out.println(
          refreshes.size()
              + " views, of which "
              + refreshes.stream().filter(each -> each.rowsAdded() + each.rowsRemoved() > 0).count()
              + " changed");
      assertThat(refreshes).anyMatch(each -> each.rowsAdded() > 0);
      refreshes.stream()
          .filter(each -> each.strategy() != Refresh.Strategy.INCREMENTAL)
          .forEach(each -> faults.add(each.toString()));
      lake.verify().stream()
          .filter(each -> !each.passed())
          .forEach(each -> faults.add(each.toString()));
    }
    assertThat(faults).isEmpty();
  }

  /** A list of new names for the columns, if the query repeats one. */
  private static String outputs(Lake lake, String query) {
    List<String> names = new ArrayList<>();
    lake.sql(
        "SELECT * FROM (" + query + "\n) LIMIT 0",
        result ->
            ((Result.Query) result)
                .rows()
                .columns()
                .forEach(column -> names.add(column.name().toLowerCase(Locale.ROOT))));
    return Set.copyOf(names).size() == names.size()
        ? ""
        : IntStream.range(0, names.size()).mapToObj(i -> "c" + i).collect(joining(", ", " (", ")"));
  }
}
