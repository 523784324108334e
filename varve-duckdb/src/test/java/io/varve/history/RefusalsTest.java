package io.varve.history;

import static io.varve.VarveException.Kind.DATA;
import static io.varve.VarveException.Kind.USAGE;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Location;
import io.varve.Option;
import io.varve.Problem;
import io.varve.Settings;
import io.varve.Track;
import io.varve.Type;
import io.varve.engine.run.LazyEngine;
import io.varve.engine.run.LazySession;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Weighted;
import io.varve.table.DeltaTable;
import io.varve.table.TableVersion;
import io.varve.table.write.Layout;
import io.varve.table.write.Transaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bad input names the fact and the next step, and changes nothing. */
class RefusalsTest extends LakeFixture {
  private void keys(String name, int count) throws IOException {
    csv(
        name,
        Stream.concat(Stream.of("id"), IntStream.range(0, count).mapToObj(String::valueOf))
            .toArray(String[]::new));
  }

  @Test
  void everyProblemOfEveryFileIsReportedAtOnce() throws IOException {
    csv("2026-01.csv", "id,n,c", "7,1,a");
    lake.track(first().type("n", Type.INT));
    csv("2026-02.csv", "id,n,c", "7,1,a", "8,lots,a");
    csv("2026-03.csv", "id,n,c", "7,1,a", "7,2,a");
    csv("2026-04.csv", "id,n,c");
    csv("2026-05.csv", "id,n", "7,1");
    csv("2026-06.csv", "id,n,c", "7,1,a,b");
    csv("2026-07.csv", "key,n,c", "7,1,a");
    refused(
        again().option(Option.MAX_DELETE_SHARE, "1"),
        DATA,
        "2026-02.csv",
        "lots",
        "line 3",
        "id=7: n is '1' on line 2 and '2' on line 3",
        "2026-04.csv) has no rows",
        "column c",
        "2026-05.csv",
        "2026-06.csv",
        "2026-07.csv");
  }

  @ParameterizedTest
  @CsvSource({"100,80,true", "100,79,false", "30,11,true", "30,10,false"})
  void theGuardNeedsBothItsShareAndTwentyKeys(int before, int after, boolean admitted)
      throws IOException {
    keys("2026-01.csv", before);
    lake.track(first());
    keys("2026-02.csv", after);
    Track track = again();
    if (!admitted) {
      refused(track, DATA, "would delete " + (before - after) + " of " + before + " open keys");
      track.option(Option.MAX_DELETE_SHARE, "0.7");
    }
    assertThat(lake.track(track).rowsRemoved()).isEqualTo(before - after);
  }

  @Test
  void aLateSnapshotIsJudgedAgainstItsPredecessor() throws IOException {
    keys("2026-01.csv", 30);
    keys("2026-04.csv", 300);
    lake.track(first());
    keys("2026-03.csv", 29);
    lake.track(again());
    keys("2026-02.csv", 5);
    refused(again(), DATA, "25 of 30");
  }

  @Test
  void aDuplicateOfAnUnchangedRowIsFoundWhenAnotherKeyLeaves() throws IOException {
    csv("2026-01.csv", "id,c", "7,a", "8,a");
    lake.track(first());
    csv("2026-02.csv", "id,c", "7,a", "7,b");
    refused(again(), DATA, "id=7", "--precedence");
  }

  @Test
  void precedenceCountsAsNumbersDoAndNullLoses() throws IOException {
    csv("2026-01.csv", "id,c,rev", "7,a,9", "7,b,10", "7,c,", "8,a,1", "8,a,1");
    lake.track(first().precedence("rev"));
    assertThat(versions()).containsExactly("7,b,2026-01-31,", "8,a,2026-01-31,");
    csv("2026-02.csv", "id,c,rev", "7,a,9", "7,b,10", "7,c,");
    lake.track(again().precedenceAscending("rev"));
    assertThat(versions()).contains("7,a,2026-02-28,");
    assertThat(lake.verify().get(0).problems()).isEmpty();
    csv("2026-03.csv", "id,c,rev", "7,a,1", "7,b,1");
    refused(again(), DATA, "rev is the same");
  }

  @Test
  void aWrongCommandIsTheUsersToFix() throws IOException {
    csv("2026-01.csv", "id,colour", "7,a");
    refused(Track.of("h").from(in), USAGE, "--key");
    refused(Track.of("h").from(in).key("idd"), USAGE, "idd", "colour");
    refused(first().from(in.resolve("nowhere")), USAGE, "nowhere");
    refused(first().type("color", Type.INT), USAGE, "color", "colour");
    refused(first().option(Option.SHORT_ROWS, "fill"), USAGE, "--short-rows", "fail or pad");
    refused(first().option(Option.MAX_DELETE_SHARE, "20"), USAGE, "--max-delete-share");
    refused(first().option(Option.ENCODING, "klingon"), USAGE, "--encoding");
    refused(Track.of("../h").from(in).key("id"), USAGE, "name");
    lake.track(first());
    refused(again().key("colour"), USAGE, "the key of h is id");
    refused(again().ignore("colour"), USAGE, "--compare-except");
  }

  @Test
  void aSourceColumnCannotHideAHistorysOwn() throws IOException {
    csv("2026-01.csv", "id,ValidFrom", "7,a");
    refused(first(), USAGE, "--rename validfrom=");
    lake.track(first().rename("ValidFrom", "since"));
    assertThat(versions()).containsExactly("7,a,2026-01-31,");
  }

  @Test
  void verifyNamesAKeyThatWasTamperedWith() throws IOException {
    csv("2026-01.csv", "id,c", "7,a", "8,a");
    lake.track(first());
    TableVersion table =
        DeltaTable.at(Location.of(folder.resolve("lake/h"))).latest().orElseThrow();
    Plan row = table.scan(table.scan().ref("id").equalTo(Expr.of("8")));
    List<Named> altered = new ArrayList<>(row.scope().named());
    altered.set(1, Expr.of("b").as("c"));
    try (LazyEngine engine = new LazyEngine(Settings.defaults());
        LazySession run = engine.start();
        Transaction commit = Transaction.on(table, engine.listener())) {
      commit.apply(
          run.session(), Weighted.of(row.project(altered)).minus(Weighted.of(row)), Layout.plain());
      commit.commit("UPDATE");
    }
    assertThat(lake.verify("h").get(0).problems())
        .map(Problem::fact)
        .anyMatch(fact -> fact.contains("id=8") && fact.contains("hashdiff"))
        .anyMatch(fact -> fact.contains("id=8") && fact.contains("2026-01.csv"));
  }

  @Test
  void aDamagedParquetFileIsNamed() throws Exception {
    parquet("2026-01.parquet", "SELECT 7::BIGINT AS id, 'a' AS c");
    Path file =
        parquet("2026-02.parquet", "SELECT id, md5(id::VARCHAR) AS c FROM range(5000) t(id)");
    byte[] bytes = Files.readAllBytes(file);
    Arrays.fill(bytes, bytes.length / 16, bytes.length / 2, (byte) -1);
    Files.write(file, bytes);
    refused(first(), DATA, "2026-02.parquet");
  }

  @Test
  void threeDigitsBehindAPointAreNotCutToTwo() throws IOException {
    csv("2026-01.csv", "id,n", "7,1.500");
    refused(first().type("n", new Type.Decimal(18, 2)), DATA, "1.500", "--decimal-separator");
  }
}
