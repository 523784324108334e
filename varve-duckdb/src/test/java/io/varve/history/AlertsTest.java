package io.varve.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Option;
import io.varve.Status;
import io.varve.Status.Alert;
import io.varve.Time;
import io.varve.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What status and constraints tell a scheduler. */
class AlertsTest extends LakeFixture {
  private Status status(String name) {
    return lake.status().stream()
        .filter(each -> each.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void aFailureLastsUntilARefreshSucceeds() throws IOException {
    csv("2026-01-31.csv", "id,n", "1,1");
    lake.track(first().type("n", Type.INT));
    Path bad = csv("2026-02-28.csv", "id,n", "1,it's secret");
    assertThatThrownBy(lake::refresh).hasMessageContaining("secret");
    Files.delete(bad);
    assertThat(status("h").alert()).isEqualTo(Alert.FAILED);
    assertThat(status("h").failure().get(0).fact()).isEqualTo(bad + " line 2: n '…' is not an INT");
    assertThat(rows("SELECT reason FROM varve_batches WHERE status = 'failed'"))
        .containsExactly("line 2: n is not an INT");
    lake.refresh();
    assertThat(status("h").alert()).isEqualTo(Alert.NONE);
    assertThat(folder.resolve("lake/_varve_failures")).doesNotExist();
  }

  @Test
  void theClockAloneRaisesNoAlert() {
    lake.sql(
        "CREATE TABLE t AS SELECT 1 AS n; CREATE MATERIALIZED VIEW v AS SELECT 1 / n AS q, current_date() AS day FROM t; CREATE MATERIALIZED VIEW w AS TABLE v");
    assertThat(lake.status()).extracting(Status::alert).containsOnly(Alert.NONE);
    lake.sql("INSERT INTO t VALUES (0)");
    assertThat(lake.status())
        .extracting(Status::alert)
        .containsExactly(Alert.NONE, Alert.STALE, Alert.STALE);
    assertThatThrownBy(lake::refresh).hasMessageContaining("zero");
    assertThat(lake.status())
        .extracting(Status::alert)
        .containsExactly(Alert.NONE, Alert.FAILED, Alert.STALE);
    assertThat(rows("SELECT reason FROM varve_batches WHERE status = 'failed'"))
        .containsExactly("a division by zero");
  }

  @Test
  void onlyADeliveryEndsBeingOverdue() throws IOException {
    csv("2026-01-31.csv", "id", "1");
    lake.track(first().option(Option.EXPECT_EVERY, "26 hours"));
    assertThat(status("h").alert()).isEqualTo(Alert.NONE);
    try (Stream<Path> marks = Files.list(folder.resolve("lake/_varve_deliveries"))) {
      Files.writeString(
          marks.findFirst().orElseThrow(),
          Time.of(Instant.now().minus(Duration.ofHours(27))).toString());
    }
    lake.sql(
        "REFRESH HISTORY h; ALTER HISTORY h SET OPTIONS (max_delete_share = 0.5); FREEZE HISTORY h");
    assertThat(status("h").alert()).isEqualTo(Alert.OVERDUE);
    csv("2026-02-28.csv", "id", "1");
    lake.refresh();
    assertThat(status("h").alert()).isEqualTo(Alert.NONE);
  }

  @Test
  void uniqueIsCheckedFromTheChange() {
    lake.sql(
        """
        CREATE TABLE t AS SELECT * FROM VALUES (1, 'a', 0), (1, NULL, 0), (1, NULL, 0), (2, 'a', 0) AS t(a, b, n);
        CREATE MATERIALIZED VIEW v (CONSTRAINT one UNIQUE (A, b), CONSTRAINT sound CHECK (n >= 0) ON MISMATCH DROP) REFRESH POLICY INCREMENTAL STRICT AS TABLE t;
        CREATE MATERIALIZED VIEW w (CONSTRAINT one UNIQUE (a) ON MISMATCH WARN) AS TABLE t;
        UPDATE t SET a = 3 - a, n = a; INSERT INTO t VALUES (1, 'a', -1)""");
    lake.refresh();
    assertThat(rows("SELECT violations.one FROM varve_batches WHERE name = 'w' AND batch_id = 1"))
        .containsExactly("2");
    for (String twice : List.of("(2, 'a', 7)", "(5, 'x', 7), (5, 'x', 7)")) {
      lake.sql("INSERT INTO t VALUES " + twice);
      assertThatThrownBy(() -> lake.refresh(List.of("v")))
          .hasMessageContaining("1 row of v would break its constraint one");
      lake.sql("DELETE FROM t WHERE n = 7");
    }
    assertThat(rows("SELECT count(*) FROM v")).containsExactly("4");
    lake.sql(rows("SHOW CREATE MATERIALIZED VIEW v").get(0).replace("CREATE", "CREATE OR REPLACE"));
    assertThatThrownBy(
            () -> lake.sql("CREATE MATERIALIZED VIEW x (CONSTRAINT one UNIQUE (a)) AS TABLE t"))
        .hasMessageContaining("constraint one");
    assertThatThrownBy(
            () -> lake.sql("CREATE MATERIALIZED VIEW x (CONSTRAINT one UNIQUE (z)) AS TABLE t"))
        .hasMessageContaining("no column z");
  }
}
