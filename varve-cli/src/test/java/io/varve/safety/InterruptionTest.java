package io.varve.safety;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.safety.Trial.Told;
import io.varve.safety.WatchedDisk.Kind;
import io.varve.safety.WatchedDisk.Watcher;
import io.varve.safety.WatchedDisk.Write;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Stops an action at its writes, and runs it again. */
@Execution(ExecutionMode.CONCURRENT)
class InterruptionTest {
  /** Nothing in Varve catches it, and every write that it meets on its way out throws another. */
  private static final class Crash extends Error {}

  @TempDir Path scratch;

  @ParameterizedTest
  @MethodSource("io.varve.safety.Scenario#all")
  void nothingIsLostOrAppliedTwice(Scenario scenario) {
    try (Trial trial = new Trial(scenario, scratch)) {
      for (int point : trial.visiblePoints()) {
        trial.at(point, () -> crash(trial, point));
      }
      for (int point : trial.points()) {
        Write write = trial.writes().get(point);
        if (write.kind() != Kind.DELETE) {
          trial.at(point, () -> fillDisk(trial, point));
        }
        if (write.isCommit()) {
          trial.at(point, () -> loseReply(trial, point));
        }
      }
    }
  }

  @Test
  void batchesThatSeveralRunsFailedToListAreMended() {
    try (Trial trial = new Trial(Scenario.VIEW, scratch)) {
      Step more = new Step.Sql("INSERT INTO t VALUES ('d', 4); REFRESH MATERIALIZED VIEW totals");
      Watcher unlisted =
          write -> {
            if (write.path().startsWith(trial.folder().resolve("varve_batches"))) {
              throw new IOException("Permission denied");
            }
          };
      assertThat(trial.attempt(WatchedDisk.of(unlisted))).isEmpty();
      Mounts.with(
          trial.folder(),
          WatchedDisk.of(unlisted),
          () -> {
            trial.run(more);
            return null;
          });
      String listed = "SELECT batch_id, rows_added FROM varve_batches";
      assertThat(Trial.rows(trial.lake(), listed)).isEqualTo("1 2");

      trial.run(more);
      assertThat(Trial.rows(trial.lake(), listed)).isEqualTo("1 2, 2 2, 3 1, 4 1");
    }
  }

  private static void crash(Trial trial, int point) {
    List<List<Path>> seen = new ArrayList<>();
    Watcher crash =
        write -> {
          seen.add(Folders.contents(trial.folder()));
          throw new Crash();
        };
    assertThatThrownBy(() -> trial.attempt(WatchedDisk.of(Watcher.from(point, crash))))
        .isInstanceOf(Crash.class);
    assertThat(Folders.contents(trial.folder())).isEqualTo(seen.get(0));
    trial.recover(Told.NOTHING);
  }

  /** From this write on, only deleting works. */
  private static void fillDisk(Trial trial, int point) {
    Watcher full =
        write -> {
          if (write.kind() != Kind.DELETE) {
            throw new IOException("No space left on device");
          }
        };
    trial.recover(Told.by(trial.attempt(WatchedDisk.of(Watcher.from(point, full)))));
  }

  /** The entry appears, and storage reports a failure all the same. Varve reads it, and goes on. */
  private static void loseReply(Trial trial, int point) {
    Watcher timeout =
        write -> {
          assertThat(trial.writes().get(point).path()).exists();
          throw new IOException("Connection timed out");
        };
    assertThat(trial.attempt(WatchedDisk.of(Watcher.only(point + 1, timeout)))).isEmpty();
    trial.recover(Told.DONE);
  }
}
