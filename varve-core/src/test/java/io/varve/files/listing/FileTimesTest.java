package io.varve.files.listing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.varve.Location;
import io.varve.Time;
import io.varve.VarveException;
import io.varve.files.options.GivenOptions;
import io.varve.files.options.ListedFile;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileTimesTest {
  private static final Path ROOT = Path.of("/archive/1999-12-31/in");

  private static Optional<String> time(String path) {
    return time(path, "");
  }

  private static Optional<String> time(String path, String pattern, String... neighbours) {
    Supplier<Stream<ListedFile>> all =
        () ->
            Stream.concat(Stream.of(path), Stream.of(neighbours))
                .map(each -> new ListedFile(Location.of(ROOT.resolve(each)), Location.of(ROOT)));
    return new FileTimes(new GivenOptions(Map.of("time_pattern", pattern)), all)
        .of(new ListedFile(Location.of(ROOT.resolve(path)), Location.of(ROOT)))
        .map(Time::toString);
  }

  private static Optional<Time> of(Path file, Path root) {
    return new FileTimes(new GivenOptions(Map.of()), Stream::of)
        .of(new ListedFile(Location.of(file), Location.of(root)));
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
        "2026-01/2026-01-31.csv",
        "2026-01/20260131/north/part-0.parquet",
        "v12-34-56/2026-01-31.csv",
        "2026-01-31/2026-01.csv",
        "x_20260131_000000000000.csv",
        "x_20260131_000000000061.csv.gz",
        "x_2026-01-31_0000_part_00.csv",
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
        "2026-01-31/x_20260131_0900.csv",
        "x_20260131_0900_part_00.csv",
        "20260131_090000000000.csv",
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
    assertThat(of(file, file.getParent())).contains(Time.parse("2026-01-31"));
    assertThat(of(file, file)).contains(Time.parse("2026-01-31"));
    Path deeper = Path.of("/a/2026-01-31/b/x.csv");
    assertThat(of(deeper, deeper)).isEmpty();
  }

  /** Each reading is what its suggested pattern gives. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2026-01-31/branch_201203.csv       |                        | 2012-03-31, 2026-01-31",
        "2025-12-31/2026-01-31.csv          |                        | 2026-01-31, 2025-12-31",
        "2025-12-31/20260131/n/part-0.csv   |                        | 2026-01-31, 2025-12-31",
        "2026-01-31/branch_201203/a.csv     |                        | 2012-03-31, 2026-01-31",
        "year=2026/month=2/x_2026-01-31.csv |                        | 2026-01-31, 2026-02-28",
        "2026-01-15/x_2026-01.csv           |                        | 2026-01-31, 2026-01-15",
        "2026/01/31/09/x_2026-01-31.csv     |                        | 2026-01-31, 2026-01-31 09:00:00",
        "x 03-04-2026.csv                   |                        | 2026-04-03, 2026-03-04",
        "2026-01-31_2026-02-28.csv          |                        | 2026-01-31, 2026-02-28",
        "x_20260131_0001.csv                | x_20260131_0000.csv    | 2026-01-31, 2026-01-31 00:01:00",
        "x_20260131_0001.csv                | x_20260131_0002.csv    | 2026-01-31, 2026-01-31 00:01:00",
        "x_20260131_0900_part_00.csv        | x_20260131_0001_part_00.csv | 2026-01-31, 2026-01-31 09:00:00",
        "2026_01_31_1769850000000_0.csv     |                        | 2026-01-31, 2026-01-31 09:00:00",
        "2024_10_27_1730000000000_0.csv     |                        | 2024-10-27, 2024-10-27 03:33:20"
      })
  void aPathWithTwoReadingsIsRefusedWithThePatternOfEach(
      String path, String neighbour, String times) {
    String message =
        catchThrowableOfType(
                VarveException.class, () -> time(path, "", neighbour == null ? path : neighbour))
            .getMessage();
    assertThat(
            Pattern.compile("--time-pattern '([^']+)'")
                .matcher(message)
                .results()
                .map(found -> time(path, found.group(1)).orElse("none")))
        .as(message)
        .containsExactly(times.split(", ", -1));
  }

  @Test
  void aCounterBeforePartNumbersShardsIfItStartsAtZero() {
    String[] slices =
        IntStream.range(0, 130)
            .filter(i -> i != 2)
            .mapToObj("x_20260131_%04d_part_00.csv"::formatted)
            .toArray(String[]::new);
    assertThat(Stream.of(slices).map(slice -> time(slice, "", slices).orElseThrow()))
        .containsOnly("2026-01-31");
    assertThat(time("x_20260131_0030_part_00.csv", "", "x_20260131_0000_part_00.csv"))
        .contains("2026-01-31 00:30:00");
    assertThat(time("x_20260131_0000.csv", "", "x_20260131_0100.csv", "x_20260130_0001.csv"))
        .contains("2026-01-31 00:00:00");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "02-01-2026.csv                  | {MM-dd-yyyy}.csv                | 2026-02-01",
        "loans_2-1-2026.CSV              | {M-d-yyyy}.csv                  | 2026-02-01",
        "loans_12-1-2026.csv             | *{M-d-yyyy}.csv                 | 2026-12-01",
        "dt=2026-01-31/b_201203.csv      | dt={yyyy-MM-dd}/*               | 2026-01-31",
        "2026-01-31/a/b/c.csv            | in/{yyyy-MM-dd}/**                 | 2026-01-31",
        "2026/feb/x.csv                  | {yyyy}/{MMM}/*                  | 2026-02-28",
        "x_260131.csv                    | {yyMMdd}.csv                    | 2026-01-31",
        "2026-Q1.csv                     | {yyyy}-Q{Q}.csv                 | 2026-03-31",
        "20260131_000000000001.csv       | *{yyyyMMdd}*                    | 2026-01-31",
        "2026-01-31T10+01.csv            | {yyyy-MM-dd}T{HHX}.csv          | 2026-01-31 09:00:00",
        "2026-01-31.csv                  | {MM-dd-yyyy}.csv                |",
        "2026-01-31/a/b.csv              | {yyyy-MM-dd}/*                  |"
      })
  void aPatternSaysWhereTheTimeIs(String path, String pattern, String time) {
    assertThat(time(path, pattern)).isEqualTo(Optional.ofNullable(time));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "*.csv",
        "{MM-dd}.csv",
        "{yyyy-mm-dd}.csv",
        "{yyyy-MM-dd",
        "{}",
        "{yyyy-MM-dd hh}",
        "{YYYY-MM-dd}",
        "{yyyy-MM-DD}",
        "{date}"
      })
  void aPatternThatGivesNoWholeTimeIsRefused(String pattern) {
    assertThatThrownBy(() -> time("2026-01-31.csv", pattern))
        .isInstanceOf(VarveException.class)
        .hasMessageContaining("--time-pattern");
  }

  @Test
  void aPatternThatFindsTwoTimesIsRefused() {
    assertThatThrownBy(() -> time("20260131-20260228.csv", "*{yyyyMMdd}*"))
        .hasMessageContainingAll("2026-01-31", "2026-02-28");
  }
}
