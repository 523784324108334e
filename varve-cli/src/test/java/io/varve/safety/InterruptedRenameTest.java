package io.varve.safety;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.varve.Lake;
import io.varve.Refresh;
import io.varve.safety.WatchedDisk.Watcher;
import io.varve.safety.WatchedDisk.Write;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A rename takes several commits. Cut off at any write, it has not begun, or the next run finishes
 * it.
 */
class InterruptedRenameTest {
  private static final String RENAME = "ALTER TABLE t RENAME TO u";

  @TempDir Path scratch;

  @Test
  void itsReadersFollowWithoutARebuild() {
    Path folder = scratch.resolve("lake");
    Path start = scratch.resolve("start");
    try (Lake lake = Lake.open(folder)) {
      lake.sql(
          "CREATE TABLE t AS SELECT 1 AS n; CREATE VIEW p AS TABLE t; CREATE MATERIALIZED VIEW m REFRESH POLICY INCREMENTAL STRICT AS SELECT sum(p.n + t.n) AS s FROM p, t; INSERT INTO t VALUES (2)");
      Folders.mirror(folder, start);
      List<Write> writes = new ArrayList<>();
      Mounts.with(folder, WatchedDisk.of(writes::add), () -> lake.sql(RENAME));
      assertThat(writes).hasSizeGreaterThan(10);
      for (int point = 0; point < writes.size(); point++) {
        Folders.mirror(start, folder);
        Watcher crash =
            Watcher.from(
                point,
                write -> {
                  throw new IOException("the disk is gone");
                });
        Throwable failure =
            catchThrowable(
                () -> Mounts.with(folder, WatchedDisk.of(crash), () -> lake.sql(RENAME)));
        String at = "at " + writes.get(point) + ", after " + failure;
        assertThat(lake.refresh())
            .as(at)
            .extracting(Refresh::strategy)
            .containsExactly(Refresh.Strategy.INCREMENTAL);
        assertThat(Trial.rows(lake, "TABLE m")).as(at).isEqualTo("12");
        String tables = Trial.rows(lake, "SHOW TABLES");
        assertThat(tables.contains("t table")).as(at).isNotEqualTo(tables.contains("u table"));
        assertThat(failure != null || tables.contains("u table")).as(at).isTrue();
      }
    }
  }
}
