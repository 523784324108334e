package io.varve.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Time;
import io.varve.VarveException;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileTimesTest {
  private static final Path ROOT = Path.of("/archive/1999-12-31/in");

  private static Optional<String> time(String path) {
    return FileTimes.of(ROOT.resolve(path), ROOT).map(Time::toString);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "loans_2026-01-31.csv",
        "loans20260131.csv.gz",
        "2026_01_31_v2.csv",
        "2026.01.31.csv",
        "2026-1-31.csv",
        "2026-01.csv",
        "sp500_202601.csv",
        "31.01.2026.csv",
        "01-31-2026.csv",
        "31012026.csv",
        "loans 31-Jan-2026.csv",
        "January 31, 2026.csv",
        "January 2026.csv",
        "2026-01-31 (1).csv",
        "2026-01-31_02.csv",
        "2026-01-31_part-00001.csv",
        "2026-01-31_copy_of_20260131.csv",
        "2025-12-31/2026-01-31.csv",
        "2025-12-31/20260131/north/part-0.parquet",
        "date=2026-01-31/000000_0.parquet",
        "2026/01/31/00.csv",
        "2026/01/31.csv",
        "2026/01/loans.csv",
        "2026-01/31/loans.csv",
        "year=2026/month=1/day=31/x.csv",
        "20260131/part-00000-20250203-1999-4e12-8012-201911301234-c000.snappy.parquet",
        "20260131/9f20250203ab77c1d04e.parquet"
      })
  void findsTheDay(String path) {
    assertThat(time(path)).contains("2026-01-31");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-01-31T09:00:00.csv",
        "2026-01-31_09-00-00.csv",
        "20260131T090000Z.csv",
        "20260131_0900.csv",
        "20260131090000.csv",
        "2026013109.csv",
        "20260131_090000-0001.csv",
        "2026-01-31T10:30:00+01:30.csv",
        "2026-01-31T04:00:00-05:00.csv",
        "2026-01-31 at 9.00.00 AM.csv",
        "31.01.2026_09-00.csv",
        "at=2026-01-31 09%3A00%3A00/x.parquet",
        "date=2026-01-31/hour=09/x.csv",
        "2026/01/31/09/x.csv"
      })
  void findsTheTimeOfDay(String path) {
    assertThat(time(path)).contains("2026-01-31 09:00:00");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-02-30.csv",
        "20260230.csv",
        "2026-13.csv",
        "2026-01-311.csv",
        "2026-01_31.csv",
        "2026-01-31_2500.csv",
        "2026-01-31T9.csv",
        "2026-01-31T09:0.csv",
        "03-04-2026.csv",
        "2026-04/03.04.2026.csv",
        "2026-01/26-01-15.csv",
        "1_15_2026_01_31.csv",
        "2026-01-31_2026-02-28.csv",
        "20260131-20260228.csv",
        "2026/02/30/x.csv"
      })
  void refusesWhatItCannotBeSureOf(String path) {
    assertThatThrownBy(() -> time(path))
        .isInstanceOfSatisfying(
            VarveException.class, e -> assertThat(e.kind()).isEqualTo(VarveException.Kind.USAGE))
        .hasMessageContainingAll(path, "--as-of");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"export.csv", "2026/loans.csv", "part-00000.csv", "tid-2026013112345.csv"})
  void looksNoHigherThanTheRoot(String path) {
    assertThat(time(path)).isEmpty();
  }

  @Test
  void theRootCountsAndSoDoesTheFolderOfALoneFile() {
    Path file = Path.of("/a/2026-01-31/x.csv");
    assertThat(FileTimes.of(file, file.getParent())).contains(Time.parse("2026-01-31"));
    assertThat(FileTimes.of(file, file)).contains(Time.parse("2026-01-31"));
    Path deeper = Path.of("/a/2026-01-31/b/x.csv");
    assertThat(FileTimes.of(deeper, deeper)).isEmpty();
  }
}
