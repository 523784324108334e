package io.varve.history;

import static io.varve.VarveException.Kind.DATA;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Lake;
import io.varve.Location;
import io.varve.Option;
import io.varve.Refresh;
import io.varve.Refresh.Strategy;
import io.varve.Settings;
import io.varve.Time;
import io.varve.Type;
import io.varve.history.state.StoredHistory;
import io.varve.plan.Plan;
import io.varve.table.DeltaTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Types, new columns, and what a run reads. */
class ColumnsTest extends LakeFixture {
  private List<Object> hashes() {
    return lake.history("h").versions().toList().stream().map(row -> row.get("hashdiff")).toList();
  }

  @Test
  void theDocumentedHashdiff() throws IOException {
    csv("2026-01.csv", "id,status,note,balance", "7,30 DPD,,1200.50");
    lake.track(first().type("balance", new Type.Decimal(18, 2)));
    // printf '7:balance6:1200.56:status6:30 DPD' | sha256sum
    assertThat(hashes())
        .containsExactly("30cd20db6e0b3ffb592df00848d5beab534de45013f2cc37e0d86a31e86f172f");
  }

  @Test
  void aWiderTypeMovesNoVersionAndNoHash() throws SQLException {
    parquet("2026-01.parquet", "SELECT 7::INT AS id, 5::INT AS n");
    lake.track(first());
    List<Object> before = hashes();
    parquet(
        "2026-02.parquet", "SELECT * FROM (VALUES (7::BIGINT, 5.0), (5000000000, 0.5)) t(id, n)");
    lake.track(again());
    assertThat(versions()).containsExactly("7,5.0,2026-01-31,", "5000000000,0.5,2026-02-28,");
    assertThat(hashes()).startsWith(before.get(0));
    assertThat(lake.history("h").forKey(List.of("7")).versions().toList()).hasSize(1);
  }

  @Test
  void otherTypesConvertExactlyOrNotAtAll() throws Exception {
    parquet("2026-01.parquet", "SELECT 7::BIGINT AS id, 5::BIGINT AS n");
    csv("2026-02.csv", "id,n", "7,5");
    parquet("2026-03.parquet", "SELECT 7::BIGINT AS id, 5::DOUBLE AS n");
    lake.track(first());
    assertThat(versions()).containsExactly("7,5,2026-01-31,");
    parquet("2026-04.parquet", "SELECT 7::BIGINT AS id, 5.5::DOUBLE AS n");
    refused(again(), DATA, "2026-04.parquet", "5.5");
  }

  @Test
  void valuesAreComparedNotTheirSqlEquality() throws SQLException {
    List<String> values = List.of("'nan'", "'nan'", "'0.0'", "'-0.0'", "'-0.0'");
    for (int i = 0; i < values.size(); i++) {
      parquet(
          "2026-01-0" + (i + 1) + ".parquet",
          "SELECT 7 AS id, x, {'a': [x]} AS s, MAP {'k': 1} AS m FROM (SELECT "
              + values.get(i)
              + "::DOUBLE AS x)");
    }
    lake.track(first());
    assertThat(versions())
        .map(row -> row.substring(0, row.indexOf(",{")))
        .containsExactly("7,NaN", "7,0.0", "7,-0.0");
    assertThat(lake.verify().get(0).problems()).isEmpty();
  }

  @Test
  void aTypeGivenLateRestatesWithoutTheFiles() throws IOException {
    List<Path> files =
        List.of(csv("2026-01.csv", "id,n", "7,1200.5"), csv("2026-02.csv", "id,n", "7,1200.50"));
    lake.track(first());
    assertThat(messages).anyMatch(message -> message.contains("--type 'n=DECIMAL"));
    for (Path file : files) {
      Files.delete(file);
    }
    refused(again().type("n", Type.INT), DATA, "1200.5");
    assertThat(lake.track(again().type("n", new Type.Decimal(18, 2))).strategy())
        .isEqualTo(Strategy.FULL);
    assertThat(versions()).containsExactly("7,1200.50,2026-01-31,");
  }

  @Test
  void whatWasNotComparedCanBeComparedLater() throws IOException {
    csv("2026-01.csv", "id,c,n", "7,a,1");
    Path gone = csv("2026-02.csv", "id,c,n", "7,a,2");
    lake.track(first().compareExcept("n"));
    Files.delete(gone);
    lake.track(again().compare("c", "n"));
    assertThat(versions()).containsExactly("7,a,1,2026-01-31,2026-02-28", "7,a,2,2026-02-28,");
  }

  @Test
  void aTimeOfDayMakesTheIntervalsTimestamps() throws IOException {
    csv("2026-01-31.csv", "id,c", "7,a");
    lake.track(first());
    csv("2026-01-31T09-30-00.csv", "id,c", "7,b");
    lake.track(again());
    assertThat(versions())
        .containsExactly("7,a,2026-01-31 00:00:00,2026-01-31 09:30:00", "7,b,2026-01-31 09:30:00,");
    assertThat(lake.history("h").asOf(Time.parse("2026-01-31 11:29:59+02")).toList())
        .map(row -> row.get("c"))
        .containsExactly("a");
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "false"})
  void closedVersionsAreNotReadAndOnlyChangesAreWritten(String deletionVectors) throws Exception {
    parquet("2026-01.parquet", "SELECT id, 0 AS n FROM range(1000) t(id)");
    parquet("2026-02.parquet", "SELECT id, (id < 100)::INT AS n FROM range(1000) t(id)");
    lake.track(first().option(Option.DELETION_VECTORS, deletionVectors));
    StoredHistory history =
        StoredHistory.of(
            "h", DeltaTable.at(Location.of(folder.resolve("lake/h"))).latest().orElseThrow());
    Plan closed = history.versions().where(history.versions().row().ref("validto").isNotNull());
    while (!(closed instanceof Plan.Scan)) {
      closed =
          closed instanceof Plan.Filter filter ? filter.input() : ((Plan.Project) closed).input();
    }
    assertThat(((Plan.Scan) closed).files()).hasSize(1);
    Path file = ((Plan.Scan) closed).files().get(0).path().toPath();
    Path away = Files.move(file, folder.resolve("away"));

    parquet("2026-03.parquet", "SELECT id, (id < 90)::INT AS n FROM range(1000) t(id)");
    Refresh refresh = lake.track(again());

    assertThat(List.of(refresh.rowsAdded(), refresh.rowsRemoved())).containsExactly(20L, 10L);
    Files.move(away, file);
    assertThat(lake.verify().get(0).problems()).isEmpty();
  }

  @Test
  @Tag("long")
  void aSnapshotBiggerThanTheMemoryLimitSpills() throws SQLException {
    String rows =
        "SELECT id, repeat(md5(id::VARCHAR), 12) AS text, (id %% %d = 0) AS flag FROM range(1400000) t(id)";
    parquet("2026-01.parquet", rows.formatted(100));
    parquet("2026-02.parquet", rows.formatted(200));
    try (Lake small =
        Lake.open(folder.resolve("lake"), Settings.defaults().withMemoryLimit(512L << 20))) {
      assertThat(small.track(first()).rowsAdded()).isEqualTo(1_407_000);
    }
  }
}
