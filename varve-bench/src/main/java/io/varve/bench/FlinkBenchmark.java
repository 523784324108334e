package io.varve.bench;

import static java.util.stream.Collectors.joining;

import io.varve.Lake;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/**
 * Builds and changes the views with Flink SQL and with Varve, each view in new processes, whose
 * peak memory is taken. Flink has no LAG or LEAD over a table that changes.
 */
record FlinkBenchmark(Setup setup) {
  void run() throws IOException, SQLException {
    Path place = setup.folder().resolve("lake");
    try (Lake lake = Lake.open(place);
        Duck duck = new Duck(setup.folder())) {
      TpchLake tpch = new TpchLake(setup, lake, place);
      tpch.load(FiveViews.TABLES);
      tpch.share(duck, FiveViews.TABLES);
      for (String table : FiveViews.TABLES) {
        duck.run("CREATE TABLE old_%1$s AS FROM %1$s".formatted(table));
      }
      List<FiveViews.View> views =
          FiveViews.ALL.stream().filter(view -> !view.name().equals("lag_lead")).toList();
      List<String> before = views.stream().map(view -> digest(lake, view)).toList();
      SavedLake loaded = SavedLake.of(place);
      tpch.change(true, 1000);
      tpch.share(duck, FiveViews.TABLES);
      for (String table : FiveViews.TABLES) {
        write(duck, "SELECT 'INSERT', * FROM old_" + table, table, 0);
        write(
            duck,
            "SELECT 'DELETE', * FROM (FROM old_%1$s EXCEPT ALL FROM %1$s) UNION ALL SELECT 'INSERT', * FROM (FROM %1$s EXCEPT ALL FROM old_%1$s) ORDER BY 1"
                .formatted(table),
            table,
            1);
      }
      List<String> after = views.stream().map(view -> digest(lake, view)).toList();
      for (int i = 0; i < views.size(); i++) {
        String name = views.get(i).name();
        double[] flink =
            figures(
                FlinkPeer.class,
                setup.folder().toString(),
                views.get(i).query(),
                before.get(i),
                after.get(i));
        loaded.restore();
        double[] varve = figures(FlinkBenchmark.class, place.toString(), String.valueOf(i));
        setup.report(new Score("First build of " + name + ", against Flink", flink[0], varve[0]));
        setup.report(
            new Score("Scattered changes: " + name + ", against Flink", flink[1], varve[1]));
        setup.report(
            new Score(
                "Peak memory for " + name + ", against Flink",
                flink[2],
                varve[2],
                new Score.Memory()));
      }
    }
  }

  private void write(Duck duck, String query, String table, int phase) throws SQLException {
    duck.run(
        "COPY (%s) TO %s (HEADER false, DELIMITER '\t', QUOTE '')"
            .formatted(query, Duck.quoted(FlinkPeer.file(setup.folder(), table, phase))));
  }

  private static String digest(Lake lake, FiveViews.View view) {
    return String.valueOf(
        lake.sql(view.query()).stream()
            .mapToLong(row -> RowDigest.of(row.columns().size(), row::get))
            .sum());
  }

  private static double[] figures(Class<?> main, String... arguments) throws IOException {
    // Spark's Kryo would hide Flink's.
    String classpath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(jar -> !jar.contains("kryo-shaded"))
            .collect(joining(File.pathSeparator));
    List<String> output =
        Launcher.run(
                Stream.concat(
                        Stream.of(
                            "java",
                            "--add-opens=java.base/java.util=ALL-UNNAMED",
                            "-cp",
                            classpath,
                            main.getName()),
                        Stream.of(arguments))
                    .toList())
            .lines()
            .toList();
    return Stream.of(output.get(output.size() - 1).split(" "))
        .mapToDouble(Double::parseDouble)
        .toArray();
  }

  /**
   * Prints a process's figures: two times in seconds, and its peak resident memory in gigabytes, as
   * Linux reports it.
   */
  static void print(double build, double change) throws IOException {
    String peak =
        Files.readAllLines(Path.of("/proc/self/status")).stream()
            .filter(line -> line.startsWith("VmHWM"))
            .findFirst()
            .orElseThrow();
    System.out.println(
        build + " " + change + " " + Long.parseLong(peak.replaceAll("\\D", "")) * 1024 / 1e9);
  }

  /**
   * Varve's process. It takes the lake and the view's position, and also makes the change itself.
   */
  public static void main(String[] arguments) throws IOException, SQLException {
    Path place = Path.of(arguments[0]);
    FiveViews.View view = FiveViews.ALL.get(Integer.parseInt(arguments[1]));
    try (Lake lake = Lake.open(place)) {
      double build = Race.time(() -> lake.sql(view.create("AUTO")));
      new TpchLake(new Setup(place, place, 1, 1, unused -> {}), lake, place).change(true, 1000);
      Race race = new Race();
      Race.Runner change = race.enter(SavedLake.of(place)::restore, lake::refresh);
      race.run(3);
      print(build, change.median());
    }
  }
}
