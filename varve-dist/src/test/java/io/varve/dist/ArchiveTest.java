package io.varve.dist;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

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
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The unpacked archive, as someone meets it who follows the manual. */
class ArchiveTest {
  private static final String VERSION = System.getProperty("varve.version");

  /** Commands, and what they print if the page shows it. */
  private static final Pattern STEP =
      Pattern.compile("(?s)```sh\n(.*?)```\n(?:\n```text\n(.*?)```\n)?");

  @TempDir static Path root;
  private static Path home;

  @BeforeAll
  static void unpack() throws Exception {
    Path place = Files.createDirectory(root.resolve("my tools"));
    Path archive = Path.of("target/varve-" + VERSION + ".tar.gz").toAbsolutePath();
    bash(place, "tar xzf '" + archive + "'");
    home = place.resolve("varve-" + VERSION);
    assertThat(bash(place, "'" + home + "/bin/varve' --version"))
        .startsWith("Preparing")
        .endsWith("\nvarve " + VERSION + "\n");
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
    Path folder = Files.createDirectory(root.resolve("work on " + name)).toRealPath();
    Files.createSymbolicLink(folder.resolve("varve"), home.resolve("bin/varve"));
    Files.createSymbolicLink(folder.resolve("examples"), home.resolve("examples"));
    return folder;
  }

  private static String timeless(String text) {
    return text.replaceAll("\\d+\\.\\ds\\b", "0.0s").replaceAll("(?m) +$", "");
  }

  @ParameterizedTest
  @CsvSource({"README.md, 1", "docs/tutorial.md, 9"})
  void theManualsCommandsPrintWhatItShows(String page, int leastSteps) throws Exception {
    Path folder = workplace(Path.of(page).getFileName().toString());
    List<MatchResult> steps =
        STEP.matcher(Files.readString(home.resolve(page)))
            .results()
            .filter(step -> !step.group(1).startsWith("mvn "))
            .toList();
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
                "XDG_CACHE_HOME=/dev/null ./varve sql 'SELECT 6 * 7 AS n' --format csv"))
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
        .anyMatch(line -> line.contains("io.varve.view.Decision"))
        .noneMatch(line -> line.contains("org.duckdb.") || line.contains("org.apache.calcite."));
  }
}
