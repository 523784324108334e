package io.varve.safety;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.VarveException;
import io.varve.safety.Step.Sql;
import io.varve.safety.Trial.Told;
import io.varve.safety.WatchedDisk.Watcher;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A writer stalls before one of its writes and loses its lease. A rival acts, and it wakes. */
@Execution(ExecutionMode.CONCURRENT)
class StalledWriterTest {
  @TempDir Path scratch;

  private static Optional<VarveException> stall(Trial trial, int point, Runnable rival) {
    return trial.attempt(WatchedDisk.leaseless(Watcher.only(point, write -> rival.run())));
  }

  static List<Scenario> refreshes() {
    return Trial.THOROUGH
        ? Scenario.all().stream().filter(each -> each.repeat() == Scenario.Repeat.HARMLESS).toList()
        : List.of(Scenario.VIEW);
  }

  @ParameterizedTest
  @MethodSource("refreshes")
  void addsNothingToWhatItsRivalDid(Scenario scenario) {
    try (Trial trial = new Trial(scenario, scratch)) {
      for (int point : trial.visiblePoints()) {
        List<String> entries = new ArrayList<>();
        Runnable rival =
            () -> {
              trial.run(scenario.action());
              entries.addAll(entries(trial));
            };
        trial.at(
            point,
            () -> {
              stall(trial, point, rival);
              assertThat(entries(trial)).isEqualTo(entries);
              assertThat(trial.results()).isEqualTo(scenario.expected());
            });
      }
    }
  }

  private static List<String> entries(Trial trial) {
    return Folders.shape(trial.folder()).stream()
        .filter(name -> name.matches(".*/_delta_log/\\d+\\.json"))
        .toList();
  }

  @Test
  void bringsBackNoRejectedRowThatItsRivalErased() {
    Scenario scenario = Scenario.REJECTION;
    try (Trial trial = new Trial(scenario, scratch)) {
      Step rival = new Sql("REFRESH HISTORY h; ALTER HISTORY h ERASE WHERE id = '2'");
      for (int point : trial.visiblePoints()) {
        trial.at(
            point,
            () -> {
              stall(trial, point, () -> trial.run(rival));
              assertThat(trial.lake().sql("SELECT * FROM h_rejects")).isEmpty();
              assertThat(Trial.rows(trial.lake(), "SELECT batch_id FROM varve_batches"))
                  .isEqualTo("1, 2, 3");
            });
      }
    }
  }

  @Test
  void neverCommitsFilesThatVacuumTook() {
    try (Trial trial = new Trial(Scenario.UPDATE, scratch)) {
      for (int point : trial.visiblePoints()) {
        trial.at(point, () -> trial.recover(Told.by(stall(trial, point, trial::vacuum))));
      }
    }
  }

  @Test
  void leavesANewTableOfTheSameNameAlone() {
    try (Trial trial = new Trial(Scenario.UPDATE, scratch)) {
      Step rival = new Sql("DROP TABLE t; CREATE TABLE t AS SELECT 'new' AS k, 0 AS n");
      Step onward = new Sql("INSERT INTO t VALUES ('newer', 1)");
      for (int point : trial.visiblePoints()) {
        trial.at(
            point,
            () -> {
              stall(trial, point, () -> trial.run(rival));
              trial.run(onward);
              assertThat(trial.results().values()).containsExactly("new 0, newer 1");
            });
      }
    }
  }
}
