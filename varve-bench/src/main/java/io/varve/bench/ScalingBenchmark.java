package io.varve.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.varve.Lake;
import io.varve.Track;
import io.varve.Verification;
import io.varve.bench.Score.Within;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Times work at some size and at ten times that. The peer is Varve itself, at the smaller size. */
record ScalingBenchmark(Setup setup) {
  /** Does the work at a size in an empty lake, and returns its figures by name. */
  private interface Work {
    Map<String, Double> run(Lake lake, Path place, int size) throws IOException, SQLException;
  }

  void run() throws IOException, SQLException {
    compare("%s, with 1,000 PER values and %d times against %d", 10, this::ledger, 2);
    compare("%s, in a chain of %d views against %d", 20, this::chain, 10);
    compare("%s, with %d columns against %d", 100, this::columns, 10);
  }

  private void compare(String measure, int stated, Work work, double allowed)
      throws IOException, SQLException {
    int size = (int) Math.max(2, setup.scaled(stated));
    List<Map<String, Double>> figures = new ArrayList<>();
    // The first run warms the process.
    for (int each : List.of(size, 10 * size, size)) {
      Path place = Files.createTempDirectory(setup.folder(), "work").resolve("lake");
      try (Lake lake = Lake.open(place)) {
        figures.add(work.run(lake, place, each));
      }
    }
    new TreeMap<>(figures.get(2))
        .forEach(
            (name, small) ->
                setup.report(
                    new Score(
                        measure.formatted(name, 10 * size, size),
                        small,
                        requireNonNull(figures.get(1).get(name)),
                        new Within(allowed))));
  }

  private Map<String, Double> ledger(Lake lake, Path place, int times)
      throws IOException, SQLException {
    lake.sql(
        "CREATE TABLE t AS SELECT id % 1000 AS id, id % 1000 AS site, 0L AS amount, date_add(DATE '2020-01-01', CAST(id DIV 1000 AS INT)) AS day FROM range("
            + 1000 * times
            + ");"
            + "CREATE HISTORY h FROM SNAPSHOTS t KEY (id) PER (site) AS OF day;"
            + "INSERT INTO t SELECT id, id, 1, DATE '2025-01-01' FROM range(5)");
    Race race = new Race();
    Race.Runner delivery = race.enter(SavedLake.of(place)::restore, lake::refresh);
    Race.Runner idle = race.enter(lake::refresh);
    race.run(2 * setup.rounds());
    verify(lake);
    return Map.of("A delivery of 5 rows", delivery.median(), "An idle refresh", idle.median());
  }

  private Map<String, Double> chain(Lake lake, Path place, int depth)
      throws IOException, SQLException {
    lake.sql("CREATE TABLE v0 AS SELECT id FROM range(10)");
    IntStream.range(1, depth).forEach(i -> lake.sql(link(i)));
    Race race = new Race();
    Race.Runner creating = race.enter(SavedLake.of(place)::restore, () -> lake.sql(link(depth)));
    Race.Runner reading =
        race.enter(
            () -> {
              Object least = lake.sql("SELECT min(id) FROM v" + depth).get(0).get(0);
              if (!Objects.equals(least, (long) depth)) {
                throw new IllegalStateException(
                    "the last view of " + place + " starts at " + least);
              }
            });
    race.run(setup.rounds());
    return Map.of("Creating the last", creating.median(), "Reading the last", reading.median());
  }

  private static String link(int number) {
    return "CREATE MATERIALIZED VIEW v%d AS SELECT id + 1 AS id FROM v%d"
        .formatted(number, number - 1);
  }

  private Map<String, Double> columns(Lake lake, Path place, int width)
      throws IOException, SQLException {
    List<Path> files = new ArrayList<>();
    try (Duck duck = new Duck(setup.folder())) {
      for (int month = 1; month <= 3; month++) {
        files.add(LoanBook.file(requireNonNull(place.getParent()), month));
        String values =
            IntStream.range(1, width)
                .mapToObj(i -> ", range + " + i + " AS c" + i)
                .collect(joining());
        duck.write(
            "SELECT range AS id%s, (range + %d) // 10 AS last FROM range(1000)"
                .formatted(values, month),
            files.get(month - 1));
      }
    }
    lake.track(Track.of("h").from(files.get(0), files.get(2)).key("id"));
    Race race = new Race();
    Race.Runner late =
        race.enter(
            SavedLake.of(place)::restore, () -> lake.track(Track.of("h").from(files.get(1))));
    Race.Runner verify = race.enter(() -> verify(lake));
    race.run(Math.min(3, setup.rounds()), 12);
    return Map.of("A late snapshot", late.median(), "`verify`", verify.median());
  }

  private static void verify(Lake lake) {
    Verification check = lake.verify("h").get(0);
    if (!check.passed()) {
      throw new IllegalStateException(check.problems().toString());
    }
  }
}
