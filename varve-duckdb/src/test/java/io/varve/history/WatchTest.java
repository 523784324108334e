package io.varve.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Refresh;
import io.varve.Type;
import io.varve.Watch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A watch, on files whose times the test sets. */
class WatchTest extends LakeFixture {
  private final BlockingQueue<Watch.Pass> passes = new LinkedBlockingQueue<>();

  private static void settle(Path file) throws IOException {
    Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(1))));
  }

  private List<String> next() throws InterruptedException {
    Watch.Pass pass = passes.poll(2, TimeUnit.MINUTES);
    return Stream.concat(
            pass.refreshed().stream().map(Refresh::name),
            pass.problems().stream().map(problem -> "problem"))
        .toList();
  }

  @Test
  void waitsForGrowingFilesAndOutlivesFailures() throws Exception {
    settle(csv("2026-01-31.csv", "id,n", "1,1"));
    lake.track(first().type("n", Type.INT));
    lake.sql(
        "CREATE TABLE t (n INT); CREATE MATERIALIZED VIEW v AS TABLE t; CREATE TABLE facts FROM FILES '"
            + in
            + "'");
    Path growing = csv("2026-02-28_part2.csv", "id,n", "2,");
    settle(csv("2026-02-28_part1.csv", "id,n", "1,2"));
    Thread watcher =
        new Thread(
            () ->
                lake.watch(
                    new Watch(List.of(), Duration.ofMillis(20), Duration.ofHours(1)), passes::add));
    watcher.start();
    try {
      assertThat(next()).containsExactly("facts");
      csv("2026-02-28_part2.csv", "id,n", "2,lots");
      settle(growing);
      while (!next().contains("problem")) {
        assertThat(watcher.isAlive()).isTrue();
      }
      lake.sql("INSERT INTO t VALUES (1)");
      while (!next().contains("v")) {
        assertThat(rows("SELECT count(*) FROM h")).containsExactly("1");
      }
      csv("2026-02-28_part2.csv", "id,n", "2,5");
      settle(growing);
      while (!next().contains("h")) {
        assertThat(watcher.isAlive()).isTrue();
      }
    } finally {
      watcher.interrupt();
      watcher.join();
    }
    assertThat(rows("SELECT id, n FROM h WHERE isactive ORDER BY id"))
        .containsExactly("1,2", "2,5");
    assertThat(rows("SELECT count(*) FROM varve_batches WHERE status = 'failed'"))
        .containsExactly("1");
  }
}
