package io.varve.safety;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Lake;
import io.varve.Location;
import io.varve.VarveException;
import io.varve.safety.WatchedDisk.Watcher;
import io.varve.safety.WatchedDisk.Write;
import io.varve.storage.FileInfo;
import io.varve.storage.LocalDisk;
import io.varve.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** DROP renames nothing. Cut off anywhere, it leaves the whole table or none of it. */
class InterruptedDropTest {
  private static final String DROP = "DROP TABLE t";
  private static final String ENTRY = "t/_delta_log/00000000000000000003.json";

  @TempDir Path scratch;
  private Path folder;
  private Path start;
  private Lake lake;

  @BeforeEach
  void prepare() {
    folder = scratch.resolve("lake");
    start = scratch.resolve("start");
    lake = Lake.open(folder);
    lake.sql(
        """
        CREATE TABLE u AS SELECT 1 AS n;
        CREATE TABLE t PARTITIONED BY (k) TBLPROPERTIES (delta.checkpointInterval = 2)
          AS SELECT 'a' AS k, 0 AS n;
        INSERT INTO t VALUES ('a', 1); INSERT INTO t VALUES ('b', 2); INSERT INTO t VALUES ('b', 3)
        """);
  }

  @AfterEach
  void close() {
    lake.close();
  }

  /** Drops the table once, to learn the writes that it takes. */
  private List<Write> writes() {
    Folders.mirror(folder, start);
    List<Write> writes = new ArrayList<>();
    Mounts.with(folder, WatchedDisk.of(writes::add), () -> lake.sql(DROP));
    assertThat(folder.resolve("t")).doesNotExist();
    return writes;
  }

  private static int commitAmong(List<Write> writes) {
    return writes.indexOf(writes.stream().filter(Write::isCommit).findFirst().orElseThrow());
  }

  private void crashAt(int point) {
    Folders.mirror(start, folder);
    Watcher crash =
        write -> {
          throw new IOException("the disk is gone");
        };
    assertThatThrownBy(
            () ->
                Mounts.with(
                    folder, WatchedDisk.of(Watcher.from(point, crash)), () -> lake.sql(DROP)))
        .isInstanceOf(VarveException.class);
  }

  private List<String> filesOfT() {
    return Folders.shape(folder).stream().filter(name -> name.matches("t/.*[^/]")).toList();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theTableIsWholeOrGoneAndItsNameCanBeUsedAgain(boolean damaged) throws IOException {
    if (damaged) {
      Files.writeString(folder.resolve(ENTRY), "damaged");
    }
    List<Write> writes = writes();
    assertThat(writes).noneMatch(write -> write.kind() == WatchedDisk.Kind.MOVE);

    for (int point = 0; point < writes.size(); point++) {
      crashAt(point);
      String at = "at " + writes.get(point);
      if (point <= commitAmong(writes)) {
        assertThat(Trial.rows(lake, "SHOW TABLES"))
            .as(at)
            .isEqualTo(damaged ? "t unreadable, u table" : "t table, u table");
        if (!damaged) {
          assertThat(Trial.rows(lake, "TABLE t")).as(at).isEqualTo("a 0, a 1, b 2, b 3");
        }
        lake.sql(DROP);
      }
      assertThat(Trial.rows(lake, "SHOW TABLES")).as(at).isEqualTo("u table");

      lake.sql("CREATE TABLE t AS SELECT 'new' AS k");
      assertThat(Trial.rows(lake, "TABLE t")).as(at).isEqualTo("new");
      assertThat(filesOfT())
          .as(at)
          .containsExactly(
              "t/_delta_log/00000000000000000000.json",
              "t/_varve/manifest-*.json",
              "t/part-*.parquet");
    }
  }

  /** Another tool reads the newest entry, so it can never take an older version for the table. */
  @Test
  void theDropEntryOutlivesEveryOtherFileAndVacuumFinishesTheDrop() throws IOException {
    List<Write> writes = writes();
    Path dropEntry = folder.resolve("t/_delta_log/00000000000000000004.json");

    for (int point = commitAmong(writes) + 1; point < writes.size(); point++) {
      crashAt(point);
      if (!filesOfT().isEmpty()) {
        assertThat(Files.readString(dropEntry))
            .contains("\"readerFeatures\":[\"varveDroppedTable\"]");
      }
      lake.sql("VACUUM u");
      assertThat(filesOfT()).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "CREATE TABLE t USING DELTA LOCATION '<u>'|t|1",
        "CREATE SCHEMA t; CREATE TABLE t.x AS SELECT 7|t.x|7",
        "CREATE TABLE t.x AS SELECT 7|t.x|7",
        "CREATE MATERIALIZED VIEW t AS SELECT n + 1 AS n FROM u|t|2"
      })
  void anythingMayTakeTheNameOfAHalfDroppedTable(String create, String name, String rows) {
    crashAt(commitAmong(writes()) + 1);

    lake.sql(create.replace("<u>", folder.resolve("u").toString()) + "; VACUUM u");

    assertThat(Trial.rows(lake, "TABLE " + name)).isEqualTo(rows);
    assertThat(filesOfT()).noneMatch(file -> file.contains("k=") || file.endsWith("4.json"));
  }

  /**
   * The dropper loses its lease and stalls before it deletes each file of the log, while another
   * process finishes the drop and makes a new table whose log has files of the same names.
   */
  @Test
  void aStalledDropLeavesANewTableAlone() {
    Folders.mirror(folder, start);
    // The log has five entries with the drop's own, a checkpoint, and the pointer to that.
    for (int point = 0; point < 7; point++) {
      Folders.mirror(start, folder);
      int stall = point;
      AtomicInteger deletes = new AtomicInteger();
      Storage stalling =
          new LocalDisk() {
            @Override
            public void deleteIfUnchanged(FileInfo listed) throws IOException {
              if (deletes.getAndIncrement() == stall) {
                lake.sql(
                    "CREATE TABLE t AS SELECT 1 AS n" + "; INSERT INTO t VALUES (1)".repeat(4));
              }
              super.deleteIfUnchanged(listed);
            }

            @Override
            public Optional<Lock> tryLock(Location file) {
              return Optional.of(() -> {});
            }
          };
      Mounts.with(folder, stalling, () -> lake.sql(DROP));

      assertThat(Trial.rows(lake, "SELECT sum(n) FROM t")).as("at %s", point).isEqualTo("5");
    }
  }

  @Test
  void theSameDropRunAgainFinishesIt() {
    crashAt(commitAmong(writes()) + 1);

    lake.sql("DROP TABLE IF EXISTS t");

    assertThat(folder.resolve("t")).doesNotExist();
  }

  @Test
  void aSymbolicLinkIsDroppedAndWhatItLeadsToIsKept() throws IOException {
    Path elsewhere = Files.move(folder.resolve("t"), scratch.resolve("elsewhere"));
    Files.createSymbolicLink(folder.resolve("t"), elsewhere);
    List<Path> before = Folders.contents(elsewhere);

    lake.sql(DROP);

    assertThat(Trial.rows(lake, "SHOW TABLES")).isEqualTo("u table");
    assertThat(Folders.contents(elsewhere)).isEqualTo(before);
  }
}
