package io.varve.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Option;
import io.varve.Time;
import io.varve.Track;
import io.varve.Type;
import io.varve.VarveException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Globs, archives, JSON arrays, and the ways of writing values that need an option. */
class LandingFormatsTest extends LakeFixture {
  private Path zip(String name, String... namesAndTexts) throws IOException {
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(in.resolve(name)))) {
      for (int i = 0; i < namesAndTexts.length; i += 2) {
        out.putNextEntry(new ZipEntry(namesAndTexts[i]));
        out.write(namesAndTexts[i + 1].getBytes(UTF_8));
      }
    }
    return in.resolve(name);
  }

  @Test
  void bystandersOfDatedSnapshotsArePassedOver() throws IOException {
    csv("2026-01-01.csv", "id,v", "1,a");
    csv("2026-01-01.json", "{\"rows\":1}");
    csv("manifest.json", "{\"rows\":1}");
    csv("README.txt", "notes");
    zip("2026-01-01.zip", "x.csv", "id,v\n1,a\n");
    csv("2026-01-02.psv", "id|v", "1|b,c");
    csv("2026-01-03.json", "[", " {\"id\": 1,", "  \"v\": \"d\"}", "]");
    zip(
        "2026-01-04.zip",
        "p2.csv",
        "\ufeffid,v\n2,f",
        "p1.csv",
        "id,v\n1,e",
        "__MACOSX/._p1.csv",
        "junk",
        "notes.txt",
        "junk");
    lake.track(first());
    assertThat(rows("SELECT v FROM h ORDER BY id, validfrom"))
        .containsExactly("a", "b,c", "d", "e", "f");
    verifies();
  }

  @Test
  void aDoubtfulOrDamagedFileIsRefused() throws IOException {
    zip("2026-01-01.zip", "a.csv", "id,v\n1,a\n", "b.csv", "no,name\n2,b\n");
    refused(first(), VarveException.Kind.DATA, "several tables");
    zip("2026-01-01.zip", "a.csv", "id\n" + "0".repeat(80_000_000));
    refused(first(), VarveException.Kind.DATA, "unpacks to more than");
    byte[] whole = Files.readAllBytes(zip("2026-01-01.zip", "a.csv", "id,v\n1,a\n"));
    Files.write(in.resolve("2026-01-01.zip"), Arrays.copyOf(whole, whole.length - 9));
    refused(first(), VarveException.Kind.DATA, "not a whole zip");
    Files.delete(in.resolve("2026-01-01.zip"));
    csv("2026-01-01.json", "[{\"id\":1},");
    refused(first(), VarveException.Kind.DATA, "cut short");
  }

  @ParameterizedTest
  @CsvSource({
    "x_2026-01-01.csv,x_2026-01-02.csv",
    "2026-01-01/x.csv,2026-01-02/x.csv",
    "2026/01/01/x.csv,2026/01/02/x.csv",
    "x_2026-01-01T09.csv,x_2026-01-01T10.csv"
  })
  void anArchiveOfSeveralSnapshotsIsNotTakenForOne(String earlier, String later)
      throws IOException {
    zip("2026-01-02.zip", earlier, "id,v\n1,a\n", later, "id,v\n1,a\n2,b\n");
    refused(first(), VarveException.Kind.DATA, "files of different times");
    lake.sql("CREATE TABLE facts FROM FILES '" + in + "'");
    assertThat(rows("SELECT count(*) FROM facts")).containsExactly("3");
  }

  @Test
  void aDamagedArchiveCanBeSkipped() throws IOException {
    csv("2026-01-01.csv", "id,v", "1,a");
    csv("2026-01-02.zip", "cut");
    lake.track(first().skip(Time.parse("2026-01-02")));
    lake.refresh();
    assertThat(rows("SELECT id, v FROM h")).containsExactly("1,a");
  }

  @Test
  void theNumberedPartsOfADayAreOneSnapshot() throws IOException {
    zip(
        "2026-01-02.zip",
        "x_20260101_0001.csv",
        "id,v\n1,a\n",
        "x_20260101_0002.csv",
        "id,v\n2,a\n",
        "rest.csv",
        "id,v\n3,a\n");
    lake.track(first());
    assertThat(rows("SELECT count(*) FROM h WHERE validfrom = '2026-01-02'")).containsExactly("3");
  }

  @Test
  void aGlobReachesAnyDepth() throws IOException {
    csv("x/y/A_20260101.dat", "id|v", "1|a", "END|1");
    csv("A_20260102.dat", "id|v", "1|b", "", "END|1", "");
    csv("B_20260102.dat", "other", "table");
    lake.track(
        Track.of("h").from(in.resolve("**/A_*.dat")).key("id").option(Option.SKIP_FOOTER, "1"));
    assertThat(rows("SELECT id, v FROM h ORDER BY validfrom")).containsExactly("1,a", "1,b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "$#,##0.00|$1,234.50|1234.500",
        "$#,##0.00|-$5|-5.000",
        "$#,##0.00|($1,500)|-1500.000",
        "$#,##0.00|$-5.1|-5.100",
        "0.00%|12.5%|0.125",
        "#,##0 €|7 €|7.000",
        "$#,##0.00|$1,5|",
        "0.00%|12.5|",
        "$#,##0.00|€5|"
      })
  void aFormattedNumberIsReadOrRefused(String pattern, String text, String value)
      throws IOException {
    csv("2026-01-01.csv", "id,n", "1,\"" + text + "\"");
    Track track =
        first().type("n", new Type.Decimal(9, 3)).option(Option.NUMBER_FORMAT, "n=" + pattern);
    if (value == null) {
      refused(track, VarveException.Kind.DATA, text);
    } else {
      lake.track(track);
      assertThat(rows("SELECT n FROM h")).containsExactly(value);
    }
  }

  @Test
  void nestedJsonLosesNoField() throws IOException {
    csv("a.json", "{\"id\":1,\"ts\":1767225600.5,\"o\":{\"tags\":[\"\",null],\"n\":{\"x\":1.50}}}");
    Track track = first().events().asOfColumn("ts").option(Option.EPOCH_UNIT, "seconds");
    refused(
        track.type("o", Type.parse("STRUCT<tags: ARRAY<STRING>>")),
        VarveException.Kind.DATA,
        "field 'n'");
    lake.track(
        track.type(
            "o",
            Type.parse("STRUCT<tags: ARRAY<STRING>, n: MAP<STRING, DECIMAL(3,1)>, more: INT>")));
    assertThat(rows("SELECT o, validfrom FROM h"))
        .containsExactly("{[, null], {x -> 1.5}, null},2026-01-01 00:00:00.500000");
    csv("b.json", "{\"id\":1,\"ts\":1767225600000,\"o\":null}");
    refused(again(), VarveException.Kind.DATA, "epoch_unit");
  }

  @Test
  void aFileThatIsOverwrittenIsDatedByItsWriting() throws IOException {
    List<String> values = List.of("a", "a", "b", "a");
    for (int day = 1; day <= values.size(); day++) {
      Path file =
          Files.setLastModifiedTime(
              csv("today.csv", "id,v", "1," + values.get(day - 1)),
              FileTime.from(Instant.parse("2026-01-0" + day + "T02:00:00Z")));
      lake.track(
          day == 1 ? Track.of("h").from(file).key("id").option(Option.AS_OF, "modified") : again());
    }
    assertThat(rows("SELECT v, day(validfrom) FROM h ORDER BY 2"))
        .containsExactly("a,1", "b,3", "a,4");
    verifies();
  }
}
