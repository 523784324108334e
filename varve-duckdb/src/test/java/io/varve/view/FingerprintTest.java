package io.varve.view;

import static io.varve.VarveException.Kind.DATA;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.KeptLakes;
import io.varve.Listener;
import io.varve.Location;
import io.varve.catalog.Catalog;
import io.varve.table.write.Transaction;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A view outlives the version of Varve that planned it. */
class FingerprintTest extends ViewFixture {
  @Test
  void strictViewsOfTheFirstReleaseKeepTheirState() throws IOException {
    KeptLakes.unpack("format-1-views", folder.resolve("lake"));
    lake.sql(
        "DELETE FROM t WHERE id = 2; INSERT INTO t VALUES (4, 'c', 9, DATE '2026-03-31', array('s'))");

    assertThat(refresh())
        .containsExactly(
            "joined INCREMENTAL",
            "largest INCREMENTAL",
            "tagged INCREMENTAL",
            "totals INCREMENTAL",
            "windows INCREMENTAL");
    assertThat(rows("TABLE joined"))
        .containsExactly("{1, FIRST, 1}", "{3, none, 4}", "{4, THIRD, 9}");
  }

  @Test
  void aPlanThatVarveChangedIsRebuiltOnceUnderAnyPolicy() {
    planOtherwise();
    lake.sql("INSERT INTO t VALUES (2, 2)");
    assertThat(refresh()).containsExactly("v FULL");
    assertThat(lastReason()).isEqualTo("this version of Varve plans it otherwise");

    lake.sql("INSERT INTO t VALUES (3, 3)");
    assertThat(refresh()).containsExactly("v INCREMENTAL");
    assertThat(rows("TABLE v")).containsExactly("{6}");
  }

  @Test
  void soItIsIfAColumnThatItDoesNotReadChangedToo() {
    planOtherwise();
    lake.sql("CREATE OR REPLACE TABLE t AS SELECT 5 AS x, 1 AS y, 'new' AS z");
    assertThat(refresh()).containsExactly("v FULL");
    assertThat(rows("TABLE v")).containsExactly("{5}");
  }

  @Test
  void aChangeOfAColumnThatItReadsIsStillRefused() {
    planOtherwise();
    lake.sql("CREATE OR REPLACE TABLE t AS SELECT 5.5 AS x, 1 AS y");
    refused("REFRESH MATERIALIZED VIEW v", DATA, "INCREMENTAL STRICT");
  }

  /** Makes a strict view whose fingerprint is not that of its plan. */
  private void planOtherwise() {
    lake.sql("CREATE TABLE t AS SELECT 1 AS x, 1 AS y");
    strict("v", "SELECT sum(x) AS total FROM t");
    StoredView view =
        StoredView.of("v", new Catalog(Location.of(folder.resolve("lake"))).latest("v"));
    try (Transaction commit = Transaction.on(view.table(), new Listener() {})) {
      StoredView.record(
          commit,
          view.definition(),
          new Progress(view.progress().sources(), "another", null, Map.of(), Map.of()));
      commit.commit("REFRESH");
    }
  }
}
