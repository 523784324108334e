package io.varve.history;

import static io.varve.VarveException.Kind.DATA;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Status;
import io.varve.Time;
import io.varve.Track;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Histories of files that the first release loaded keep their times, and get no version from the
 * stricter reading. The commands that made them lie beside the kept lake.
 */
class LenientLoadsTest extends LakeFixture {
  private static final String KEPT_FOLDER = "/tmp/varve-kept/in";

  /** Puts the files back, and points the lake at where they now lie. */
  @BeforeEach
  void unpack() throws IOException {
    unpack("format-1-files");
    Files.delete(in);
    Files.move(folder.resolve("lake/_in"), in);
    try (Stream<Path> files = Files.walk(folder.resolve("lake"))) {
      for (Path file : files.filter(each -> each.toString().endsWith(".json")).toList()) {
        Files.writeString(file, Files.readString(file).replace(KEPT_FOLDER, in.toString()));
      }
    }
  }

  @Test
  void anIdleRunChangesNothingAndAllIsAsItsFilesWereRead() {
    List<Long> versions = lake.status().stream().map(Status::version).toList();
    lake.refresh();
    lake.track(Track.of("notes").rename("Total Doses", "doses").ignore("Some Rate"));
    assertThat(lake.status().stream().map(Status::version)).isEqualTo(versions);
    verifies();
  }

  @Test
  void misdatedFilesKeepTheirTimesUntilTheyAreGivenOthers() throws IOException {
    Path moved =
        Files.move(
            in.resolve("dated/2026-01-31"),
            Files.createDirectory(in.resolve("dated/done")).resolve("2026-01-31"));
    lake.refresh();
    assertThat(rows("SELECT validfrom FROM dated")).containsExactly("2012-03-31");
    lake.sql("ALTER HISTORY dated RETRACT '2012-03-31'");
    lake.track(Track.of("dated").from(moved).asOf(Time.parse("2026-01-31")));
    lake.refresh();
    assertThat(rows("SELECT validfrom FROM dated")).containsExactly("2026-01-31");
  }

  @Test
  void aFolderBecomesAColumnOnlyOnRequest() throws IOException {
    csv("regions/date=2026-02-28/region=east/part-0.csv", "id,n", "1,5");
    refused(Track.of("regions"), DATA, "--ignore region", "--type 'region=STRING'");
    assertThat(lake.track(Track.of("regions").accept(Time.parse("2026-02-28")).dryRun()).reason())
        .isEqualTo("1 snapshot");
    assertThat(lake.track(Track.of("regions").ignore("region")).rowsAdded()).isZero();
    verifies();
  }

  @Test
  void nestedJsonKeepsItsStoredText() throws IOException {
    csv(
        "json/2026-02-28.jsonl",
        "{\"id\":1,\"a\":{\"z\":1,\"b\":2}}",
        "{\"id\":2,\"a\":{\"z\":1,\"b\":2}}");
    csv(
        "json/2026-03-31.jsonl",
        "{\"id\":1,\"a\":{\"b\":2,\"z\":1}}",
        "{\"id\":2,\"a\":{\"z\":3,\"b\":2}}");
    lake.track(Track.of("json"));
    assertThat(rows("SELECT id, a, validfrom FROM json ORDER BY id, validfrom"))
        .containsExactly(
            "1,{\"z\":1,\"b\":2},2026-01-31",
            "2,{\"b\":2,\"z\":1},2026-01-31",
            "2,{\"b\":2,\"z\":3},2026-03-31");
    for (int day = 3; day < 5; day++) {
      Files.writeString(
          in.resolve("events/log.jsonl"),
          "{\"id\":1,\"t\":\"2026-01-0" + day + "\",\"a\":{\"z\":1,\"b\":2}}\n",
          StandardOpenOption.APPEND);
      assertThat(lake.track(Track.of("events")).rowsAdded()).isZero();
    }
    verifies();
  }
}
