package io.varve.dist;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.cli.CommandServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The unpacked archive, as someone meets it who follows the manual. */
class ArchiveTest {
  private static final String VERSION = System.getProperty("varve.version");

  /** Commands, and what they print. Those that cannot run here are marked bash instead of sh. */
  private static final Pattern STEP =
      Pattern.compile("(?s)```sh\n(.*?)```\n(?:\n```text\n(.*?)```\n)?");

  @TempDir static Path root;
  private static Path home;

  /** Where the server runs commands. It is emptied for each page. */
  private static Path desk;

  private static Path client;
  private static Process server;

  @BeforeAll
  static void unpack() throws Exception {
    Path place = Files.createDirectory(root.resolve("my tools"));
    Path archive = Path.of("target/varve-" + VERSION + ".tar.gz").toAbsolutePath();
    bash(place, "tar xzf '" + archive + "'");
    home = place.resolve("varve-" + VERSION);
    assertThat(bash(place, "'" + home + "/bin/varve' --version"))
        .startsWith("Preparing")
        .endsWith("\nvarve " + VERSION + "\n");
    startServer();
  }

  private static void startServer() throws Exception {
    Path pipes = Files.createDirectory(root.resolve("pipes"));
    client = Files.writeString(pipes.resolve("client"), CommandServer.CLIENT);
    bash(pipes, "mkfifo request reply && chmod +x client");
    desk = Files.createDirectory(root.resolve("my desk")).toRealPath();
    server =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                home + "/lib/*:" + Path.of("target/test-classes").toAbsolutePath(),
                CommandServer.class.getName(),
                pipes.toString())
            .directory(desk.toFile())
            .redirectErrorStream(true)
            .redirectOutput(Path.of("target/server.log").toFile())
            .start();
  }

  @AfterAll
  static void stopServer() throws InterruptedException {
    if (server != null) {
      server.destroy();
      server.waitFor();
    }
  }

  private static String bash(Path folder, String script) throws Exception {
    Path printed = root.resolve("printed");
    ProcessBuilder builder =
        new ProcessBuilder("bash", "-c", script)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(printed.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("VARVE_"));
    builder.environment().put("XDG_CACHE_HOME", root.resolve("my cache").toString());
    builder.environment().put("VARVE_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    Process process = builder.start();
    process.getOutputStream().close();
    assertThat(process.waitFor(5, MINUTES)).as(script).isTrue();
    String text = Files.readString(printed);
    assertThat(process.exitValue()).as(script + text).isEqualTo(text.contains("error: ") ? 1 : 0);
    return text;
  }

  /** A folder in which the manual's commands find what they do in a checkout. */
  private static Path workplace(String name) throws IOException {
    return furnish(
        Files.createDirectory(root.resolve("work on " + name)).toRealPath(),
        home.resolve("bin/varve"));
  }

  private static Path furnish(Path folder, Path launcher) throws IOException {
    Files.createSymbolicLink(folder.resolve("varve"), launcher);
    Files.createSymbolicLink(folder.resolve("examples"), home.resolve("examples"));
    return folder;
  }

  private static String timeless(String text) {
    return text.replaceAll("\\d+\\.\\ds\\b", "0.0s").replaceAll("(?m) +$", "");
  }

  @Test
  void theReadmesCommandPrintsWhatItShows() throws Exception {
    follow("README.md", 1, workplace("README"));
  }

  @ParameterizedTest
  @CsvSource({
    "tutorial, 9",
    "history, 2",
    "repairs, 2",
    "files, 2",
    "production, 1",
    "databases, 1",
    "debezium, 1",
    "file-tables, 1",
    "views, 1",
    "sql, 2",
    "queries, 1",
    "functions, 1",
    "command-line, 1",
    "migrating, 1",
    "delta, 1",
    "safety, 1",
    "how-it-works, 1",
    "format, 1"
  })
  void theManualsCommandsPrintWhatItShows(String page, int leastSteps) throws Exception {
    assertThat(server.isAlive()).as("see target/server.log").isTrue();
    bash(root, "find '" + desk + "' -mindepth 1 -delete");
    follow("docs/" + page + ".md", leastSteps, furnish(desk, client));
  }

  private static void follow(String page, int leastSteps, Path folder) throws Exception {
    List<MatchResult> steps = STEP.matcher(Files.readString(home.resolve(page))).results().toList();
    assertThat(steps).hasSizeGreaterThanOrEqualTo(leastSteps);
    for (MatchResult step : steps) {
      String printed = bash(folder, "set -e\n" + step.group(1)).replace(folder + "/", "…/");
      assertThat(timeless(printed))
          .as(step.group(1))
          .isEqualTo(timeless(Objects.requireNonNullElse(step.group(2), "")));
    }
  }

  @Test
  void bashCompletesVerbsAndOptions() throws Exception {
    String script =
        """
        source <(./varve completion)
        compopt() { :; } # It works only at a prompt.
        offer() { COMP_WORDS=("$@") COMP_LINE="$*" COMP_CWORD=$(($# - 1)); _complete_varve; echo "${COMPREPLY[@]}"; }
        offer varve repo
        offer varve track --max-d""";
    assertThat(bash(workplace("completion"), script)).isEqualTo("report\n--max-delete-share\n");
  }

  @Test
  void itRunsWhereItCannotKeepACache() throws Exception {
    assertThat(
            bash(
                workplace("no cache"),
                "echo 'SELECT 6 * 7 AS n' | XDG_CACHE_HOME=/dev/null ./varve sql --format csv"))
        .isEqualTo("n\n42\n");
  }

  @Test
  void everyLinkOfTheManualLeadsToAFileAndAHeading() throws IOException {
    List<String> broken = new ArrayList<>();
    try (Stream<Path> files = Files.walk(home)) {
      for (Path page : files.filter(file -> file.toString().endsWith(".md")).toList()) {
        for (MatchResult link :
            Pattern.compile("]\\((?!http)([^)#\\s]*)(?:#([^)]*))?\\)")
                .matcher(Files.readString(page))
                .results()
                .toList()) {
          Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
          if (!Files.exists(target)
              || (link.group(2) != null && !anchors(target).contains(link.group(2)))) {
            broken.add(home.relativize(page) + ": " + link.group());
          }
        }
      }
    }
    assertThat(broken).isEmpty();
  }

  private static List<String> anchors(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.startsWith("#"))
        .map(
            line -> line.replaceAll("^#+ |[^\\w -]", "").replace(' ', '-').toLowerCase(Locale.ROOT))
        .toList();
  }

  @Test
  void aRefreshWithNothingToDoLoadsNeitherEngineNorParser() throws Exception {
    Path folder = workplace("idle");
    bash(
        folder,
        "./varve sql \"CREATE HISTORY h FROM SNAPSHOTS FILES 'examples/loans' KEY (loan_id); CREATE MATERIALIZED VIEW v AS SELECT count(*) AS n FROM h\"");
    assertThat(bash(folder, "VARVE_JAVA_OPTS=-Xlog:class+load:file=classes ./varve refresh"))
        .contains("0 refreshed, 2 current");
    assertThat(Files.readAllLines(folder.resolve("classes")))
        .anyMatch(line -> line.contains("io.varve.view.RefreshDecision"))
        .noneMatch(line -> line.contains("org.duckdb.") || line.contains("io.varve.shaded."));
  }
}
