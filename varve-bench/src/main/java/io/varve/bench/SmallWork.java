package io.varve.bench;

import io.varve.Lake;
import io.varve.Track;
import io.varve.Verification;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Work whose cost is all fixed, in the API of the last release, so that the same class times both.
 * Each ends with a check of its result.
 */
enum SmallWork {
  ONE_ROW("A change of one row, warm") {
    @Override
    double seconds(Lake lake, Path folder, int count) {
      lake.sql(
          "CREATE TABLE t AS SELECT id, id % 1000 AS k, id % 97 AS x FROM range(1000000);"
              + "CREATE MATERIALIZED VIEW v AS SELECT k, sum(x) AS total, count(*) AS n FROM t GROUP BY k");
      List<Double> times = new ArrayList<>();
      for (int round = 0; round < count / 10; round++) {
        lake.sql("UPDATE t SET x = x + 1 WHERE id = " + round * 7919L % 1_000_000);
        times.add(time(lake::refresh));
      }
      verify(lake);
      List<Double> warm = times.subList(times.size() / 2, times.size()).stream().sorted().toList();
      return warm.get(warm.size() / 2);
    }
  },
  FILES("A backlog of tiny files") {
    @Override
    double seconds(Lake lake, Path folder, int count) throws IOException {
      for (int day = 0; day < count; day++) {
        List<String> lines = new ArrayList<>(List.of("id,name,amount"));
        for (int id = 0; id < ROWS; id++) {
          lines.add(id + ",name " + id + "," + (day + id) / ROWS);
        }
        Files.write(folder.resolve(FIRST_DAY.plusDays(day) + ".csv"), lines);
      }
      return versions(
          lake, ROWS + count - 1, () -> lake.track(Track.of("h").from(folder).key("id")));
    }
  },
  PER_TIMES("A backlog of PER times") {
    @Override
    double seconds(Lake lake, Path folder, int count) {
      lake.sql(
          "CREATE TABLE t AS SELECT id % 50 AS id, id DIV 5 % 10 AS site, id DIV 50 AS amount, date_add(DATE '"
              + FIRST_DAY
              + "', CAST(id DIV 5 AS INT)) AS day FROM range("
              + 5 * count
              + ")");
      return versions(
          lake,
          5L * count,
          () -> lake.sql("CREATE HISTORY h FROM SNAPSHOTS t KEY (id) PER (site) AS OF day"));
    }
  },
  COMMITS("A backlog of commits") {
    @Override
    double seconds(Lake lake, Path folder, int count) {
      lake.sql(
          "CREATE TABLE t AS SELECT id, 0 AS amount FROM range("
              + ROWS
              + "); CREATE HISTORY h FROM COMMITS t KEY (id)");
      for (int commit = 0; commit < count; commit++) {
        lake.sql("UPDATE t SET amount = amount + 1 WHERE id = " + commit % ROWS);
      }
      return versions(lake, ROWS + count, lake::refresh);
    }
  };

  private static final int ROWS = 50;
  private static final LocalDate FIRST_DAY = LocalDate.of(2020, 1, 1);

  private final String title;

  SmallWork(String title) {
    this.title = title;
  }

  String title() {
    return title;
  }

  /** The time of the work itself, without what prepares it. */
  abstract double seconds(Lake lake, Path folder, int count) throws IOException;

  /**
   * Takes a kind of work, a new folder and a count. It does a tenth to warm up, and prints the
   * seconds of the whole.
   */
  public static void main(String[] arguments) throws IOException {
    int count = Integer.parseInt(arguments[2]);
    double seconds = 0;
    for (int size : List.of(Math.max(10, count / 10), Math.max(10, count))) {
      Path folder = Files.createTempDirectory(Path.of(arguments[1]), "work");
      try (Lake lake = Lake.open(folder.resolve("lake"))) {
        seconds =
            valueOf(arguments[0]).seconds(lake, Files.createDirectory(folder.resolve("in")), size);
      }
    }
    System.out.println(seconds);
  }

  private static double versions(Lake lake, long expected, Runnable work) {
    double seconds = time(work);
    Object found = lake.sql("SELECT count(*) FROM h").get(0).get(0);
    if (!Objects.equals(found, expected)) {
      throw new IllegalStateException("the history has " + found + " versions, not " + expected);
    }
    return seconds;
  }

  private static void verify(Lake lake) {
    Verification check = lake.verify("v").get(0);
    if (!check.passed()) {
      throw new IllegalStateException(check.problems().toString());
    }
  }

  private static double time(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }
}
