package io.varve.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Lake;
import io.varve.Option;
import io.varve.Track;
import io.varve.Type;
import io.varve.zset.ZSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.YearMonth;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A history is an ordinary Delta table. */
class HistoryTest {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void sparkReadsItAfterACheckpointAndMayCompactIt(boolean vectors, @TempDir Path folder)
      throws IOException {
    Path in = Files.createDirectory(folder.resolve("in"));
    Path table = folder.resolve("lake/h");
    Track track =
        Track.of("h")
            .from(in)
            .key("id")
            .type("n", new Type.Decimal(9, 2))
            .option(Option.DELETION_VECTORS, String.valueOf(vectors));
    try (Lake lake = Lake.open(folder.resolve("lake"))) {
      for (int month = 1; month <= 12; month++) {
        deliver(in, month);
        lake.track(track);
      }
      assertThat(table.resolve("_delta_log/00000000000000000010.checkpoint.parquet")).exists();
      try (Stream<Path> files = Files.list(table)) {
        assertThat(files.anyMatch(file -> file.toString().endsWith(".bin"))).isEqualTo(vectors);
      }
      assertThat(Spark.read(table)).isEqualTo(ZSet.fromBag(lake.history("h").versions().toList()));

      Spark.sql("OPTIMIZE " + Spark.table(table));
      deliver(in, 0);
      lake.refresh();
      assertThat(lake.verify().get(0).problems()).isEmpty();
      assertThat(Spark.read(table)).isEqualTo(ZSet.fromBag(lake.history("h").versions().toList()));

      Spark.sql("DELETE FROM " + Spark.table(table) + " WHERE id = '5' AND isactive");
      deliver(in, 13);
      assertThatThrownBy(lake::refresh).hasMessageContaining("another tool changed");
      assertThat(lake.verify().get(0).problems())
          .anyMatch(problem -> problem.fact().contains("id=5"));
    }
  }

  /** Twenty keys, of which one is odd each month. From the seventh month there is a new column. */
  private static void deliver(Path in, int month) throws IOException {
    Stream<String> rows =
        IntStream.range(0, 20)
            .mapToObj(
                id ->
                    id
                        + (id == month ? ",1.5" : ",")
                        + (month < 7 ? "" : id == month ? ",é" : ","));
    Files.write(
        in.resolve(YearMonth.of(2025, 12).plusMonths(month) + ".csv"),
        Stream.concat(Stream.of(month < 7 ? "id,n" : "id,n,note"), rows).toList());
  }
}
