package io.varve.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Refresh;
import io.varve.VarveException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A long ledger lies in pages, which a run neither writes nor reads without need. */
class LedgerPagesTest extends LakeFixture {
  @BeforeEach
  void load() {
    lake.sql(
        """
        CREATE TABLE t AS SELECT id % 20 AS id, concat('site', id % 20) AS site, id DIV 700 AS x,
          date_add(DATE '2026-01-01', CAST(id DIV 20 * 2 AS INT)) AS day FROM range(1400);
        CREATE HISTORY h FROM SNAPSHOTS t KEY (site, id) PER (site) AS OF day""");
  }

  private List<Path> pages() throws IOException {
    return tableFiles().stream()
        .filter(file -> file.getFileName().toString().startsWith("page-"))
        .toList();
  }

  @Test
  void aDeliveryWritesOnlyThePagesThatItChanges() throws IOException {
    assertThat(pages()).hasSize(70 + 1);
    lake.sql("INSERT INTO t VALUES (3, 'site3', 7, DATE '2026-12-01'); REFRESH HISTORY h");
    assertThat(pages()).hasSize(71);
    lake.sql(
        "INSERT INTO t VALUES (3, 'site3', 8, DATE '2026-01-04'); REFRESH HISTORY h; VACUUM h RETAIN 0 HOURS");
    assertThat(pages()).hasSize(71);
    assertThat(rows("SELECT x, validfrom FROM h WHERE id = 3 ORDER BY validfrom"))
        .containsExactly(
            "0,2026-01-01", "8,2026-01-04", "0,2026-01-05", "1,2026-03-12", "7,2026-12-01");
    assertThat(rows("SHOW SNAPSHOTS h")).hasSize(70 * 20 + 2);
  }

  @Test
  void anIdleRefreshReadsNoPageAndAnotherMissesIt() throws IOException {
    for (Path page : pages()) {
      Files.delete(page);
    }
    assertThat(lake.refresh().get(0).strategy()).isEqualTo(Refresh.Strategy.NONE);
    refused(
        "INSERT INTO t VALUES (3, 'site3', 7, DATE '2026-12-01'); REFRESH HISTORY h",
        VarveException.Kind.DATA,
        "the state of h is missing",
        "page-");
  }

  @Test
  void anErasureReachesThePages() throws IOException {
    lake.sql("ALTER HISTORY h ERASE WHERE site = 'site13' PURGE");
    assertThat(pages())
        .isNotEmpty()
        .allSatisfy(page -> assertThat(page).content().doesNotContain("site13"));
  }
}
