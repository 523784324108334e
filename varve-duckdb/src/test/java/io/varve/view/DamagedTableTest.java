package io.varve.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Status;
import io.varve.VarveException;
import io.varve.Verification;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table with a damaged log fails itself and its readers, and nothing else. */
class DamagedTableTest extends ViewFixture {
  @BeforeEach
  void fill() {
    lake.sql(
        """
        CREATE TABLE t AS SELECT 1 AS x; CREATE TABLE spare (x INT);
        CREATE MATERIALIZED VIEW bad AS SELECT x FROM t;
        CREATE MATERIALIZED VIEW reader AS SELECT x FROM bad;
        CREATE MATERIALIZED VIEW good AS SELECT x FROM t;
        INSERT INTO t VALUES (2)
        """);
  }

  @ParameterizedTest
  @ValueSource(strings = {"garbage", "", "{\"add\":{\"path\":", "{\"metaData\":{}}", "\0\0\0\0"})
  void theRestOfTheLakeWorks(String entry) throws IOException {
    damage("bad", entry);

    assertThatThrownBy(lake::refresh)
        .isInstanceOfSatisfying(
            VarveException.class, e -> assertThat(e.kind()).isEqualTo(VarveException.Kind.DATA))
        .hasMessageContaining("bad");
    assertThat(rows("TABLE good")).containsExactly("{1}", "{2}");
    assertThat(lake.status())
        .filteredOn(Status::stale)
        .map(Status::name)
        .containsExactlyInAnyOrder("bad", "reader");
    assertThat(lake.verify())
        .filteredOn(Verification::passed)
        .map(Verification::name)
        .containsExactly("good");
    assertThat(rows("SHOW TABLES")).contains("{bad, unreadable}", "{good, view}");
    lake.sql("DROP TABLE spare; CREATE OR REPLACE MATERIALIZED VIEW good AS SELECT -x AS x FROM t");

    lake.sql("DROP MATERIALIZED VIEW bad; CREATE MATERIALIZED VIEW bad AS SELECT x FROM t");
    refresh();
    assertThat(rows("TABLE reader")).containsExactly("{1}", "{2}");
  }

  @Test
  void aDamagedListOfBatchesStopsNoRefresh() throws IOException {
    damage("varve_batches", "garbage");
    lake.sql("REFRESH MATERIALIZED VIEW good");
    assertThat(rows("TABLE good")).containsExactly("{1}", "{2}");
    assertThat(warnings).anyMatch(warning -> warning.contains("varve_batches"));
  }

  private void damage(String table, String entry) throws IOException {
    Path log = folder.resolve("lake").resolve(table).resolve("_delta_log");
    Files.writeString(log.resolve("00000000000000000000.json"), entry);
  }
}
