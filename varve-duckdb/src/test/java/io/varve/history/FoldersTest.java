package io.varve.history;

import static io.varve.VarveException.Kind.DATA;
import static io.varve.VarveException.Kind.RETRY;
import static io.varve.VarveException.Kind.USAGE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.varve.Option;
import io.varve.Refresh;
import io.varve.Status;
import io.varve.Time;
import io.varve.Track;
import io.varve.Type;
import io.varve.VarveException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a landing folder holds besides cells: times, shards, columns and strangers. */
class FoldersTest extends LakeFixture {
  @Test
  void foldersAreColumnsEvenOfFilesThatAreAlike() throws IOException {
    csv("date=2026-01-31/region=east/part-0.csv", "id,n", "1,5");
    csv("date=2026-01-31/region=Z%C3%BCrich+%2F 5%/part-0.csv", "id,n", "1,5");
    lake.track(first().key("region"));
    csv("date=2026-01-31/region=__HIVE_DEFAULT_PARTITION__/part-0.csv", "id,n", "1,5");
    refused(again(), DATA, "--replace");
    Files.move(
        in.resolve("date=2026-01-31/region=__HIVE_DEFAULT_PARTITION__"),
        Files.createDirectory(in.resolve("date=2026-02-28"))
            .resolve("region=__HIVE_DEFAULT_PARTITION__"));
    lake.track(again());
    assertThat(versions())
        .containsExactly(
            "1,5,,2026-02-28,",
            "1,5,Zürich+/ 5%,2026-01-31,2026-02-28",
            "1,5,east,2026-01-31,2026-02-28");
    assertThat(lake.track(again()).strategy()).isEqualTo(Refresh.Strategy.NONE);
    verifies();
  }

  @Test
  void aFoldersValueIsTypedRenamedAndKeptWhenFilesAreNamedOneByOne()
      throws IOException, SQLException {
    Files.createDirectories(in.resolve("Shop No=007"));
    Path january = parquet("Shop No=007/2026-01-31.parquet", "SELECT 1 AS id");
    lake.track(
        Track.of("h").from(january).key("id").rename("Shop No", "shop").type("shop", Type.INT));
    refused(
        again().from(csv("Shop No=x/2026-02-28.csv", "id", "1")),
        DATA,
        "Shop No=x",
        "shop 'x' is not an INT");
    lake.track(again().from(csv("Shop No=8/2026-02-28.csv", "id", "1")));
    assertThat(versions()).containsExactly("1,7,2026-01-31,2026-02-28", "1,8,2026-02-28,");
  }

  @Test
  void aFolderGivesTheTimeOfRowsOrOnlySortsThem() throws IOException {
    csv("dt=2026-01-31/year=2019/a.csv", "id,t", "1,2026-01-30");
    csv("dt=2026-02-28/year=2019/a.csv", "id,t", "1,2026-02-27");
    lake.track(first().events().asOfColumn("t"));
    assertThat(versions()).containsExactly("1,2019,2026-01-30,");
    lake.track(Track.of("g").from(in).key("id").asOfColumn("dt").ignore("t"));
    assertThat(rows("SELECT id, year, validfrom, validto FROM g"))
        .containsExactly("1,2019,2026-01-31,");
  }

  @Test
  void aFolderThatChangesEveryKeyIsRefusedUntilItIsIgnoredOrAccepted() throws IOException {
    numbered("2026-01-31/run_id=a/x.csv", "id,n", 20, i -> "1");
    lake.track(first());
    numbered("2026-02-28/run_id=b/x.csv", "id,n", 20, i -> "1");
    refused(again(), DATA, "run_id", "each of 20 keys", "--ignore run_id", "--accept 2026-02-28");
    assertThat(lake.track(again().accept(Time.parse("2026-02-28")).dryRun()).reason())
        .isEqualTo("1 snapshot");
    lake.track(again().ignore("run_id"));
    assertThat(versions()).hasSize(20).contains("1,1,a,2026-01-31,");
    lake.track(Track.of("g").from(in).key("id").ignore("run_id"));
    assertThat(rows("DESCRIBE g")).noneMatch(column -> column.startsWith("run_id"));
    verifies();
  }

  @Test
  void aShardThatComesLateIsNoSnapshotOfItsOwn() throws IOException {
    Path zero = csv("x_20260131_0000.csv", "id", "1");
    lake.track(first());
    Files.delete(zero);
    csv("x_20260131_0001.csv", "id", "2");
    refused(
        again(),
        DATA,
        "--time-pattern 'x_{yyyyMMdd}_*.csv'",
        "--time-pattern 'x_{yyyyMMdd_HHmm}.csv'");
  }

  @Test
  void filesKeepTheirTimesUnderANewPatternAlsoWhenTheyAreMoved() throws IOException {
    Path january = csv("01-31-2026.csv", "id,v", "1,a");
    lake.track(first());
    csv("2026.01.02.csv", "id,v", "1,b");
    csv("latest.csv", "id,v", "1,b");
    Files.move(january, Files.createDirectory(in.resolve("done")).resolve("01-31-2026.csv"));
    refused(
        again().option(Option.TIME_PATTERN, "{yyyy.dd.MM}.csv"),
        USAGE,
        "latest.csv has no time",
        "--exclude 'latest.csv'");
    lake.sql(
        "ALTER HISTORY h SET OPTIONS (time_pattern = '{yyyy.dd.MM}.csv', exclude = 'latest*', exclude = '*.pdf')");
    lake.track(again().exclude("tmp"));
    assertThat(versions()).containsExactly("1,a,2026-01-31,2026-02-01", "1,b,2026-02-01,");
    assertThat(rows("SHOW CREATE HISTORY h").get(0))
        .contains("exclude = 'latest*', exclude = '*.pdf', exclude = 'tmp'");
  }

  @Test
  void aDeliveryOfAnotherKindIsAFailureUntilItIsExcluded() throws IOException {
    Path january = csv("2026-01-31.csv", "id", "1");
    csv("2026-01-31.csv.md5", "x");
    csv("README.txt", "x");
    lake.track(first());
    Files.delete(january);
    lake.track(again());
    csv("2026-02-28.zip", "x");
    csv("2026-03-31.zip", "x");
    assertThat(problems(again()))
        .singleElement()
        .asString()
        .contains("2026-02-28.zip", "1 more file", "--exclude");
    refused("CREATE TABLE t (id INT); COPY INTO t FROM '" + in + "'", DATA, "2026-02-28.zip");
    assertThat(lake.status()).filteredOn(Status::stale).hasSize(1);
    assertThat(lake.track(again().exclude("*.zip")).rowsAdded()).isZero();
  }

  @Test
  void aNewFolderIsReadBesideTheOldUntilThatIsForgotten() throws IOException {
    Path january = csv("2026-01-31.csv", "id", "1");
    lake.track(first());
    Path other = Files.createDirectory(folder.resolve("other"));
    lake.track(again().from(other));
    assertThat(messages)
        .anyMatch(
            message ->
                message.contains("still reads " + in) && message.contains("--forget '" + in + "'"));
    Files.delete(other);
    lake.refresh();
    Files.delete(january);
    Files.delete(in);
    refused("REFRESH HISTORY h", RETRY, in.toString(), "--forget");
    refused(again().forget(folder.resolve("typo")), USAGE, "not followed");
    lake.track(again().from(Files.createDirectory(other)).forget(in));
    lake.track(again().from(other).forget(in));
    lake.sql("ALTER HISTORY h SET OPTIONS (forget = '" + other + "')");
    assertThat(lake.history("h").paths()).isEmpty();
    assertThat(versions()).containsExactly("1,2026-01-31,");
  }

  @Test
  void aLakeThatIsNotThereIsAMistake() {
    for (Runnable command :
        List.<Runnable>of(
            lake::refresh, lake::status, lake::verify, () -> lake.sql("SHOW TABLES"))) {
      assertThat(catchThrowableOfType(VarveException.class, command::run))
          .hasMessageContaining("there is no lake")
          .returns(USAGE, VarveException::kind);
    }
    assertThat(rows("DROP TABLE IF EXISTS t; SELECT 1")).containsExactly("1");
  }

  @Test
  void moreFilesThanOneQueryCouldNameAreOneSnapshot() throws IOException, SQLException {
    for (int i = 1; i <= 1100; i++) {
      // Every tenth file has a layout of its own, and so is read alone.
      csv(
          "2026-01-31/k=" + i % 7 + "/x" + i + "x.csv",
          "id,v" + (i % 10 == 0 ? ",c" + i / 10 % 70 : ""),
          i + ",a" + (i % 10 == 0 ? ",b" : ""));
    }
    parquet("2026-01-31/k=1/a.parquet", "SELECT 2001 AS id, 'a' AS v");
    parquet("2026-01-31/k=2/a.parquet", "SELECT 2002 AS id, 'a' AS v");
    lake.track(
        first().option(Option.MISSING_COLUMNS, "null").type("id", Type.INT).type("k", Type.INT));
    assertThat(
            rows(
                "SELECT count(*), count_if(id % 7 = k), sum(k) FILTER (WHERE id > 2000), count(c1) FROM h"))
        .containsExactly("1102,1100,3,2");
    String others = IntStream.range(0, 70).mapToObj(i -> "c" + i).collect(joining(","));
    assertThat(
            rows(
                "CREATE TABLE t (id INT, v STRING, k INT); COPY INTO t FROM '%s' OPTIONS (ignore = '%s'); SELECT count(*), count_if(id %% 7 = k) FROM t"
                    .formatted(in, others)))
        .containsExactly("1102,1100");
  }

  @Test
  void aBadRowAmongManyFilesIsFoundInItsOwn() throws IOException, SQLException {
    csv("2026-01-31/a.csv", "id,n", "1,\"1,234\"", "2,\"2,5\"");
    csv("2026-01-31/b.csv", "id,n", "3,\"1,234\"", "4,2.5");
    parquet("2026-01-31/c.parquet", "SELECT 5 AS id, 1.5::DOUBLE AS n");
    parquet("2026-01-31/d.parquet", "SELECT 6 AS id, 0.0001::DOUBLE AS n");
    Supplier<Track> typed = () -> first().type("n", new Type.Decimal(9, 3));
    refused(typed.get(), DATA, "d.parquet row 1");
    lake.track(typed.get().option(Option.BAD_ROWS, "reject"));
    assertThat(rows("SELECT n FROM h ORDER BY id"))
        .containsExactly("1.234", "2.500", "1234.000", "2.500", "1.500");
  }
}
