package io.varve.bench;

import io.varve.Column;
import io.varve.Lake;
import io.varve.Location;
import io.varve.Row;
import io.varve.Type;
import io.varve.Verification;
import io.varve.table.DeltaTable;
import io.varve.table.TableVersion;
import io.varve.zset.ZSet;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Compares a view that has been through many small refreshes with one that has been through ten:
 * their files, and the time of further refreshes, taken in turn.
 */
final class WearBenchmark {
  private static final int ROWS = 120_000;
  private static final int YOUNG = 10;

  /** Three checkpoint intervals, so that each lake pays for as many. */
  private static final int MEASURED = 30;

  /**
   * The mean of the measured refreshes: seconds, and the live files of the source, the view and its
   * state.
   */
  record Wear(double seconds, double files) {}

  private WearBenchmark() {}

  static void run(Setup setup) {
    int refreshes = (int) setup.scaled(1000);
    List<Wear> wear = run(setup.folder(), refreshes);
    String measure =
        String.format(
            Locale.ROOT,
            "A view after %,d refreshes (%.1f files) against after %d (%.1f files)",
            refreshes,
            wear.get(1).files(),
            YOUNG,
            wear.get(0).files());
    setup.report(new Score(measure, wear.get(0).seconds(), wear.get(1).seconds()));
  }

  /** The young lake's figures, then the old one's. */
  static List<Wear> run(Path folder, int refreshes) {
    try (Subject young = new Subject(folder.resolve("young"), YOUNG);
        Subject old = new Subject(folder.resolve("old"), refreshes)) {
      for (int i = 0; i < MEASURED; i++) {
        young.measure();
        old.measure();
      }
      return List.of(young.result(), old.result());
    }
  }

  private static final class Subject implements AutoCloseable {
    private final Path folder;
    private final Lake lake;
    private int round;
    private long nanos;
    private long files;

    Subject(Path folder, int refreshes) {
      this.folder = folder;
      lake = Lake.open(folder);
      lake.sql("CREATE TABLE t AS SELECT id, id DIV 4 AS k, id % 97 AS x FROM range(" + ROWS + ")");
      lake.sql(
          "CREATE MATERIALIZED VIEW v REFRESH POLICY INCREMENTAL STRICT AS SELECT k, sum(x) AS total, max(x) AS most FROM t GROUP BY k");
      while (round < refreshes) {
        refresh();
      }
    }

    /** One old row goes and a new one comes. Returns the time of the refresh alone. */
    private long refresh() {
      long id = round++ * 7919L % ROWS;
      List<Column> columns =
          Stream.of("id", "k", "x").map(name -> new Column(name, Type.BIGINT)).toList();
      lake.apply(
          "t",
          ZSet.of(Row.of(columns, -id - 1, id / 8, 100L), 1)
              .minus(ZSet.of(Row.of(columns, id, id / 4, id % 97), 1)));
      long start = System.nanoTime();
      lake.refresh();
      return System.nanoTime() - start;
    }

    void measure() {
      nanos += refresh();
      for (String name : List.of("t", "v")) {
        TableVersion table =
            DeltaTable.at(Location.of(folder.resolve(name))).latest().orElseThrow();
        files += table.size().files() + table.state().files().size();
      }
    }

    Wear result() {
      Verification check = lake.verify("v").get(0);
      if (!check.passed()) {
        throw new IllegalStateException(check.problems().toString());
      }
      return new Wear(nanos / 1e9 / MEASURED, (double) files / MEASURED);
    }

    @Override
    public void close() {
      lake.close();
    }
  }
}
