package io.varve.cli;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page as Chromium shows it, if that is on the PATH. */
class ReportTest {
  private static final String MARKUP =
      "</script><img src=x onerror=document.body.remove()>/*{style}*/$1";

  @TempDir Path folder;

  private CommandRun varve(String... words) {
    return CommandRun.of(
        Stream.concat(Stream.of("--lake", folder.resolve("lake").toString()), Stream.of(words))
            .toList());
  }

  private void run(String... words) {
    assertThat(varve(words)).extracting(CommandRun::code).isEqualTo(0);
  }

  private Document shown() throws Exception {
    Path page = folder.resolve("page.html");
    run("report", "--output", page.toString());
    Optional<Path> chromium =
        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
            .map(each -> Path.of(each, "chromium"))
            .filter(Files::isExecutable)
            .findFirst();
    assumeThat(chromium).isPresent();
    List<String> command =
        new ArrayList<>(
            List.of(
                chromium.get().toString(),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--enable-logging=stderr",
                "--user-data-dir=" + folder.resolve("profile"),
                "--dump-dom",
                page.toUri().toString()));
    if (System.getProperty("user.name").equals("root")) {
      command.add(1, "--no-sandbox");
    }
    Path dom = folder.resolve("dom.html");
    Path log = folder.resolve("log");
    Process browser =
        new ProcessBuilder(command)
            .redirectOutput(dom.toFile())
            .redirectError(log.toFile())
            .start();
    assertThat(browser.waitFor(3, MINUTES)).isTrue();
    // A script's error, and a request that the page's policy blocks, both go to the console.
    assertThat(Files.readAllLines(log)).noneMatch(line -> line.contains("CONSOLE"));
    return Jsoup.parse(dom);
  }

  private static List<String> rows(Element within) {
    return within.select("tbody tr").stream()
        .map(row -> String.join("|", row.select("td").eachText()))
        .toList();
  }

  @Test
  void showsLineageRefreshesViolationsAndHistory() throws Exception {
    run(
        "track",
        "loans",
        Path.of("../examples/loans").toAbsolutePath().toString(),
        "--key",
        "loan_id",
        "--delete-markers",
        "true",
        "--open-end",
        "9999-12-31");
    run(
        "sql",
        """
        CREATE SCHEMA s;
        CREATE TABLE s.limits AS SELECT 'North' AS branch, 3 AS most;
        CREATE MATERIALIZED VIEW sound (CONSTRAINT paying CHECK (status = 'Current') ON MISMATCH DROP) AS SELECT * FROM loans WHERE isactive AND NOT isdeleted;
        CREATE MATERIALIZED VIEW s.used (CONSTRAINT within CHECK (n <= most)) AS SELECT branch, most, count(*) AS n FROM sound JOIN s.limits USING (branch) GROUP BY ALL;
        UPDATE s.limits SET most = 2""");
    assertThat(varve("refresh").code()).isEqualTo(1);

    Document page = shown();

    assertThat(page.select(".box .name").eachText())
        .containsExactlyInAnyOrder(
            "examples/loans", "loans● current", "sound● current", "s.limits", "s.used● failed");
    assertThat(page.select(".lineage polyline")).hasSize(4);
    assertThat(page.select(".box[title=s.used]").text())
        .contains("full: first build", "s.limits changed");
    assertThat(rows(page.expectFirst(".past")))
        .containsExactly(
            "2026-01-31|8|0|0",
            "2026-02-28|0|2|0",
            "2026-03-31|1|3|0",
            "2026-04-30|1|2|1",
            "2026-05-31|0|2|0",
            "2026-06-30|0|2|1");
    assertThat(page.select(".lane").get(0).select(".span").eachText())
        .containsExactly("Current · 3", "30 DPD · 4", "Current · 3");
    assertThat(page.select(".lane").get(0).select(".open")).hasSize(1);
    assertThat(rows(page.expectFirst("#refreshes")))
        .hasSize(4)
        .first()
        .asString()
        .contains("s.used|failed");
    assertThat(rows(page.expectFirst("#quality")))
        .map(row -> row.substring(20))
        .containsExactly("s.used|within|refresh failed|1", "sound|paying|rows dropped|1");
    // Chart.js sizes the canvases that it draws on.
    assertThat(page.select("canvas[width]")).hasSize(3);
  }

  @Test
  void namesAndValuesStayText() throws Exception {
    Path in = Files.createDirectory(folder.resolve("<b onclick=x>"));
    Files.writeString(
        in.resolve("2026-01-31.csv"), "id,note,n\n" + MARKUP + ",a,1\n2,b," + MARKUP + "\n");
    Files.writeString(in.resolve("2026-02-28.csv"), "id,note,n\n" + MARKUP + "," + MARKUP + ",1\n");
    run("track", "h", in.toString(), "--key", "id", "--type", "n=INT", "--bad-rows", "reject");
    run(
        "sql",
        "CREATE MATERIALIZED VIEW v (CONSTRAINT `<i>` CHECK (n > 1) ON MISMATCH DROP) AS SELECT n FROM h");

    Document page = shown();

    assertThat(page.select("img, i, [onclick], [onerror], [src]")).isEmpty();
    assertThat(page.select(".timeline .clip").eachText())
        .containsExactly(MARKUP, "a", MARKUP, "id");
    assertThat(page.select(".box.files").text()).contains("<b onclick=x>");
    assertThat(page.select("#quality").text())
        .contains("<i>", "h set 1 row aside", "</script><img");
  }

  @Test
  void refusesToOverwriteWhatIsNoPage() throws IOException {
    assertThat(varve("report", "--output", folder.resolve("a.html").toString()).err())
        .contains("no lake");
    Files.createDirectory(folder.resolve("lake"));
    assertThat(varve("report", "--output", folder.resolve("a.html").toString()).err())
        .contains("no tables");
    run("sql", "CREATE TABLE t (n INT)");
    assertThat(varve("report", "--output", folder.resolve("loans.csv").toString()).code())
        .isEqualTo(2);
    assertThat(varve("report", "--output", folder.resolve("no/a.html").toString()).code())
        .isEqualTo(2);
    assertThat(folder.resolve("loans.csv")).doesNotExist();
  }
}
