package io.varve.bench;

import io.varve.bench.Score.Faster;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Times {@link SmallWork} with this checkout and with the last release, each in a process of its
 * own.
 */
record ReleaseBenchmark(Setup setup) {
  private static final String COMMIT = "4cc7517";

  void run() throws IOException, SQLException {
    Path release = setup.input("release-" + COMMIT, ReleaseBenchmark::build);
    String ours = System.getProperty("java.class.path");
    List<String> theirs =
        new ArrayList<>(
            List.of(Launcher.script().resolveSibling("varve-bench/target/classes").toString()));
    Stream.of("zset", "core", "duckdb")
        .forEach(
            module ->
                theirs.add(release.resolve("varve-" + module + "/target/classes").toString()));
    theirs.add(Files.readString(release.resolve("varve-duckdb/target/classpath")));
    for (SmallWork work : SmallWork.values()) {
      setup.report(
          new Score(
              work.title() + ", against the last release",
              seconds(work, String.join(File.pathSeparator, theirs)),
              seconds(work, ours),
              new Faster(work == SmallWork.ONE_ROW ? 4 : 5)));
    }
  }

  private static void build(Path folder) throws IOException {
    String archive = folder.resolve("sources.tar").toString();
    Launcher.run(
        List.of(
            "git",
            "-C",
            String.valueOf(Launcher.script().getParent()),
            "archive",
            "-o",
            archive,
            COMMIT));
    Launcher.run(List.of("tar", "-xf", archive, "-C", folder.toString()));
    Launcher.run(
        List.of(
            "mvn",
            "-B",
            "-q",
            "-f",
            folder.toString(),
            "-Dquick",
            "-Dmaven.test.skip",
            "-pl",
            "varve-duckdb",
            "-am",
            "package",
            "dependency:build-classpath",
            "-Dmdep.includeScope=runtime",
            "-Dmdep.outputFile=target/classpath"));
  }

  private double seconds(SmallWork work, String classpath) throws IOException {
    List<String> output =
        Launcher.run(
                List.of(
                    "java",
                    "-cp",
                    classpath,
                    SmallWork.class.getName(),
                    work.name(),
                    setup.folder().toString(),
                    String.valueOf(setup.scaled(1000))))
            .lines()
            .toList();
    return Double.parseDouble(output.get(output.size() - 1));
  }
}
