package io.varve.history;

import static io.varve.VarveException.Kind.DATA;
import static io.varve.VarveException.Kind.USAGE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Explanation;
import io.varve.Problem;
import io.varve.Refresh;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Windows, and what a source table may and may not do between two runs. */
class TableSourceTest extends LakeFixture {
  private static final String JAN = "DATE '2026-01-31'";
  private static final String FEB = "DATE '2026-02-28'";
  private static final String MAR = "DATE '2026-03-31'";
  private static final String PLAIN =
      "CREATE HISTORY h FROM SNAPSHOTS s KEY (id) AS OF seen OPTIONS (ignore = 'ver')";
  private static final String COUNTED =
      "CREATE HISTORY h FROM SNAPSHOTS s KEY (id) AS OF seen VERSION ver";

  @BeforeEach
  void createSource() {
    lake.sql("CREATE TABLE s (id INT, colour STRING, ver INT, seen DATE)");
  }

  private void insert(int id, String colour, int version, String seen) {
    lake.sql("INSERT INTO s VALUES (%d, '%s', %d, %s)".formatted(id, colour, version, seen));
  }

  private List<String> batches() {
    return rows(
        "SELECT batch_id, lower_bound, upper_bound, status FROM varve_batches WHERE name = 'h' ORDER BY started_at");
  }

  @Test
  void aWindowStartsBeforeAnyVersionAndMovesEvenIfNoRowChanges() throws IOException {
    lake.sql(COUNTED);
    insert(7, "red", -5, JAN);
    insert(7, "red", 2, FEB);
    insert(7, "blue", 3, MAR);
    lake.sql("REFRESH HISTORY h THROUGH -5; REFRESH HISTORY h THROUGH 2; FREEZE HISTORY h");
    assertThat(versions()).containsExactly("7,red,2026-01-31,");
    assertThat(lake.status()).anyMatch(status -> status.name().equals("h") && status.stale());
    lake.refresh();
    assertThat(versions()).containsExactly("7,red,2026-01-31,2026-03-31", "7,blue,2026-03-31,");

    insert(4711, "tan", 3, MAR);
    refused("REFRESH HISTORY h", DATA, "id=4711", "through 3", "higher version");
    lake.sql("UPDATE s SET ver = 4 WHERE id = 4711; REFRESH HISTORY h");

    assertThat(batches())
        .containsExactly(
            "1,,,frozen",
            "2,,-5,frozen",
            "3,-5,2,frozen",
            "4,2,3,published",
            "5,3,,failed",
            "5,3,4,published");
    assertThat(lake.sql("SHOW BATCHES h")).hasSize(6);
    assertThat(rows("SHOW SNAPSHOTS h"))
        .containsExactly(
            "2026-01-31,,frozen,1,,", "2026-02-28,,frozen,1,,", "2026-03-31,,published,2,,");
    assertThat(lake.refresh().get(0).strategy()).isEqualTo(Refresh.Strategy.NONE);
    verifies();
  }

  @Test
  void aQuerySaysHowFarALoadIsComplete() throws IOException {
    lake.sql(
        "CREATE TABLE loads (ver BIGINT);" + COUNTED + " THROUGH (SELECT max(ver) FROM loads)");
    insert(7, "red", 1, JAN);
    lake.refresh();
    assertThat(versions()).isEmpty();
    insert(8, "tan", 1, JAN);
    insert(7, "blue", 2, FEB);
    lake.refresh();
    lake.sql("INSERT INTO loads VALUES (1)");
    lake.refresh();
    assertThat(versions()).containsExactly("7,red,2026-01-31,", "8,tan,2026-01-31,");
    assertThat(lake.refresh().get(0).strategy()).isEqualTo(Refresh.Strategy.NONE);
    refused("DROP TABLE loads", USAGE, "read by h");
    refused(
        "INSERT INTO s VALUES (9, 'ash', NULL, " + FEB + "); REFRESH HISTORY h",
        DATA,
        "without a ver",
        "id=9");
  }

  @Test
  void eachPerValueCountsItsOwnVersions() {
    lake.sql(
        "CREATE TABLE loads (colour STRING, ver INT); INSERT INTO loads VALUES ('red', 10), ('tan', 1);"
            + "INSERT INTO s VALUES (7, 'red', 10, "
            + JAN
            + "), (8, 'tan', 1, "
            + JAN
            + "), (9, 'tan', 2, "
            + FEB
            + ");"
            + COUNTED
            + " THROUGH (SELECT colour, ver FROM loads) PER (colour);"
            + "INSERT INTO loads VALUES ('tan', 2); REFRESH HISTORY h");
    assertThat(versions())
        .containsExactly("7,red,2026-01-31,", "8,tan,2026-01-31,2026-02-28", "9,tan,2026-02-28,");
    assertThat(rows("SELECT upper_bound FROM varve_batches ORDER BY batch_id"))
        .containsExactly("red=10, tan=1", "red=10, tan=2");
  }

  @Test
  void withoutAVersionColumnVersionsAreCommits() throws IOException {
    lake.sql(PLAIN);
    insert(7, "red", 0, JAN);
    insert(7, "blue", 0, FEB);
    lake.sql("REFRESH HISTORY h THROUGH 1");
    assertThat(versions()).containsExactly("7,red,2026-01-31,");
    refused("REFRESH HISTORY h THROUGH 9", USAGE, "up to 2");
    lake.refresh();
    assertThat(batches()).containsExactly("1,,0,published", "2,0,1,published", "3,1,2,published");
  }

  @ParameterizedTest
  @ValueSource(strings = {PLAIN, COUNTED})
  void aRewrittenSnapshotIsRefusedUntilRetractedAndThenReadWhole(String create) throws IOException {
    lake.sql(
        "INSERT INTO s VALUES (7, 'rde', 1, " + JAN + "), (8, 'tan', 1, " + JAN + ");" + create);
    refused(
        "UPDATE s SET colour = 'red' WHERE id = 7; REFRESH HISTORY h",
        DATA,
        "id=7",
        "FREEZE HISTORY h",
        "RETRACT " + JAN);
    lake.sql("ALTER HISTORY h RETRACT " + JAN + "; REFRESH HISTORY h");
    assertThat(versions()).containsExactly("7,red,2026-01-31,", "8,tan,2026-01-31,");
    verifies();
  }

  @Test
  void retractedRowsStayOutThoughTheirFileIsRewrittenOrTheChangeIsGone() {
    lake.sql(
        "INSERT INTO s VALUES (7, 'red', 0, "
            + JAN
            + "), (7, 'rde', 0, "
            + FEB
            + "), (8, 'rde', 0, "
            + FEB
            + ");"
            + PLAIN);
    lake.sql(
        "ALTER HISTORY h RETRACT "
            + FEB
            + "; FREEZE HISTORY h; DELETE FROM s WHERE colour = 'red'; REFRESH HISTORY h");
    insert(7, "blue", 0, FEB);
    lake.refresh();
    assertThat(versions()).containsExactly("7,red,2026-01-31,2026-02-28", "7,blue,2026-02-28,");

    insert(7, "pink", 0, MAR);
    lake.sql("DELETE FROM s WHERE id = 8; VACUUM s RETAIN 0 HOURS; REFRESH HISTORY h");
    assertThat(versions())
        .containsExactly(
            "7,red,2026-01-31,2026-02-28", "7,blue,2026-02-28,2026-03-31", "7,pink,2026-03-31,");
    verifies();
  }

  @ParameterizedTest
  @ValueSource(strings = {"SNAPSHOTS", "EVENTS"})
  void aVacuumedDeletionIsJudgedAllTheSame(String kind) throws IOException {
    insert(7, "red", 1, JAN);
    insert(7, "red", 2, JAN);
    lake.sql(
        COUNTED.replace("SNAPSHOTS", kind) + "; DELETE FROM s WHERE ver = 1; REFRESH HISTORY h");
    refused("DELETE FROM s; VACUUM s RETAIN 0 HOURS; REFRESH HISTORY h", DATA, "FREEZE", "RETRACT");
    insert(7, "blue", 3, FEB);
    lake.sql("FREEZE HISTORY h; REFRESH HISTORY h");
    assertThat(versions()).containsExactly("7,red,2026-01-31,2026-02-28", "7,blue,2026-02-28,");
  }

  @Test
  void aSourceThatWasMadeAgainIsRefusedUntilItIsNamedAgain() throws IOException {
    insert(7, "red", 0, JAN);
    lake.sql(PLAIN + "; FREEZE HISTORY h");
    refused("DROP TABLE s", USAGE, "read by h");
    refused("CREATE OR REPLACE TABLE s (id INT, seen DATE)", USAGE, "break h", "colour");
    Files.move(folder.resolve("lake/s"), folder.resolve("old"));
    createSource();
    insert(7, "blue", 0, FEB);
    refused("REFRESH HISTORY h", DATA, "made again", "CREATE OR REPLACE");
    lake.sql(rows("SHOW CREATE HISTORY h").get(0).replace("CREATE", "CREATE OR REPLACE"));
    assertThat(versions()).containsExactly("7,red,2026-01-31,2026-02-28", "7,blue,2026-02-28,");
  }

  @Test
  void aNewDefinitionNeverLosesWhatTheSourceCannotSupply() throws IOException {
    lake.sql(
        "INSERT INTO s VALUES (7, 'red', 0, " + JAN + "), (7, 'tan', 0, " + FEB + ");" + PLAIN);
    String replace = PLAIN.replace("CREATE", "CREATE OR REPLACE");
    lake.sql(replace.replace(" KEY", " /* as before */ KEY"));
    assertThat(batches()).hasSize(1);

    lake.sql(replace.replace("SNAPSHOTS", "EVENTS").replace("(id)", "(id, colour)"));
    assertThat(versions()).containsExactly("7,red,2026-01-31,", "7,tan,2026-02-28,");
    refused("DELETE FROM s;" + replace, USAGE, "cannot supply");
    lake.sql("FREEZE HISTORY h");
    refused(replace, USAGE, "cannot supply");
  }

  @Test
  void theDeleteGuardIsSettledByOptions() throws IOException {
    String many =
        IntStream.range(0, 30)
            .mapToObj(id -> "(" + id + ", 'red', 0, " + JAN + ")")
            .collect(joining(", "));
    lake.sql("INSERT INTO s VALUES " + many + ";" + PLAIN);
    insert(1, "red", 0, FEB);
    refused(
        "REFRESH HISTORY h",
        DATA,
        "29 of 30",
        "skip = '2026-02-28'",
        "ALTER HISTORY h SET OPTIONS");
    lake.sql("ALTER HISTORY h SET OPTIONS (skip = '2026-02-28'); REFRESH HISTORY h");
    assertThat(rows("SELECT count(*) FROM h WHERE isactive")).containsExactly("30");
    lake.sql("ALTER HISTORY h SET OPTIONS (accept = '2026-02-28')");
    assertThat(rows("SELECT count(*) FROM h WHERE isactive")).containsExactly("1");
  }

  @Test
  void aViewIsRefreshedFirstAndNamesKeepTheirCase() {
    insert(7, "red", 0, JAN);
    lake.sql(
        "CREATE MATERIALIZED VIEW v AS SELECT id AS LoanId, colour AS `Version`, seen FROM s;"
            + "CREATE HISTORY h FROM EVENTS v KEY (loanid) AS OF SEEN DELETE WHEN version = 'gone' OR version = 'lost' COMPARE *");
    insert(7, "gone", 0, FEB);
    assertThat(lake.status()).anyMatch(status -> status.name().equals("h") && status.stale());
    lake.sql("REFRESH HISTORY h");
    assertThat(rows("SELECT LoanId, `Version`, validto FROM h"))
        .containsExactly("7,red,2026-02-28");
    assertThat(lake.history("h").key()).containsExactly("LoanId");
  }

  @Test
  void aNewColumnIsNullInThePast() {
    insert(7, "red", 0, JAN);
    lake.sql(
        PLAIN
            + "; ALTER TABLE s ADD COLUMN size INT; INSERT INTO s VALUES (7, 'red', 0, "
            + FEB
            + ", NULL), (7, 'red', 0, "
            + MAR
            + ", 5); REFRESH HISTORY h");
    assertThat(versions()).containsExactly("7,red,,2026-01-31,2026-03-31", "7,red,5,2026-03-31,");
    verifies();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          FROM SNAPSHOTS s KEY (id)                                   | AS OF
          FROM SNAPSHOTS s KEY (nope) AS OF seen                      | no column nope
          FROM SNAPSHOTS nope KEY (id) AS OF seen                     | no nope
          FROM SNAPSHOTS s KEY (id) AS OF colour                      | is STRING
          FROM SNAPSHOTS s KEY (id, seen) AS OF seen                  | cannot both
          FROM SNAPSHOTS s AS OF seen                                 | KEY
          FROM EVENTS s KEY (id) AS OF seen DELETE WHEN nope          | DELETE WHEN of h
          FROM EVENTS s KEY (id) AS OF seen COMPARE (nope)            | COMPARE names nope
          FROM EVENTS s KEY (id) AS OF seen OPTIONS (nope = 1)        | no option nope
          FROM EVENTS s KEY (id) AS OF seen OPTIONS (validto_name=id) | history's own
          FROM EVENTS FILES 'in' KEY (id) VERSION ver                 | leave VERSION out
          """)
  void aWrongDefinitionLeavesNoHistory(String clauses, String words) throws IOException {
    refused("CREATE HISTORY h " + clauses, USAGE, words);
  }

  @Test
  void explainShowsTheStagesWithTheLastRunsRows() {
    lake.sql(
        "INSERT INTO s VALUES (7, 'red', 1, " + JAN + "), (8, 'tan', 1, " + JAN + ");" + COUNTED);
    lake.sql(
        "CREATE HISTORY e FROM EVENTS s KEY (id) AS OF seen VERSION ver; CREATE HISTORY c FROM COMMITS s KEY (id, seen)");
    lake.sql(
        "INSERT INTO s VALUES (7, 'red', 2, "
            + FEB
            + "), (8, 'ash', 2, "
            + FEB
            + "), (9, 'ash', 2, "
            + FEB
            + ")");
    lake.refresh();
    List<Explanation.Stage> stages = lake.explain("h").stages();
    assertThat(stages)
        .map(stage -> stage.name() + " " + stage.rows())
        .containsExactly("window 3", "boundary 2", "transitions 2", "intervals 3");
    assertThat(stages.get(0).sql()).contains("processed_through");
    assertThat(stages.get(3).sql()).containsIgnoringCase("lead(");
    assertThat(lake.explain("e").stages().get(2).sql()).containsIgnoringCase("lag(");
    assertThat(lake.explain("c").stages().get(0).rows()).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"SNAPSHOTS", "EVENTS"})
  void verifyNamesAKeyThatAnotherToolChanged(String kind) throws IOException {
    lake.sql("INSERT INTO s VALUES (7, 'red', 0, " + JAN + "), (8, 'tan', 0, " + JAN + ")");
    lake.sql(
        PLAIN.replace("SNAPSHOTS", kind) + "; FREEZE HISTORY h; DELETE FROM s; REFRESH HISTORY h");
    // The rows of another history, under this one's log entry: a commit that only moves files.
    lake.sql("CREATE TABLE other AS SELECT * FROM h WHERE id = 7");
    Path log = folder.resolve("lake/h/_delta_log");
    String remove =
        action(log.resolve("00000000000000000000.json")).replace("{\"add\"", "{\"remove\"");
    String add = action(folder.resolve("lake/other/_delta_log/00000000000000000000.json"));
    String file = add.replaceFirst(".*\"path\":\"([^\"]*)\".*", "$1");
    Files.copy(folder.resolve("lake/other").resolve(file), folder.resolve("lake/h").resolve(file));
    Files.write(log.resolve("00000000000000000003.json"), List.of(remove, add));

    assertThat(lake.verify("h").get(0).problems())
        .map(Problem::fact)
        .anyMatch(fact -> fact.contains("id=8"))
        .noneMatch(fact -> fact.contains("id=7"));
    refused("FREEZE HISTORY h", DATA, "another tool");
  }

  @Test
  void aRowWithoutATimeIsRejectedAsJsonWhateverItsCharacters() {
    insert(1, "red", 0, JAN);
    lake.sql(
        """
        INSERT INTO s VALUES (2, concat('a', chr(0), chr(1), chr(8), chr(9), chr(10), chr(12),
          chr(13), chr(31), chr(32), chr(34), chr(92), 'n'), NULL, NULL);
        CREATE HISTORY h FROM SNAPSHOTS s KEY (id) AS OF seen OPTIONS (bad_rows = reject)
        """);

    assertThat(rows("SELECT `row` FROM h_rejects"))
        .containsExactly(
            "{\"id\":\"2\",\"colour\":\"a\\u0000\\u0001\\b\\t\\n\\f\\r\\u001F \\\"\\\\n\",\"ver\":null}");
  }

  private static String action(Path entry) throws IOException {
    return Files.readAllLines(entry).stream()
        .filter(line -> line.startsWith("{\"add\""))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void skippingOrAcceptingATimeThatNoEventHasIsRefused() {
    insert(7, "red", 0, JAN);
    lake.sql("CREATE HISTORY h FROM EVENTS s KEY (id) AS OF seen");
    insert(7, "blue", 1, FEB);
    for (String time : List.of("2026-02-27", "2026-02-28 09:00:00")) {
      assertThatThrownBy(() -> lake.sql("ALTER HISTORY h SET OPTIONS (skip = '" + time + "')"))
          .hasMessageContaining("no new event of " + time);
    }
    lake.sql("ALTER HISTORY h SET OPTIONS (skip = '2026-02-28')");
    assertThat(rows("SELECT colour FROM h")).containsExactly("red");

    insert(8, "green", 2, JAN);
    assertThatThrownBy(() -> lake.sql("ALTER HISTORY h SET OPTIONS (accept = '2026-02-27')"))
        .hasMessageContaining("no skipped or retracted event of 2026-02-27");
    lake.sql("ALTER HISTORY h SET OPTIONS (accept = '2026-02-28')");
    assertThat(rows("SELECT colour FROM h")).containsExactlyInAnyOrder("red", "blue", "green");
  }
}
