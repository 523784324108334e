package io.varve.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Lake;
import io.varve.Option;
import io.varve.Refresh;
import io.varve.RefreshOption;
import io.varve.Row;
import io.varve.Track;
import io.varve.Verification;
import io.varve.spark.SparkLake;
import io.varve.zset.ZSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What delta-spark does with views and histories: follow their changes, compact and vacuum. */
class SparkUpkeepTest {
  @TempDir Path folder;

  @Test
  void aViewsChangeFeedIsExact() {
    try (Lake lake = Lake.open(folder);
        Lake onSpark = SparkLake.open(Spark.session(), folder.toString())) {
      lake.sql(
          """
          CREATE TABLE t AS SELECT id, id % 4 AS n FROM range(12);
          CREATE MATERIALIZED VIEW v TBLPROPERTIES (delta.enableChangeDataFeed = true)
            AS SELECT n FROM t""");
      List<ZSet<Row>> versions = new ArrayList<>(List.of(rows(lake, "v")));
      List<Runnable> refreshes =
          List.of(lake::refresh, onSpark::refresh, () -> lake.refresh(RefreshOption.FULL));
      for (Runnable refresh : refreshes) {
        int step = versions.size();
        lake.sql(
            "UPDATE t SET n = 1%1$s WHERE id = %1$s; DELETE FROM t WHERE id = 4 + %1$s"
                .formatted(step));
        refresh.run();
        versions.add(rows(lake, "v"));
      }

      // A row that is deleted and inserted again would cancel in a sum, so each is listed.
      List<String> expected = new ArrayList<>();
      for (int version = 1; version < versions.size(); version++) {
        ZSet<Row> change = versions.get(version).minus(versions.get(version - 1));
        for (var entry : change.weights().entrySet()) {
          String kind = entry.getValue() > 0 ? "insert" : "delete";
          expected.addAll(
              Collections.nCopies(
                  Math.toIntExact(Math.abs(entry.getValue())),
                  "{%s, %s, %s}".formatted(version, kind, entry.getKey().get(0))));
        }
      }
      assertThat(
              Spark.sql(
                  "SELECT _commit_version, _change_type, n FROM table_changes('%s', 1)"
                      .formatted(Spark.table(folder.resolve("v")))))
          .map(Row::toString)
          .hasSize(9)
          .containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  @Test
  void optimizeAndVacuumDoNoHarm() throws IOException {
    Path place = folder.resolve("lake");
    try (Lake lake = Lake.open(place)) {
      // Changes to a column that is not compared give the history state, as the sums do the view.
      lake.track(
          Track.of("h")
              .from(snapshot(1))
              .key("id")
              .compareExcept("note")
              .option(Option.DELETION_VECTORS, "true"));
      lake.sql(
          """
          CREATE MATERIALIZED VIEW v TBLPROPERTIES (delta.enableDeletionVectors = true)
          REFRESH POLICY INCREMENTAL STRICT
          AS SELECT n, avg(length(id)) AS mean, count(*) AS keys FROM h WHERE isactive GROUP BY n""");
      lake.track(Track.of("h").from(snapshot(3)));
      lake.refresh();

      for (String name : List.of("h", "v")) {
        Path table = place.resolve(name);
        ZSet<Row> rows = rows(lake, name);
        List<Path> state = files(table.resolve("_varve"), ".parquet");
        List<Path> data = files(table, ".parquet");
        Spark.sql("OPTIMIZE " + Spark.table(table));
        vacuum(table);
        assertThat(data).hasSizeGreaterThan(1).noneMatch(Files::exists);
        assertThat(state).isNotEmpty().allMatch(Files::exists);
        assertThat(rows(lake, name)).isEqualTo(rows);
      }

      lake.track(Track.of("h").from(snapshot(2)));
      lake.track(Track.of("h").from(snapshot(4)));
      assertThat(lake.refresh(List.of("v")))
          .anyMatch(
              done -> done.name().equals("v") && done.strategy() == Refresh.Strategy.INCREMENTAL);
      assertThat(lake.verify()).hasSize(2).flatMap(Verification::problems).isEmpty();
    }
  }

  private static void vacuum(Path table) {
    SparkSession spark = Spark.session().newSession();
    spark.conf().set("spark.databricks.delta.retentionDurationCheck.enabled", false);
    spark.conf().set("spark.sql.sources.parallelPartitionDiscovery.parallelism", 1);
    spark.sql("VACUUM " + Spark.table(table) + " RETAIN 0 HOURS");
  }

  private static ZSet<Row> rows(Lake lake, String table) {
    return ZSet.fromBag(lake.sql("TABLE " + table));
  }

  private static List<Path> files(Path in, String ending) throws IOException {
    try (Stream<Path> files = Files.list(in)) {
      return files.filter(file -> file.toString().endsWith(ending)).toList();
    }
  }

  private Path snapshot(int month) throws IOException {
    Stream<String> rows =
        IntStream.range(0, 20)
            .mapToObj(id -> id + "," + (id == month ? 99 : id % 10) + "," + month);
    return Files.write(
        folder.resolve("2026-0" + month + ".csv"),
        Stream.concat(Stream.of("id,n,note"), rows).toList());
  }
}
