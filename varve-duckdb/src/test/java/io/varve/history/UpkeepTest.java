package io.varve.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Location;
import io.varve.Vacuumed;
import io.varve.VarveException;
import io.varve.storage.Storage;
import io.varve.table.DeltaTable;
import io.varve.table.TableVersion;
import io.varve.table.log.KernelLog;
import io.varve.table.write.LogCleanup;
import io.varve.table.write.LogFile;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Cleaning logs and vacuuming a lake. */
class UpkeepTest extends LakeFixture {
  private static final String BRIEF =
      " TBLPROPERTIES (delta.checkpointInterval = 2, delta.logRetentionDuration = 'interval 0 seconds', delta.deletedFileRetentionDuration = 'interval 0 seconds') ";

  private long firstVersion(String name) {
    return DeltaTable.at(Location.of(folder.resolve("lake/" + name)))
        .log()
        .list()
        .versions()
        .orElseThrow()
        .first();
  }

  private void update(int times) {
    lake.sql("UPDATE t SET n = n + 1;".repeat(times));
  }

  @BeforeEach
  void create() {
    lake.sql("CREATE TABLE t" + BRIEF + "AS SELECT 1 AS id, 0 AS n");
  }

  @Test
  void aCheckpointCleansTheLogUpToWhatIsYetToBeRead() {
    update(5);
    assertThat(firstVersion("t")).isEqualTo(4);
    lake.sql(
        "CREATE TABLE l USING DELTA LOCATION '"
            + folder.resolve("lake/t")
            + "'; CREATE HISTORY h FROM COMMITS l KEY (id)");
    lake.sql("CREATE MATERIALIZED VIEW v" + BRIEF + "REFRESH POLICY INCREMENTAL STRICT AS TABLE t");
    for (int round = 0; round < 3; round++) {
      update(2);
      lake.refresh(List.of("v"));
    }
    assertThat(firstVersion("v")).isEqualTo(2);
    lake.vacuum(Optional.of(Duration.ZERO), false);
    lake.sql("VACUUM t");
    assertThat(firstVersion("t")).isEqualTo(4);
    lake.refresh();
    assertThat(rows("SELECT count(*), min(n), max(n) FROM h")).containsExactly("7,5,11");
    List<Vacuumed> preview = lake.vacuum(Optional.empty(), true);
    assertThat(lake.vacuum(Optional.empty(), false))
        .isEqualTo(preview)
        .anyMatch(each -> each.name().equals("t") && each.files() > 0 && each.logFiles() > 0);
    assertThat(firstVersion("t")).isEqualTo(10);
    update(1);
    lake.refresh();
    verifies();
  }

  @Test
  void twoRunsMayCleanOneLog() throws IOException {
    lake.sql("CREATE MATERIALIZED VIEW v AS TABLE t");
    update(5);
    lake.refresh();
    Location place = Location.of(folder.resolve("lake/t"));
    TableVersion listedEarlier = DeltaTable.at(place).latest().orElseThrow();
    TableVersion plannedEarlier = DeltaTable.at(place).latest().orElseThrow();
    List<LogFile> planned = LogCleanup.expired(plannedEarlier, () -> 2);
    assertThat(planned).isNotEmpty();
    lake.vacuum(Optional.empty(), false);
    LogCleanup.delete(listedEarlier, LogCleanup.expired(listedEarlier, () -> 5));
    LogCleanup.delete(plannedEarlier, planned);
    assertThat(firstVersion("t")).isEqualTo(4);
    assertThat(rows("SELECT n FROM t")).containsExactly("5");
  }

  @Test
  void aVersionThatAViewNamesStays() {
    lake.sql(
        "CREATE MATERIALIZED VIEW v AS SELECT t.n - old.n AS gain FROM t JOIN t VERSION AS OF 0 AS old USING (id)");
    update(4);
    lake.refresh();
    lake.vacuum(Optional.empty(), false);
    update(1);
    lake.refresh();
    assertThat(rows("TABLE v")).containsExactly("5");
  }

  @Test
  void aLogStaysWhileItIsYoungOrToldTo() {
    lake.sql(
        "ALTER TABLE t SET TBLPROPERTIES (delta.enableExpiredLogCleanup = false); CREATE TABLE young (n INT) TBLPROPERTIES (delta.checkpointInterval = 1); INSERT INTO young VALUES (1)");
    update(3);
    lake.vacuum(Optional.of(Duration.ZERO), false);
    assertThat(List.of(firstVersion("t"), firstVersion("young"))).containsOnly(0L);
  }

  @Test
  void theEntriesOfAnotherToolOnAHistoryStay() throws IOException {
    lake.sql("CREATE HISTORY h FROM COMMITS t KEY (id); ALTER TABLE h SET" + BRIEF);
    DeltaTable history = DeltaTable.at(Location.of(folder.resolve("lake/h")));
    for (long version = 2; version <= 4; version++) {
      Files.writeString(
          history.log().entry(version).toPath(),
          "{\"commitInfo\":{\"operation\":\"OPTIMIZE\",\"timestamp\":1}}\n");
    }
    KernelLog.at(history.files(), 4)
        .checkpoint(history.at(4).metadata(), Instant.EPOCH, Storage.Guard.NONE);
    lake.vacuum(Optional.empty(), false);
    assertThat(firstVersion("h")).isZero();
  }

  @Test
  void aDamagedCheckpointCostsNoEntry() throws IOException {
    lake.sql("CREATE MATERIALIZED VIEW v AS TABLE t");
    update(3);
    lake.refresh();
    Files.writeString(
        folder.resolve("lake/t/_delta_log/00000000000000000002.checkpoint.parquet"), "junk");
    assertThatThrownBy(() -> lake.vacuum(Optional.empty(), false))
        .isInstanceOf(VarveException.class);
    assertThat(firstVersion("t")).isZero();
  }
}
