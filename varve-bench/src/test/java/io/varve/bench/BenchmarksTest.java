package io.varve.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Lake;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** At a tiny size, for their checks that Varve and its peers agree. */
class BenchmarksTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"HISTORY, 3", "BACKLOG, 1", "COMMITS, 2", "VIEWS, 18"})
  @Tag("long")
  void varveAndThePeersAgree(Benchmarks.Part part, int measures) throws IOException, SQLException {
    List<Score> scores = new ArrayList<>();
    Benchmarks.run(part, new Setup(folder, folder.resolve("data"), 0.002, 1, scores::add), 3);
    assertThat(scores).hasSize(measures).noneMatch(score -> score.measure().endsWith("full"));
  }

  @Test
  void aDifferenceIsFound() throws SQLException {
    try (Lake lake = Lake.open(folder);
        Duck duck = new Duck(folder)) {
      lake.sql("CREATE TABLE t AS SELECT 1 AS a, 0.5 AS b");
      assertThatCode(() -> Agreement.require(duck, folder.resolve("t"), "(SELECT 1, 1 / 2)"))
          .doesNotThrowAnyException();
      for (String other :
          List.of(
              "(SELECT 2, 1 / 2)", "(SELECT 1, 0.501::DOUBLE)", "(SELECT 1, 0.5 FROM range(2))")) {
        assertThatThrownBy(() -> Agreement.require(duck, folder.resolve("t"), other))
            .hasMessageContaining("where the peer has");
      }
    }
  }
}
