package io.varve.bench;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Runs Varve and its peers on the same data, fails unless their results agree, and prints the
 * ratios as a Markdown table.
 *
 * <p>Arguments: the parts to run (default all), {@code size=0.1} for a fraction of the stated
 * sizes, {@code rounds=5}, and {@code data=FOLDER} to keep the generated input for later runs.
 */
public final class Benchmarks {
  private static final int MONTHS = 24;

  enum Part {
    HISTORY,
    BACKLOG,
    KEYS,
    AGE,
    COMMITS,
    DATABASE,
    BUCKET,
    VIEWS,
    AUTO,
    TPCH,
    ROWS,
    FEED,
    FLINK,
    WEAR,
    RELEASE,
    SCALING,
    START,
    MERGE,
    SPARK_VIEWS
  }

  private Benchmarks() {}

  public static void main(String[] arguments) throws IOException, SQLException {
    List<Part> parts = new ArrayList<>();
    Map<String, String> settings = new HashMap<>();
    for (String argument : arguments) {
      String[] pair = argument.split("=", 2);
      if (pair.length == 2) {
        settings.put(pair[0], pair[1]);
      } else {
        parts.add(Part.valueOf(argument.toUpperCase(Locale.ROOT)));
      }
    }
    Path scratch = Files.createTempDirectory("varve-bench-");
    try {
      System.out.println(Score.HEADING);
      for (Part part : parts.isEmpty() ? List.of(Part.values()) : parts) {
        Setup setup =
            new Setup(
                Files.createDirectory(scratch.resolve(part.name())),
                Optional.ofNullable(settings.get("data"))
                    .map(Path::of)
                    .orElse(scratch.resolve("data"))
                    .toAbsolutePath(),
                Double.parseDouble(settings.getOrDefault("size", "1")),
                Integer.parseInt(settings.getOrDefault("rounds", "5")),
                System.out::println);
        run(part, setup, MONTHS);
        Folders.delete(setup.folder());
      }
    } finally {
      Folders.delete(scratch);
    }
  }

  static void run(Part part, Setup setup, int months) throws IOException, SQLException {
    switch (part) {
      case HISTORY -> new HistoryBenchmark(setup, months).run();
      case BACKLOG -> new GrowthBenchmark(setup).backlog(months);
      case KEYS -> new GrowthBenchmark(setup).keys();
      case AGE -> new GrowthBenchmark(setup).age(months);
      case COMMITS -> new CommitsBenchmark(setup).run();
      case DATABASE ->
          server(DatabaseBenchmark.VARIABLE, url -> new DatabaseBenchmark(setup, url).run());
      case BUCKET ->
          server(
              BucketBenchmark.VARIABLE,
              url -> new BucketBenchmark(setup, URI.create(url)).run(months));
      case VIEWS, AUTO, TPCH -> {
        try (ViewsBenchmark views = new ViewsBenchmark(setup)) {
          if (part == Part.VIEWS) {
            views.fiveViews();
          } else if (part == Part.AUTO) {
            views.auto();
          } else {
            views.tpchQueries();
          }
        }
      }
      case ROWS -> new SourcesBenchmark(setup).tenTimesTheRows();
      case FLINK -> new FlinkBenchmark(setup.part(0.05)).run();
      case MERGE, SPARK_VIEWS, FEED -> {
        try (DeltaSpark spark = new DeltaSpark(setup.folder())) {
          if (part == Part.MERGE) {
            new SparkSnapshots(setup, spark).run(months);
          } else if (part == Part.FEED) {
            new SourcesBenchmark(setup).changeFeed(spark);
          } else {
            new SparkViews(setup, spark).run();
          }
        }
      }
      case WEAR -> WearBenchmark.run(setup);
      case RELEASE -> new ReleaseBenchmark(setup).run();
      case SCALING -> new ScalingBenchmark(setup).run();
      case START -> new StartBenchmark(setup).run();
    }
  }

  private interface Served {
    void run(String url) throws IOException, SQLException;
  }

  private static void server(String variable, Served part) throws IOException, SQLException {
    String url = System.getenv(variable);
    if (url == null) {
      System.err.println("a part is skipped, since " + variable + " is not set");
    } else {
      part.run(url);
    }
  }
}
