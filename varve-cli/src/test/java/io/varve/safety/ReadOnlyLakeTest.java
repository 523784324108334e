package io.varve.safety;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Lake;
import io.varve.Refresh;
import io.varve.VarveException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whoever may only read a lake can still learn that it is current. */
class ReadOnlyLakeTest {
  @Test
  void aRefreshFailsOnlyIfThereIsWork(@TempDir Path folder) {
    try (Lake lake = Lake.open(folder)) {
      lake.sql(
          """
          CREATE TABLE t AS SELECT 1 AS id, DATE '2026-01-31' AS seen;
          CREATE HISTORY h FROM SNAPSHOTS t KEY (id) AS OF seen OPTIONS (bad_rows = reject);
          CREATE MATERIALIZED VIEW v AS SELECT count(*) AS n FROM h
          """);
      List<Refresh> done = Mounts.with(folder, WatchedDisk.readOnly(), lake::refresh);
      assertThat(done)
          .map(Refresh::strategy)
          .containsExactly(Refresh.Strategy.NONE, Refresh.Strategy.NONE);

      lake.sql("INSERT INTO t VALUES (2, DATE '2026-02-28')");
      assertThatThrownBy(() -> Mounts.with(folder, WatchedDisk.readOnly(), lake::refresh))
          .isInstanceOfSatisfying(
              VarveException.class, e -> assertThat(e.kind()).isEqualTo(VarveException.Kind.RETRY));
      assertThat(Trial.rows(lake, "TABLE v")).isEqualTo("1");
    }
  }
}
