package io.varve.history;

import static io.varve.VarveException.Kind.DATA;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Option;
import io.varve.RefreshOption;
import io.varve.Time;
import io.varve.Track;
import io.varve.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Snapshots that read well, and are broken all the same. */
class GuardsTest extends LakeFixture {
  private static final Time FEBRUARY = Time.parse("2026-02-28");

  private static Path cut(Path file, int bytes) throws IOException {
    byte[] all = Files.readAllBytes(file);
    return Files.write(file, Arrays.copyOf(all, all.length - bytes));
  }

  @Test
  void aFileThatLostItsEndIsRefusedAlthoughItsPredecessorIsGone() throws IOException {
    Path january = numbered("2026-01-31.csv", "id,n", 100, i -> i + "000");
    lake.track(first());
    Files.delete(january);
    cut(numbered("2026-02-28.csv", "id,n", 90, i -> i + "000"), 3);
    refused(again(), DATA, "2026-02-28.csv", "cut short", "10 of 100", "--accept 2026-02-28");
    assertThat(lake.track(again().option(Option.MAX_DELETE_SHARE, "1").dryRun()).reason())
        .isEqualTo("1 snapshot");
    lake.track(again().accept(FEBRUARY));
    cut(numbered("2026-03-31.csv", "id,n", 85, i -> i + "000"), 1);
    assertThat(lake.track(again()).rowsRemoved()).isEqualTo(5);
  }

  @Test
  void aLastLineEndIsNotNeededWhereNoKeyGoes() throws IOException {
    csv("2026-01-31.csv", "id,n", "1,5");
    cut(csv("2026-02-28.csv", "id,n", "1,6"), 1);
    lake.track(first());
    assertThat(versions()).containsExactly("1,5,2026-01-31,2026-02-28", "1,6,2026-02-28,");
  }

  @Test
  void aGrowingFileAndOnePartOfSeveralCanBeCutToo() throws IOException {
    csv("all.csv", "day,id,n", "2026-01-31,1,50", "2026-01-31,2,60");
    lake.track(first().asOfColumn("day"));
    cut(csv("all.csv", "day,id,n", "2026-01-31,1,50", "2026-01-31,2,60", "2026-02-28,1,50"), 2);
    refused(again(), DATA, "cut short");
    Files.delete(in.resolve("all.csv"));

    csv("2026-01-31/a.csv", "id,at,n", "1,x,50", "2,x,60");
    csv("2026-01-31/b.csv", "id,at,n", "3,y,50");
    cut(csv("2026-02-28/a.csv", "id,at,n", "1,x,50"), 2);
    csv("2026-02-28/b.csv", "id,at,n", "3,y,50");
    refused(
        Track.of("parts").from(in).key("id").per("at"),
        DATA,
        "for x seems cut short",
        "2026-02-28/a.csv");
  }

  @Test
  void aTimeFarAheadIsRefusedUntilItIsAcceptedOrSkipped() throws IOException {
    LocalDate today = LocalDate.now(ZoneOffset.UTC);
    Time ahead = Time.of(today.plusDays(40));
    csv(today.plusDays(34) + ".csv", "id,n", "1,5");
    csv(ahead + ".csv", "id,n", "1,6");
    refused(first(), DATA, ahead + ".csv", "days from today", "--skip " + ahead);
    refused(first().events(), DATA, ahead + ".csv", "days from today");
    lake.track(first().skip(ahead));
    assertThat(versions()).hasSize(1);
    lake.track(again().accept(ahead));
    assertThat(versions()).hasSize(2);
    lake.refresh(RefreshOption.FULL);
    refused(
        "CREATE TABLE s AS SELECT 1 id, DATE'2992-01-01' d; CREATE HISTORY g FROM SNAPSHOTS s KEY (id) AS OF d",
        DATA,
        "2992-01-01",
        "accept");
  }

  @Test
  void aColumnThatWentBlankIsRefused() throws IOException {
    numbered("2026-01-31.csv", "id,n,rare", 100, i -> i + "," + (i <= 20 ? "x" : ""));
    numbered("2026-02-28.csv", "id,n,rare", 100, i -> ",");
    refused(first(), DATA, "no value at all in n;", "100 of 100", "--accept 2026-02-28");
    refused(first().compareExcept("n"), DATA, "no value at all in n;");
    lake.track(Track.of("lax").from(in).key("id").option(Option.MAX_DELETE_SHARE, "1"));
    lake.track(first().accept(FEBRUARY));
    assertThat(versions()).hasSize(200);
  }

  @Test
  void aColumnMayGoIfThatIsAskedForAndEachPerValueIsJudgedAlone() throws IOException {
    numbered("2026-01-31.csv", "id,at,n", 200, i -> (i <= 25 ? "x," : "y,") + i);
    numbered("2026-02-28.csv", "id,at,n", 200, i -> i <= 25 ? "x," : "y," + i);
    refused(first().per("at"), DATA, "for x has no value at all in n");
    numbered("2026-02-28.csv", "id,at", 200, i -> i <= 25 ? "x" : "y");
    lake.track(first().per("at").option(Option.MISSING_COLUMNS, "null"));
    assertThat(versions()).hasSize(400);
  }

  @ParameterizedTest
  @ValueSource(strings = {"AB%d", "ab%04d"})
  void keysThatCameBackRespelledAreOneErrorForAWholeBacklog(String spelling) throws IOException {
    numbered("2026-01-31.csv", "n,id", 30, i -> "ab" + i);
    for (String day : List.of("2026-02-28", "2026-03-31", "2026-04-30")) {
      numbered(day + ".csv", "n,id", 30, spelling::formatted);
    }
    assertThat(problems(first()))
        .singleElement()
        .asString()
        .contains(
            "2026-02-28",
            "30 of them came back in another letter case or padding",
            "'ab1' as '" + spelling.formatted(1));
  }

  @Test
  void tooManyRejectsAreAFailure() throws IOException {
    numbered("2026-01-31.csv", "id,n", 100, i -> i <= 21 ? "lots" : "1");
    Supplier<Track> rejecting = () -> first().type("n", Type.INT).option(Option.BAD_ROWS, "reject");
    refused(
        rejecting.get(),
        DATA,
        "2026-01-31.csv",
        "21 of 100 rows",
        "line 2: n 'lots' is not an INT",
        "--max-reject-share");
    refused(
        "CREATE TABLE t (id INT, n INT); COPY INTO t FROM '"
            + in
            + "' OPTIONS (bad_rows = 'reject')",
        DATA,
        "21 of 100",
        "max_reject_share");
    assertThat(rows("SHOW TABLES")).containsExactly("t,table");
    lake.track(rejecting.get().option(Option.MAX_REJECT_SHARE, "0.21"));
    assertThat(versions()).hasSize(79);
    lake.track(again().option(Option.MAX_REJECT_SHARE, "0"));
    verifies();
    for (int i = 1; i <= 20; i++) {
      csv("2026-02-28/" + i + "x.csv", "id,n", (i + 30) + ",lots");
    }
    refused(again(), DATA, "20 of 20 rows");
  }

  @Test
  void twoStrayQuotesMayNotSwallowAKey() throws IOException {
    csv("2026-01-31.csv", "id,title", "1,a", "2,b", "3,c");
    lake.track(first());
    csv("2026-02-28.csv", "id,title", "1,\"Untitled", "2,single 7\"", "3,c");
    refused(
        again().accept(FEBRUARY),
        DATA,
        "2026-02-28.csv line 2",
        "id=2",
        "--quote none",
        "--quote '\"'");
    assertThat(lake.track(again().option(Option.QUOTE, "\"").dryRun()).reason())
        .isEqualTo("1 snapshot");
    csv("2026-02-28.csv", "id,title", "1,\"Main Street", "Oslo, 0150\"", "3,c");
    lake.track(again());
    assertThat(rows("SELECT id, title FROM h WHERE isactive ORDER BY id"))
        .containsExactly("1,Main Street\nOslo, 0150", "3,c");
    verifies();
  }

  @Test
  void oneCauseIsOneMessage() throws IOException {
    for (int day = 10; day < 20; day++) {
      csv(
          "2026-01-" + day + ".csv",
          "id,a,b",
          "1,x,y",
          "1,x,z",
          day + ",x,y",
          "",
          "Ces chiffres ne sont pas définitifs,,");
    }
    assertThat(problems(first()))
        .singleElement()
        .asString()
        .contains("line 6", "footer", "9 more files");
    assertThat(problems(first().key("k", "l")))
        .singleElement()
        .asString()
        .contains("no column k, l", "9 more files");
    assertThat(problems(first().option(Option.BAD_ROWS, "reject")))
        .singleElement()
        .asString()
        .contains("differ for id=1", "9 more snapshots");
  }
}
