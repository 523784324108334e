package io.varve.history;

import static io.varve.VarveException.Kind.DATA;
import static io.varve.VarveException.Kind.USAGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Lake;
import io.varve.Option;
import io.varve.Refresh.Strategy;
import io.varve.Time;
import io.varve.Track;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** Which files count as new, and what they may replace. */
class DeliveriesTest extends LakeFixture {
  @Test
  void aCorrectionIsSeenThoughItsSizeAndModificationTimeAreTheSame() throws IOException {
    Path file = csv("2026-01-31.csv", "id,c", "7,rde");
    FileTime modified = Files.getLastModifiedTime(file);
    lake.track(first());
    Files.setLastModifiedTime(csv("2026-01-31.csv", "id,c", "7,red"), modified);
    refused(again(), DATA, "2026-01-31.csv", "1 key", "--replace");
    lake.track(again().replace());
    assertThat(versions()).containsExactly("7,red,2026-01-31,");
  }

  @Test
  void aCorrectionCanBeTakenBack() throws IOException {
    csv("2026-01-31.csv", "id,c", "7,a");
    lake.track(first());
    csv("2026-01-31.csv", "id,c", "7,b");
    lake.track(again().replace());
    csv("2026-01-31.csv", "id,c", "7,a");
    refused(again(), DATA, "--replace");
    lake.track(again().replace());
    assertThat(versions()).containsExactly("7,a,2026-01-31,");
  }

  @Test
  void aFileSavedAgainOrMovedIsNoNewSnapshot() throws IOException {
    csv("2026-01-31.csv", "id,c", "7,a", "8,b");
    lake.track(first());
    Path saved = csv("2026-01-31.csv", "c;id", "b;8", "a;7");
    assertThat(lake.track(again()).strategy()).isEqualTo(Strategy.NONE);
    Files.move(saved, Files.createDirectory(in.resolve("archive")).resolve(saved.getFileName()));
    assertThat(lake.status().get(0).stale()).isFalse();
  }

  @Test
  void aCorrectionUnderAnotherNameSupersedesTheFirstForGood() throws IOException {
    csv("2026-01-31.csv", "id,c", "7,a", "8,a");
    lake.track(first());
    csv("2026-01-31 fixed.csv", "id,c", "7,b");
    lake.track(again().replace());
    assertThat(lake.track(again().replace()).strategy()).isEqualTo(Strategy.NONE);
    assertThat(versions()).containsExactly("7,b,2026-01-31,");
  }

  @Test
  void aPartCorrectedInPlaceKeepsTheOtherParts() throws IOException {
    csv("20260131/part-0.csv", "id,c", "7,a");
    csv("20260131/part-1.csv", "id,c", "8,a");
    lake.track(first());
    csv("20260131/part-1.csv", "id,c", "8,b");
    lake.track(again().replace());
    assertThat(versions()).containsExactly("7,a,2026-01-31,", "8,b,2026-01-31,");
  }

  @Test
  void aLatePartJoinsTheOthersWhenTheyAreNamed() throws IOException {
    csv("20260131/part-0.csv", "id,c", "7,a");
    lake.track(first());
    csv("20260131/part-1.csv", "id,c", "8,a");
    refused(again(), DATA, "--replace", "part-0.csv");
    lake.track(again().from(in.resolve("20260131/part-0.csv")).replace());
    assertThat(versions()).containsExactly("7,a,2026-01-31,", "8,a,2026-01-31,");
  }

  @Test
  void aSkipBindsToTheContent() throws IOException {
    Time february = Time.parse("2026-02");
    csv("2026-01.csv", "id,c", "7,a");
    csv("2026-02.csv", "not even a header");
    lake.track(first().skip(february));
    assertThat(lake.track(first().skip(february)).strategy()).isEqualTo(Strategy.NONE);
    csv("2026-02.csv", "id,c");
    refused(again(), DATA, "has no rows", "--skip 2026-02-28", "--accept 2026-02-28");
    lake.track(again().skip(february));
    lake.track(again().accept(february));
    assertThat(versions()).containsExactly("7,a,2026-01-31,2026-02-28");
    refused(again().skip(february), USAGE, "loaded already");
    refused(again().skip(Time.parse("2026-03")), USAGE, "no snapshot of 2026-03-31");
  }

  @Test
  void oneExportFileIsDatedAnewEachTime() throws IOException {
    Path export = csv("export.csv", "id,c", "7,a");
    lake.track(Track.of("h").from(export).key("id").asOf(Time.parse("2026-01")));
    lake.track(again().from(export).asOf(Time.parse("2026-03")));
    csv("export.csv", "id,c", "7,b");
    assertThat(lake.refresh().get(0).strategy()).isEqualTo(Strategy.NONE);
    refused(again().from(export), USAGE, "export.csv", "--as-of");
    lake.track(again().from(export).asOf(Time.parse("2026-02")));
    assertThat(versions())
        .containsExactly(
            "7,a,2026-01-31,2026-02-28", "7,b,2026-02-28,2026-03-31", "7,a,2026-03-31,");
  }

  @Test
  void aFileOfStackedSnapshotsMayGrow() throws IOException {
    csv("all.csv", "day,id,c", "2026-01-31,7,a");
    lake.track(first().asOfColumn("Day"));
    csv("all.csv", "day,id,c", "2026-01-31,7,a", "2026-02-28,7,b");
    assertThat(lake.track(again()).reason()).isEqualTo("1 snapshot");
    assertThat(lake.status().get(0).stale()).isFalse();
    csv("all.csv", "day,id,c", "2026-01-31,7,x", "2026-02-28,7,b", ",7,b");
    refused(again(), DATA, "all.csv, line 4", "day is empty");
    assertThat(versions()).containsExactly("7,a,2026-01-31,2026-02-28", "7,b,2026-02-28,");
  }

  @Test
  void hundredsOfSnapshotsLoadAtOnce() throws SQLException {
    parquet(
        "all.parquet",
        "SELECT DATE '2026-01-01' + d::INT AS day, id, d // 50 AS n FROM range(150) a(d), range(2) b(id)");
    lake.track(first().asOfColumn("day"));
    assertThat(versions()).hasSize(6).contains("1,1,2026-02-20,2026-04-11");
  }

  @Test
  void aDryRunAndAMissedExpectationWriteNothing() throws IOException {
    csv("2026-01.csv", "id,c", "7,a");
    assertThat(lake.track(first().dryRun()).strategy()).isEqualTo(Strategy.FULL);
    assertThat(folder.resolve("lake")).doesNotExist();
    refused(first().expect(Time.parse("2026-02")), DATA, "2026-02-28", "has not come");
  }

  @Test
  void aCopiedLakeGoesOn() throws IOException {
    csv("2026-01.csv", "id,c,n", "7,a,1");
    csv("2026-03.csv", "id,c,n", "7,a,3");
    lake.track(first().compare("c"));
    Files.move(folder.resolve("lake"), folder.resolve("else where"));
    lake.close();
    lake = Lake.open(folder.resolve("else where"));
    csv("2026-02.csv", "id,c,n", "7,b,2");
    assertThat(lake.status().get(0).reason()).isEqualTo("1 new file: 2026-02.csv");
    lake.refresh();
    assertThat(versions()).endsWith("7,a,3,2026-03-31,");
  }

  @Test
  void oneFailureDoesNotStopTheOtherHistories() throws IOException {
    csv("2026-01.csv", "id,c", "7,a");
    lake.track(Track.of("G").from(in).key("id"));
    lake.track(first().option(Option.MISSING_COLUMNS, "null"));
    csv("2026-02.csv", "id", "7");
    assertThatThrownBy(lake::refresh).hasMessageContaining("--missing-columns");
    assertThat(lake.status())
        .map(status -> status.name() + " " + status.stale())
        .containsExactly("g true", "h false");
  }
}
