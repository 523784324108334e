package io.varve.history;

import static io.varve.VarveException.Kind.DATA;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.varve.Refresh;
import io.varve.RefreshOption;
import io.varve.Time;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The history of a table that holds only its current state. */
class CommitsTest extends LakeFixture {
  private static final String CREATE = "CREATE HISTORY h FROM COMMITS t KEY (id)";

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("seeds", 4));
  }

  /** Whatever the commits and the runs between them, each commit's time has that commit's rows. */
  @ParameterizedTest
  @MethodSource("seeds")
  void hasEachCommitsRowsAtItsTime(int seed) {
    Random random = new Random(seed * 31L + 5);
    lake.sql(
        "CREATE TABLE t (id INT, colour STRING, note INT) TBLPROPERTIES (delta.enableDeletionVectors = "
            + (seed % 2 == 0)
            + ")");
    lake.sql(
        "INSERT INTO t VALUES (0, 'red', 0), (1, 'red', 0);"
            + CREATE
            + " PRECEDENCE note"
            + (seed % 4 < 2 ? "" : " DELETE WHEN colour = 'gone'"));
    String state =
        "SELECT DISTINCT id, colour FROM t x WHERE note = (SELECT max(note) FROM t WHERE id = x.id)"
            + (seed % 4 < 2 ? "" : " AND colour <> 'gone'")
            + " ORDER BY id";
    List<List<String>> states = new ArrayList<>(List.of(rows(state)));
    for (int step = 1; step <= 12; step++) {
      int id = random.nextInt(4);
      String colour = List.of("red", "tan", "gone").get(random.nextInt(3));
      String statement =
          switch (random.nextInt(6)) {
            case 0 -> "DELETE FROM t WHERE id = " + id;
            case 1 -> "INSERT INTO t SELECT * FROM t WHERE id = " + id;
            case 2, 3 ->
                "INSERT INTO t VALUES (%d, '%s', %d)"
                    .formatted(id + (seed % 3 == 0 ? 0 : 4 * step), colour, step);
            default -> "UPDATE t SET colour = '%s' WHERE id %% 2 = %d".formatted(colour, id % 2);
          };
      lake.sql(statement + (random.nextInt(5) == 0 ? "; OPTIMIZE t" : ""));
      if (!rows(state).equals(states.get(states.size() - 1))) {
        states.add(rows(state));
      }
      if (random.nextInt(3) == 0) {
        lake.refresh();
      }
    }
    lake.refresh();

    List<String> times =
        rows(
            "SELECT validfrom AS t FROM h UNION SELECT validto FROM h WHERE validto IS NOT NULL ORDER BY t");
    assertThat(
            times.stream()
                .map(
                    time ->
                        lake.history("h").asOf(Time.parse(time)).toList().stream()
                            .map(row -> row.get("id") + "," + row.get("colour"))
                            .toList()))
        .containsExactlyElementsOf(states);
    verifies();
    List<String> before = versions();
    lake.refresh(RefreshOption.FULL);
    assertThat(versions()).isEqualTo(before);
  }

  @Test
  void anUpdateReadsNoOtherFileOfTheSource() throws IOException {
    lake.sql("CREATE TABLE t (id INT, colour STRING); INSERT INTO t VALUES (8, 'tan')");
    Path other = dataFiles().get(0);
    lake.sql(
        "INSERT INTO t VALUES (7, 'red');"
            + CREATE
            + "; UPDATE t SET colour = 'blue' WHERE id = 7");
    Files.writeString(other, "unreadable");
    assertThat(lake.refresh().get(0).strategy()).isEqualTo(Refresh.Strategy.INCREMENTAL);
    assertThat(rows("SELECT id, colour FROM h WHERE isactive ORDER BY id"))
        .containsExactly("7,blue", "8,tan");
  }

  private List<Path> dataFiles() throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve("lake/t"))) {
      return files.filter(file -> file.toString().endsWith(".parquet")).toList();
    }
  }

  @Test
  void timesComeFromTheLogAndAlwaysRise() throws IOException {
    lake.sql("CREATE TABLE t AS SELECT 7 AS id, 0 AS n; UPDATE t SET n = 1; UPDATE t SET n = 2");
    stamp(2, 5000);
    lake.sql(CREATE + "; UPDATE t SET n = 3; UPDATE t SET n = 4");
    stamp(3, 1000);
    stamp(4, 9000);
    lake.refresh();
    assertThat(rows("SELECT n, unix_millis(validfrom) FROM h ORDER BY n"))
        .containsExactly("2,5000", "3,5001", "4,9000");
  }

  private void stamp(int version, long millis) throws IOException {
    Path entry = folder.resolve("lake/t/_delta_log/%020d.json".formatted(version));
    Files.writeString(
        entry,
        Files.readString(entry).replaceFirst("\"timestamp\":\\d+", "\"timestamp\":" + millis));
  }

  @Test
  void aGapIsRefusedUntilAccepted() throws IOException {
    lake.sql(
        "CREATE TABLE t AS SELECT 7 AS id, 0 AS n;"
            + CREATE
            + "; UPDATE t SET n = 1; UPDATE t SET n = 2; VACUUM t RETAIN 0 HOURS");
    refused("REFRESH HISTORY h", DATA, "vacuumed", "version 2");
    String option =
        catchThrowable(() -> lake.refresh())
            .getMessage()
            .replaceFirst("(?s).*(accept = '[^']*').*", "$1");
    lake.sql("ALTER HISTORY h SET OPTIONS (" + option + "); UPDATE t SET n = 3; REFRESH HISTORY h");
    assertThat(rows("SELECT n FROM h ORDER BY validfrom")).containsExactly("0", "2", "3");
  }

  @Test
  void twoRowsOfOneKeyAreRefusedUntilTheirCommitIsSkipped() throws IOException {
    lake.sql(
        "CREATE TABLE t AS SELECT 7 AS id, 0 AS n;"
            + CREATE
            + "; INSERT INTO t VALUES (7, 1); DELETE FROM t WHERE n = 0");
    refused("REFRESH HISTORY h", DATA, "version 1", "id=7", "skip");
    String option =
        catchThrowable(() -> lake.refresh())
            .getMessage()
            .replaceFirst("(?s).*(skip = '[^']*').*", "$1");
    lake.sql("ALTER HISTORY h SET OPTIONS (" + option + ")");
    assertThat(rows("SELECT n FROM h ORDER BY validfrom")).containsExactly("0", "1");
  }

  @Test
  void whatARetractedCommitChangedIsObservedAtTheNext() {
    lake.sql(
        "CREATE TABLE t AS SELECT 7 AS id, 0 AS n;"
            + CREATE
            + "; UPDATE t SET n = 1; REFRESH HISTORY h");
    lake.sql(
        "ALTER HISTORY h RETRACT TIMESTAMP '" + rows("SELECT max(validfrom) FROM h").get(0) + "'");
    assertThat(rows("SELECT n, isactive FROM h")).containsExactly("0,true");
    verifies();
    lake.sql("INSERT INTO t VALUES (8, 1); REFRESH HISTORY h");
    assertThat(rows("SELECT count(*), count(DISTINCT validfrom) FROM h WHERE n = 1"))
        .containsExactly("2,1");
    verifies();
  }
}
