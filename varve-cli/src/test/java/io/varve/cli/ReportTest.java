package io.varve.cli;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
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
    return shown("");
  }

  /** The page after a script of the test's has run in it. */
  private Document shown(String script, String... options) throws Exception {
    Path page = folder.resolve("page.html");
    run("report", "--output", page.toString());
    Files.writeString(
        page, Files.readString(page).replace("</body>", "<script>" + script + "</script></body>"));
    Optional<Path> chromium =
        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
            .map(each -> Path.of(each, "chromium"))
            .filter(Files::isExecutable)
            .findFirst();
    assumeThat(chromium.isPresent() || System.getenv("CI") != null).isTrue();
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
    command.addAll(1, List.of(options));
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
    assertThat(rows(page.expectFirst(".past details")))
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

  private Path deliver(String name, String rows) throws IOException {
    Path file = folder.resolve("in").resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, rows);
  }

  @Test
  void saysWhatBrokeAndWhereUntilItIsMended() throws Exception {
    deliver("2026-01-31.csv", "id,n\n1,1\n");
    run("track", "h", folder.resolve("in").toString(), "--key", "id", "--type", "n=INT");
    run(
        "sql",
        "CREATE TABLE t AS SELECT '1' AS s, 1 AS n; CREATE MATERIALIZED VIEW casts AS SELECT CAST(s AS INT) AS i FROM t; CREATE MATERIALIZED VIEW divides AS SELECT 1 / n AS q FROM t; INSERT INTO t VALUES ('lots', 0)");
    Path bad = deliver("2026-02-28.csv", "id,n\n1,lots\n");
    assertThat(varve("refresh").code()).isEqualTo(1);
    Document page = shown();
    assertThat(rows(page.expectFirst("#trouble")))
        .satisfiesExactly(
            row -> assertThat(row).startsWith("casts|failed").contains("INT"),
            row -> assertThat(row).startsWith("divides|failed").contains("by zero"),
            row ->
                assertThat(row).contains("h|failed", "2026-02-28.csv line 2: n '…' is not an INT"));
    assertThat(page.html()).doesNotContain("'lots'");
    Files.delete(bad);
    run("sql", "DELETE FROM t WHERE n = 0");
    run("refresh");
    assertThat(shown().select("#trouble, .box .bad, .tally.bad")).isEmpty();
  }

  @Test
  void listsTheNewestRejectsAndTellsTheirFilesApart() throws Exception {
    String copy =
        "CREATE TABLE IF NOT EXISTS t (id INT, n INT); COPY INTO t FROM '"
            + folder.resolve("in")
            + "' OPTIONS (bad_rows = 'reject')";
    deliver(
        "west/x/2026-01-31.csv",
        IntStream.range(0, 13)
            .mapToObj(id -> id + ",lots\n")
            .collect(joining("", "id,n\n99,1\n", "")));
    run(
        "track",
        "h",
        folder.resolve("in").toString(),
        "--key",
        "id",
        "--type",
        "n=INT",
        "--bad-rows",
        "reject");
    run("sql", copy);
    deliver("east/x/2026-02-28.csv", "id,n\n99,1\n1,few\n");
    deliver("north/x/2026-02-28.csv", "id,n\n2,some\n");
    run("refresh");
    run("sql", copy);
    assertThat(shown().select("#quality table"))
        .hasSize(2)
        .allSatisfy(
            table ->
                assertThat(rows(table))
                    .hasSize(10)
                    .startsWith(
                        "north/x/2026-02-28.csv|2|n 'some' is not an INT",
                        "east/x/2026-02-28.csv|3|n 'few' is not an INT"));
  }

  @Test
  void followsAViewBackToItsFilesInACrowdedLake() throws Exception {
    deliver("a.csv", "id\n1\n");
    run(
        "sql",
        "CREATE TABLE facts FROM FILES '"
            + folder.resolve("in")
            + "'; CREATE MATERIALIZED VIEW base AS TABLE facts;"
            + IntStream.range(0, 40)
                .mapToObj(
                    i ->
                        "CREATE MATERIALIZED VIEW monthly_regulatory_return_for_region_"
                            + i
                            + " AS TABLE base;")
                .collect(joining()));
    Document page =
        shown(
            """
        const cut = [...document.querySelectorAll(".box")].filter((box) => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1);
        const search = document.querySelector("input");
        search.value = "region_37";
        search.dispatchEvent(new Event("input"));
        document.querySelector(".path .link").click();
        const frame = document.querySelector("#lineage .frame");
        document.title = [cut.length, frame.scrollWidth - frame.clientWidth, frame.scrollHeight - frame.clientHeight, document.activeElement.title];
        """,
            "--window-size=1280,900");
    assertThat(page.title()).isEqualTo("0,0,0,monthly_regulatory_return_for_region_37");
    assertThat(page.select(".box.lit")).hasSize(4);
    assertThat(page.select("polyline.lit")).hasSize(3);
    assertThat(page.select(".path p").eachText())
        .contains("Reads base", "Is read by nothing", "Starts from " + folder.resolve("in"));
  }

  @Test
  void everyVersionShowsOnAPhoneAndToTheKeyboard() throws Exception {
    deliver(
        "events.csv",
        "id,n,at\n1,a,2026-01-01 09:00\n1,b,2026-01-01 09:05\n1,c,2026-01-01 09:30\n1,d,2026-06-01 09:00\n"
            + IntStream.range(0, 70)
                .mapToObj(i -> "2," + i + "," + LocalDate.of(2026, 2, 1).plusDays(i) + " 00:00\n")
                .collect(joining()));
    run(
        "track",
        "h",
        folder.resolve("in").toString(),
        "--key",
        "id",
        "--events",
        "--as-of-column",
        "at");
    Document page =
        shown(
            """
        const rects = (selector) => [...document.querySelectorAll(selector)].map((each) => each.getBoundingClientRect());
        document.querySelectorAll(".span")[2].focus();
        document.activeElement.dispatchEvent(new Event("focus"));
        document.title = [rects(".span").every((span) => span.width >= 8), rects(".tick").every((tick, i, all) => !i || all[i - 1].right <= tick.left), document.body.scrollWidth <= innerWidth];
        """,
            "--window-size=390,800");
    assertThat(page.title()).isEqualTo("true,true,true");
    assertThat(page.select("button.span")).hasSize(4 + 60);
    assertThat(rows(page.expectFirst(".versions"))).hasSize(4);
    assertThat(page.select("tr.chosen").text())
        .isEqualTo("2026-01-01 09:30:00 2026-06-01 09:00:00 c");
  }

  @Test
  void theChartsOfManyRefreshesFollowTheColourScheme() throws Exception {
    run(
        "sql",
        "CREATE TABLE t AS SELECT 1 AS n; CREATE MATERIALIZED VIEW v AS TABLE t; INSERT INTO varve_batches SELECT 'v', id, NULL, NULL, 'published', 'incremental', 't changed', id, 0, NULL, timestampadd(MINUTE, id, now()), 0.1 FROM range(2, 251)");
    Document page =
        shown(
            """
        document.body.style.setProperty("--faint", "#abcdef");
        darkness.dispatchEvent(new Event("change"));
        document.title = Object.values(Chart.instances).map((chart) => [chart.scales.x.options.ticks.color, chart.legend.options.labels.color ?? chart.options.color]);
        """);
    assertThat(page.title().split(",", -1)).hasSize(4).containsOnly("#abcdef");
    assertThat(rows(page.expectFirst("#refreshes")))
        .hasSize(200)
        .first()
        .asString()
        .contains("|250|");
  }
}
