package io.varve.view;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Lake;
import io.varve.Location;
import io.varve.Verification;
import io.varve.table.DeltaTable;
import io.varve.table.TableVersion;
import io.varve.table.change.Changes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A small change to a large table is kept in a file of its own, which readers prefer and can do
 * without.
 */
class ChangeFilesTest {
  @TempDir Path folder;
  private Lake lake;

  @BeforeEach
  void create() {
    lake = Lake.open(folder);
    lake.sql(
        """
        CREATE TABLE t TBLPROPERTIES (delta.enableDeletionVectors = true) AS SELECT id, id % 7 AS x, concat('secret', id) AS name FROM range(50000);
        CREATE MATERIALIZED VIEW v REFRESH POLICY INCREMENTAL STRICT AS SELECT id, x + 1 AS y, name FROM t;
        CREATE MATERIALIZED VIEW totals REFRESH POLICY INCREMENTAL STRICT AS SELECT sum(y) AS total, count(*) AS n FROM v""");
  }

  @AfterEach
  void close() {
    lake.close();
  }

  private List<Path> changeFiles(String table) throws IOException {
    Path changes = folder.resolve(table).resolve("_change_data");
    try (Stream<Path> files = Files.exists(changes) ? Files.list(changes) : Stream.of()) {
      return files.toList();
    }
  }

  private void change() {
    lake.sql(
        "UPDATE t SET x = x + 10 WHERE id % 1000 = 1; DELETE FROM t WHERE id % 1000 IN (1, 2) AND id < 10000; INSERT INTO t VALUES (-1, 100, 'new')");
  }

  private void assertRefreshes() {
    lake.refresh();
    assertThat(lake.sql("SELECT n FROM totals").get(0).get(0)).isEqualTo(49_981L);
    assertThat(lake.verify()).allMatch(Verification::passed);
  }

  @Test
  void readersTakeTheChangeFromIt() throws IOException {
    change();
    assertThat(changeFiles("t")).hasSize(2);
    TableVersion table = DeltaTable.at(Location.of(folder.resolve("t"))).latest().orElseThrow();
    assertThat(((Changes.Available) Changes.since(0, table)).rows().toString())
        .contains("_change_data");
    assertRefreshes();
    assertThat(changeFiles("v")).hasSize(1);
    assertThat(changeFiles("totals")).isEmpty();
  }

  @Test
  void withoutItTheyUseTheDeletionVectors() throws IOException {
    change();
    Files.delete(changeFiles("t").get(0));
    assertRefreshes();
  }

  @Test
  void vacuumKeepsItAsLongAsItsVersion() throws IOException {
    change();
    lake.sql("VACUUM t");
    assertThat(changeFiles("t")).hasSize(2);
    assertRefreshes();
    lake.sql("VACUUM t RETAIN 0 HOURS");
    assertThat(changeFiles("t")).isEmpty();
  }

  @Test
  void aHistoryKeepsOneForItsReadersUntilAPurge() throws IOException {
    lake.sql(
        """
        CREATE HISTORY h FROM COMMITS t KEY (id) OPTIONS (deletion_vectors = true);
        CREATE MATERIALIZED VIEW ended AS SELECT isactive, validto IS NULL AS open, sum(x) AS total, count(hashdiff) AS n FROM h GROUP BY 1, 2;
        UPDATE t SET x = x + 10 WHERE id % 1000 = 1""");
    lake.refresh();
    assertThat(changeFiles("h")).hasSize(1);
    assertThat(lake.sql("SELECT n FROM ended WHERE NOT isactive").get(0).get(0)).isEqualTo(50L);
    assertThat(lake.verify()).allMatch(Verification::passed);
    lake.sql("ALTER HISTORY h ERASE WHERE id = 1001 PURGE");
    assertThat(changeFiles("h")).isEmpty();
  }
}
