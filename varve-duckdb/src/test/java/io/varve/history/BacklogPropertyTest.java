package io.varve.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.VarveException;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Many small snapshots in one run, which are compared in batches, give what a plain model gives.
 */
class BacklogPropertyTest extends LakeFixture {
  private static final LocalDate START = LocalDate.of(2026, 1, 1);
  private static final int DAYS = 75;

  private record Observed(int id, int site, int x, int note) {}

  private record Open(Observed row, LocalDate from) {}

  private final Map<Integer, Open> open = new TreeMap<>();
  private final List<String> closed = new ArrayList<>();

  private static String version(Open version, Object to) {
    Observed row = version.row();
    return "%s,%s,%s,%s,%s,%s"
        .formatted(row.id(), row.site(), row.x(), row.note(), version.from(), to);
  }

  /** The note is not compared. With PER, a site that delivers nothing keeps its keys. */
  private void model(LocalDate day, Map<Integer, Observed> rows, boolean per) {
    for (Open was : List.copyOf(open.values())) {
      Observed is = rows.get(was.row().id());
      boolean ends =
          is == null
              ? !per || rows.values().stream().anyMatch(row -> row.site() == was.row().site())
              : is.x() != was.row().x() || is.site() != was.row().site();
      if (ends) {
        closed.add(version(open.remove(was.row().id()), day));
      }
    }
    rows.forEach((id, row) -> open.putIfAbsent(id, new Open(row, day)));
  }

  @ParameterizedTest
  @CsvSource({"1, true, false", "2, true, true", "3, false, true", "4, false, false"})
  void equalsTheModel(int seed, boolean per, boolean files) throws IOException {
    Random random = new Random(seed);
    lake.sql("CREATE TABLE t (id STRING, site STRING, x STRING, note STRING, day DATE)");
    List<String> waiting = new ArrayList<>();
    for (int number = 0; number < DAYS; number++) {
      LocalDate day = START.plusDays(number);
      Map<Integer, Observed> rows = new TreeMap<>();
      random
          .ints(1 + random.nextInt(per ? 4 : 12), 0, 6)
          .forEach(
              id ->
                  rows.put(
                      id,
                      new Observed(
                          id,
                          random.nextInt(5) == 0 ? random.nextInt(3) : id % 3,
                          random.nextInt(4) / 3,
                          random.nextInt(30) / 29)));
      model(day, rows, per);
      List<String> lines = new ArrayList<>(List.of("id,site,x,note"));
      rows.values()
          .forEach(
              row -> lines.add("%s,%s,%s,%s".formatted(row.id(), row.site(), row.x(), row.note())));
      if (number == DAYS - 2) {
        lines.add(lines.get(1));
      }
      csv(day + ".csv", lines.toArray(String[]::new));
      lines.stream()
          .skip(1)
          .forEach(
              line -> waiting.add("('%s', DATE '%s')".formatted(line.replace(",", "', '"), day)));
      if (number == 4 || number == DAYS - 1) {
        lake.sql("INSERT INTO t VALUES " + String.join(", ", waiting));
        waiting.clear();
        lake.sql(
            number > 4
                ? "REFRESH HISTORY h"
                : "CREATE HISTORY h FROM SNAPSHOTS %s KEY (id) %s %s COMPARE * EXCEPT (note) OPTIONS (max_delete_share = 1)"
                    .formatted(
                        files ? "FILES '" + in + "'" : "t",
                        per ? "PER (site)" : "",
                        files ? "" : "AS OF day"));
      }
    }
    open.values().forEach(version -> closed.add(version(version, "")));
    assertThat(versions()).containsExactlyInAnyOrderElementsOf(closed);
    verifies();
  }

  @Test
  void theGuardsJudgeEachPerValueOfEachSnapshotInABatch() throws IOException {
    for (int day = 1; day <= 6; day++) {
      numbered(
          "2026-01-0" + day + ".csv",
          "id,site",
          day == 4 ? 31 : 60,
          id -> id <= 30 ? "east" : "west");
    }
    refused(
        "CREATE HISTORY h FROM SNAPSHOTS FILES '" + in + "' KEY (id) PER (site)",
        VarveException.Kind.DATA,
        "2026-01-04",
        "for west would delete 29 of 30 open keys");
  }
}
