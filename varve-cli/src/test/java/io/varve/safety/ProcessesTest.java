package io.varve.safety;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import io.varve.Lake;
import io.varve.Verification;
import io.varve.cli.CommandRun;
import io.varve.safety.ChildMain.Disk;
import io.varve.safety.Step.Extract;
import io.varve.safety.Step.TrackExtracts;
import io.varve.safety.Trial.Told;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The command line in processes of its own, which race, stall, run out of room and are killed. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ProcessesTest {
  private static final int BATCH_ROUNDS = Trial.THOROUGH ? 150 : 8;

  @TempDir static Path temporary;
  private static List<Child> children;

  @TempDir Path scratch;

  @BeforeAll
  static void start() {
    children = List.of(new Child(temporary), new Child(temporary));
  }

  @AfterAll
  static void stop() throws InterruptedException {
    for (Child child : children) {
      child.kill();
    }
  }

  /** Starts a command in each child at once, and tells which of them succeeded. */
  private List<Told> race(Disk disk, IntFunction<List<String>> words) {
    for (int who = 0; who < children.size(); who++) {
      children.get(who).start(disk, scratch.resolve("lake"), words.apply(who));
    }
    List<CommandRun> ran = children.stream().map(Child::finish).toList();
    assertThat(ran)
        .allMatch(each -> each.code() == 0 || each.code() == 3)
        .anyMatch(each -> each.code() == 0);
    return ran.stream().map(each -> Told.byExit(each.code())).toList();
  }

  @ParameterizedTest
  @EnumSource(names = {"REAL", "LEASELESS"})
  void tableHasJustTheInsertsThatExitedZero(Disk disk) {
    try (Lake lake = Lake.open(scratch.resolve("lake"))) {
      // The short interval makes the writers race for checkpoints too.
      lake.sql("CREATE TABLE t (n INT) TBLPROPERTIES (delta.checkpointInterval = 10)");
      int rounds = Trial.THOROUGH ? 300 : 24;
      List<Integer> accepted = new ArrayList<>();
      for (int round = 0; round < rounds; round++) {
        int first = round * children.size();
        List<Told> told =
            race(disk, who -> List.of("sql", "INSERT INTO t VALUES (" + (first + who) + ")"));
        for (int who = 0; who < told.size(); who++) {
          if (told.get(who) == Told.DONE) {
            accepted.add(first + who);
          }
        }
      }
      assertThat(column(lake, "SELECT n FROM t ORDER BY n")).isEqualTo(accepted);
      if (disk == Disk.LEASELESS) {
        assertThat(accepted).as("some lost").hasSizeLessThan(rounds * children.size());
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"REAL", "LEASELESS"})
  void eachBatchOfAViewLandsOnce(Disk disk) {
    try (Lake lake = Lake.open(scratch.resolve("lake"))) {
      lake.sql(
          """
          CREATE TABLE t (n INT);
          CREATE MATERIALIZED VIEW v REFRESH POLICY INCREMENTAL STRICT AS SELECT count(*) AS n FROM t""");
      for (int round = 0; round < BATCH_ROUNDS; round++) {
        lake.sql("INSERT INTO t VALUES (1)");
        race(disk, who -> List.of("refresh"));
      }
      assertThat(Trial.rows(lake, "SELECT n FROM v")).isEqualTo("" + BATCH_ROUNDS);
      assertBatches(lake, BATCH_ROUNDS + 1);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"REAL", "LEASELESS"})
  void eachBatchOfAHistoryLandsOnce(Disk disk) {
    Path extracts = scratch.resolve("extracts");
    try (Lake lake = Lake.open(scratch.resolve("lake"))) {
      for (int round = 0; round < BATCH_ROUNDS; round++) {
        new Extract(LocalDate.of(2026, 1, 1).plusDays(round).toString(), "1," + round)
            .run(lake, extracts);
        race(disk, who -> new TrackExtracts().words(extracts));
      }
      assertThat(column(lake, "SELECT CAST(v AS BIGINT) FROM h ORDER BY validfrom"))
          .isEqualTo(LongStream.range(0, BATCH_ROUNDS).boxed().toList());
      assertBatches(lake, BATCH_ROUNDS);
    }
  }

  private static void assertBatches(Lake lake, int count) {
    assertThat(column(lake, "SELECT batch_id FROM varve_batches ORDER BY batch_id"))
        .isEqualTo(LongStream.rangeClosed(1, count).boxed().toList());
    assertThat(lake.status())
        .anyMatch(each -> !each.name().equals("t") && each.version() == count - 1);
    assertThat(lake.verify()).singleElement().matches(Verification::passed);
  }

  private static List<Object> column(Lake lake, String query) {
    return lake.sql(query).stream().map(row -> row.get(0)).toList();
  }

  @Test
  void stalledWriterWhoseLockIsBrokenExitsThree() throws IOException {
    Child stalled = children.get(0);
    try (Trial trial = new Trial(Scenario.UPDATE, scratch)) {
      trial.reset();
      stalled.start(Disk.STALLING, trial.folder(), List.of("sql", "DELETE FROM t"));
      assertThat(stalled.hear()).isEqualTo(ChildMain.STALLED);
      Files.delete(trial.folder().resolve("_varve/locks/t"));
      CommandRun rival = children.get(1).run(Disk.REAL, trial.folder(), trial.words());
      stalled.send(ChildMain.WAKE);
      CommandRun woken = stalled.finish();

      assertThat(rival.code()).isZero();
      assertThat(woken.code()).isEqualTo(3);
      assertThat(woken.err()).contains("another writer changed t first");
      trial.recover(Told.DONE);
    }
  }

  /** The kernel refuses the write, so this reaches the engine's files too. */
  @Test
  void limitOnFileSizeExitsThree() throws IOException, InterruptedException {
    Child child = children.get(0);
    List<String> errors = new ArrayList<>();
    for (Scenario scenario : Trial.THOROUGH ? Scenario.all() : List.of(Scenario.VIEW)) {
      try (Trial trial = new Trial(scenario, scratch.resolve(scenario.name()))) {
        // The engine unpacks its library when it first starts.
        trial.reset();
        assertThat(child.run(Disk.REAL, trial.folder(), trial.words()).code()).isZero();
        for (int bytes = 64; bytes <= 4096; bytes *= Trial.THOROUGH ? 2 : 4) {
          trial.reset();
          limitFileSize(child, String.valueOf(bytes));
          CommandRun ran = child.run(Disk.REAL, trial.folder(), trial.words());
          limitFileSize(child, "unlimited");
          assertThat(ran.code()).as(ran.err()).isIn(0, 3);
          errors.add(ran.err());
          trial.recover(Told.byExit(ran.code()));
        }
      }
    }
    assertThat(errors)
        .anyMatch(error -> error.matches("error: .*\\.parquet.*File too large.*"))
        .anyMatch(error -> error.matches("error: cannot commit .*File too large.*"));
  }

  private static void limitFileSize(Child child, String bytes)
      throws IOException, InterruptedException {
    ProcessBuilder prlimit =
        new ProcessBuilder("prlimit", "--pid", "" + child.pid(), "--fsize=" + bytes + ":");
    try {
      assertThat(prlimit.start().waitFor()).isZero();
    } catch (IOException absent) {
      abort("this needs prlimit, which is part of util-linux");
    }
  }

  /**
   * One process works on many lakes, begun one after the other, so that a kill meets each at
   * another moment. It comes last only because it costs the other tests their warm processes.
   */
  @Test
  @Order(Integer.MAX_VALUE)
  void killedAtAnyMoment() throws InterruptedException {
    List<Trial> trials =
        (Trial.THOROUGH ? Scenario.all() : Scenario.CENTRAL)
            .stream().map(each -> new Trial(each, scratch.resolve(each.name()))).toList();
    Random random = new Random(1);
    List<String> left = new ArrayList<>();
    for (int kill = 0; kill < (Trial.THOROUGH ? 12 : 2); kill++) {
      Child child = children.get(kill % children.size());
      Map<Path, Trial> lakes = new LinkedHashMap<>();
      for (int copy = 0; copy < 3; copy++) {
        for (Trial trial : trials) {
          Path lake = scratch.resolve("lake-" + lakes.size());
          lakes.put(lake, trial);
          trial.reset();
          Folders.mirror(trial.folder(), lake);
          child.start(Disk.REPORTING, lake, trial.words());
          for (int wait = 1 + random.nextInt(trial.writes().size() / 2); wait > 0; ) {
            wait -= child.hear().equals(ChildMain.WROTE) ? 1 : 0;
          }
        }
      }
      child.kill();
      lakes.forEach(
          (lake, trial) -> {
            left.addAll(Folders.shape(lake));
            Folders.mirror(lake, trial.folder());
            trial.recover(Told.NOTHING);
          });
    }
    trials.forEach(Trial::close);
    assertThat(left).as("work cut short").anyMatch(name -> name.matches(".*(staging-.*|\\.tmp)"));
  }
}
