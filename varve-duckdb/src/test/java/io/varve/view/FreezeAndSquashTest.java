package io.varve.view;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Refresh;
import io.varve.Track;
import io.varve.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;

/** The example's plain SQL against the built-in history. */
class FreezeAndSquashTest extends ViewFixture {
  private void run(String script) throws IOException {
    lake.sql(Files.readString(Path.of("../examples/freeze-and-squash", script)));
  }

  @Test
  void givesTheSameVersionsOverSeveralFreezes() throws IOException {
    Random random = new Random(1);
    Path in = Files.createDirectory(folder.resolve("in"));
    run("define.sql");
    refreshes.clear();
    for (int month = 1; month <= 6; month++) {
      LocalDate date = YearMonth.of(2026, month).atEndOfMonth();
      List<String> lines = new ArrayList<>(List.of("loan_id,status,risk_grade"));
      StringJoiner values = new StringJoiner(", ");
      for (int loan : random.ints(0, 12).distinct().limit(9).toArray()) {
        String status = random.nextInt(4) == 0 ? "30 DPD" : "Current";
        String grade = random.nextInt(6) == 0 ? "" : "3";
        lines.add(loan + "," + status + "," + grade);
        values.add(
            "(%d, '%s', %s, %d, DATE '%s')"
                .formatted(loan, status, grade.isEmpty() ? "NULL" : grade, month, date));
      }
      Files.write(in.resolve(date + ".csv"), lines);
      lake.sql("INSERT INTO s VALUES " + values);
      run("process.sql");
      if (month % 2 == 0) {
        run("freeze.sql");
        lake.sql("DELETE FROM s; REFRESH MATERIALIZED VIEW versions");
      }
      lake.track(
          Track.of("h")
              .from(in)
              .key("loan_id")
              .type("loan_id", Type.INT)
              .type("risk_grade", Type.INT));
      assertThat(rows("TABLE versions")).isEqualTo(rows("TABLE h"));
    }
    refreshes.removeIf(
        refresh -> refresh.name().equals("h") || refresh.strategy() == Refresh.Strategy.NONE);
    assertThat(refreshes)
        .map(refresh -> refresh.name() + " " + refresh.strategy())
        .containsOnly(
            "working INCREMENTAL",
            "boundary INCREMENTAL",
            "transitions INCREMENTAL",
            "versions INCREMENTAL");
  }

  @Test
  void aViewOnAHistoryFollowsItsFiles() throws IOException {
    Path in = Files.createDirectory(folder.resolve("in"));
    Files.writeString(in.resolve("2026-01.csv"), "id,c\n7,a\n8,a\n");
    lake.track(Track.of("h").from(in).key("id"));
    strict("a", "SELECT c, count(*) AS n FROM h WHERE isactive GROUP BY c");
    Files.writeString(in.resolve("2026-02.csv"), "id,c\n7,a\n8,b\n");
    assertThat(refresh()).containsExactly("h INCREMENTAL", "a INCREMENTAL");
    assertThat(rows("TABLE a")).containsExactly("{a, 1}", "{b, 1}");
  }
}
