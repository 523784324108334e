package io.varve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Column;
import io.varve.Row;
import io.varve.Type;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineTest {
  private static final String LOANS = Path.of("../examples/loans").toAbsolutePath().toString();

  @TempDir Path folder;

  private record Ran(int code, String out, String err) {}

  private Ran varve(String... words) {
    StringWriter out = new StringWriter();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    String[] args =
        Stream.concat(Stream.of("--lake", folder.resolve("lake").toString()), Stream.of(words))
            .toArray(String[]::new);
    int code = Main.run(args, new Console(out, new PrintStream(err, true, UTF_8), false));
    return new Ran(code, out.toString(), err.toString(UTF_8));
  }

  @ParameterizedTest
  @ValueSource(strings = {".csv", ".parquet", ".xlsx", ".jsonl"})
  void quotesAndSqlStayTextFromFileToHistoryAndBack(String ending) throws IOException {
    String attack = "'); DROP TABLE h; -- \"?$1 {0} %s `";
    String quoted = '"' + attack.replace("\"", "\"\"") + '"';
    // Java names files in the locale's encoding, which the launcher makes UTF-8.
    String letters = "UTF-8".equals(System.getProperty("sun.jnu.encoding")) ? "é 名" : "";
    Path in = Files.createDirectory(folder.resolve(letters + " [1] " + attack));
    Path first = in.resolve("2026-01-31.csv");
    Files.writeString(first, "id," + quoted + "\n" + quoted + ",=1+1\n007," + quoted + "\n");
    assertThat(varve("track", "h", in.toString(), "--key", "id").code()).isZero();

    Path second = in.resolve("2026-02-28" + ending);
    String query = "SELECT id, drop_table_h_1_0_s AS `" + attack.replace("`", "``") + "` FROM h";
    if (ending.equals(".jsonl")) {
      String array = varve("sql", query, "--format", "json").out().strip();
      Files.writeString(second, array.substring(1, array.length() - 1).replace(",\n", "\n"));
    } else if (ending.equals(".csv")) {
      // A saved .csv is for spreadsheets, and guards its formulas.
      Files.writeString(second, varve("sql", query, "--format", "csv").out());
    } else {
      assertThat(varve("sql", query, "--output", second.toString())).isEqualTo(new Ran(0, "", ""));
    }
    assertThat(varve("track", "h").out()).contains("1 snapshot", "+0 -0 rows");
    assertThat(varve("show", "h", "--key", attack, "--format", "csv").out())
        .contains(quoted + ",=1+1,2026-01-31,,true");
  }

  @Test
  void aColumnNamedWeightIsNotTakenForTheWeight() {
    varve(
        "sql",
        """
        CREATE TABLE s (id INT, _weight BIGINT, d DATE);
        INSERT INTO s VALUES (1, 9, DATE'2026-01-31'), (2, 1, DATE'2026-01-31'),
          (1, 8, DATE'2026-02-28'), (3, 7, DATE'2026-02-28');
        CREATE HISTORY h FROM SNAPSHOTS s KEY (id) AS OF d""");
    varve("refresh");

    assertThat(varve("diff", "h", "2026-01-31", "2026-02-28").out())
        .containsPattern("changed\\W+1\\W+9 → 8")
        .containsPattern("removed\\W+2")
        .containsPattern("added\\W+3");
    assertThat(varve("diff", "h", "2026-01-31", "2026-02-28", "--format", "csv").out().lines())
        .containsExactly("id,_weight,__weight", "1,9,-1", "1,8,1", "2,1,-1", "3,7,1");
    assertThat(varve("changes", "s", "--from", "1", "--to", "0", "--format", "json").out())
        .contains("{\"id\":3,\"_weight\":7,\"d\":\"2026-02-28\",\"__weight\":-1}");
    Path file = folder.resolve("changes.parquet");
    assertThat(
            varve("changes", "s", "--from", "0", "--to", "1", "--output", file.toString()).code())
        .isZero();
  }

  @Test
  void outputTakesWhatAProgramWouldGet() {
    Path file = folder.resolve("out.csv");
    assertThat(varve("track", "h", LOANS, "--key", "loan_id", "--output", "out.txt").code())
        .isEqualTo(2);
    assertThat(folder.resolve("lake/h")).doesNotExist();
    varve("track", "h", LOANS, "--key", "loan_id", "--output", file.toString());
    assertThat(file).content().startsWith("name,strategy,");
    for (String verb :
        new String[] {"show h", "diff h 2026-03 2026-04", "changes h --from 0 --to 0", "status"}) {
      String[] saving =
          Stream.concat(Stream.of("--output", file.toString()), Stream.of(verb.split(" ")))
              .toArray(String[]::new);
      assertThat(varve(saving).out()).isEmpty();
      assertThat(file).content().isEqualTo(varve((verb + " --format csv").split(" ")).out());
    }
    assertThat(varve("sql", "SELECT 1 AS a; SELECT 2 AS b", "--output", file.toString()).err())
        .contains("there is a second");
    assertThat(file).hasContent("a\n1");
  }

  @Test
  void theEmbeddedEngineRefusesOtherStorage() {
    for (CommandRun ran :
        List.of(
            CommandRun.of(List.of("--lake", "hdfs:///lake", "status")),
            CommandRun.of(
                List.of("--lake", "file:" + folder, "track", "h", "hdfs:///in", "--key", "id")))) {
      assertThat(ran.code()).isEqualTo(2);
      assertThat(ran.err()).contains("hdfs:/", "not on a local or mounted disk", "--engine spark");
    }
  }

  @Test
  void theLoanBook() {
    assertThat(varve("track", "loans", LOANS, "--key", "Loan ID").out())
        .startsWith("loans  full         first load, 6 snapshots  +21 -0 rows");
    assertThat(varve("show", "loans", "--key", "1001").out().replaceAll("\\w{8}…", "#"))
        .isEqualTo(
            """
             loan_id | branch | commitment | status  | risk_grade | validfrom  | validto    | isactive | hashdiff
            ---------+--------+------------+---------+------------+------------+------------+----------+-----------
             1001    | North  | 250000.00  | Current | 3          | 2026-01-31 | 2026-03-31 | false    | #
             1001    | North  | 250000.00  | 30 DPD  | 4          | 2026-03-31 | 2026-05-31 | false    | #
             1001    | North  | 250000.00  | Current | 3          | 2026-05-31 |            | true     | #
            (3 rows)
            """);
    assertThat(varve("diff", "loans", "2026-03", "2026-04").out())
        .contains(
            " changed | 1003    | South  | 75000.00   | 60 DPD → 90 DPD  | 6 → 7",
            " removed | 1004",
            " added   | 1010",
            "(4 rows)");
    assertThat(varve("refresh", "--format", "json").out())
        .startsWith(
            "[{\"name\":\"loans\",\"strategy\":\"none\",\"reason\":\"no new snapshot\",\"engine\":\"duckdb\",\"rows_added\":0,\"rows_removed\":0,\"version\":0,\"seconds\":");
    assertThat(varve("refresh").out()).endsWith("0 refreshed, 1 current, 0 failed\n");
    assertThat(varve("--format", "csv", "status").out()).contains("loans,history,0,current,");
    assertThat(varve("verify").out()).contains("ok", "6 of 6 snapshots");
  }

  @Test
  void valuesPrintExactly() throws IOException {
    List<Column> columns =
        Stream.of("STRING", "STRING", "STRING", "DECIMAL(9,8)", "TIMESTAMP", "ARRAY<DOUBLE>")
            .map(type -> new Column("c", Type.parse(type)))
            .toList();
    List<Row> rows =
        List.of(
            Row.of(
                columns,
                null,
                "",
                "a,\"b\"\n\033",
                new BigDecimal("0.00000010"),
                Instant.parse("2026-01-31T09:00:00.5Z"),
                List.of(1.5, Double.NaN)));
    Map<Format, String> expected =
        Map.of(
            Format.CSV,
                ",\"\",\"a,\"\"b\"\"\n\033\",0.00000010,2026-01-31 09:00:00.500000,\"[1.5, NaN]\"\n",
            Format.JSON,
                "[{\"c\":null,\"c\":\"\",\"c\":\"a,\\\"b\\\"\\n\\u001B\",\"c\":0.00000010,\"c\":\"2026-01-31 09:00:00.500000\",\"c\":[1.5,\"NaN\"]}]\n",
            Format.TABLE,
                "| a,\"b\"\\n\\x1b | 0.00000010 | 2026-01-31 09:00:00.500000 | [1.5, NaN]\n(1 row)\n");
    for (Format format : Format.values()) {
      StringWriter out = new StringWriter();
      new Output(new Console(out, System.err, false), format).rows(columns, rows);
      assertThat(out.toString()).endsWith(expected.get(format));
    }
  }

  @Test
  void aCompositeKeyIsALineOfCsv() throws IOException {
    Path file = Files.writeString(folder.resolve("2026-01.csv"), "a,b,c\n\"x,y\",,1\nx,y,2\n");
    varve("track", "h", file.toString(), "--key", "a,b");
    assertThat(varve("show", "h", "--key", "\"x,y\",", "--format", "csv").out())
        .contains("\"x,y\",,1,")
        .hasLineCount(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "trak h|did you mean track",
        "show h|there is no h",
        "show h --as-of yesterday|'yesterday' is not a time",
        "track h --type n=MONEY|no type MONEY",
        "track h --compare a --compare-except b|one of them",
        "status --engine sparkle|use duckdb",
        "status --memory-limit lots|4GB",
        "diff h 2026-01|TIME2"
      })
  void aWrongCommandExitsWith2(String command, String message) {
    Ran ran = varve(command.split(" ", -1));
    assertThat(ran.code()).isEqualTo(2);
    assertThat(ran.out()).isEmpty();
    assertThat(ran.err()).startsWith("error: ").contains(message, "\n  next: ");
  }

  @Test
  void refusedDataExitsWith1AndTheTallySaysSo() throws IOException {
    Path in = Files.createDirectory(folder.resolve("in"));
    Files.writeString(in.resolve("2026-01.csv"), "id,c\n7,a\n");
    varve("track", "h", in.toString(), "--key", "id");
    Files.writeString(in.resolve("2026-02.csv"), "id,c\n7\n");
    Ran ran = varve("refresh");
    assertThat(ran.code()).isEqualTo(1);
    assertThat(ran.err()).contains("2026-02.csv", "line 2", "--short-rows pad");
    assertThat(ran.out()).isEqualTo("0 refreshed, 0 current, 1 failed\n");
    assertThat(varve("track", "h", "--short-rows", "pad").code()).isZero();
  }

  @Test
  void everyVerbsHelpHasAnExample() {
    Set<String> verbs = new picocli.CommandLine(new Varve(null)).getHelp().subcommands().keySet();
    assertThat(verbs)
        .contains("track", "report")
        .allSatisfy(
            verb ->
                assertThat(varve(verb, "--help").out())
                    .containsPattern("(?s)Examples?:.*varve " + verb));
  }
}
