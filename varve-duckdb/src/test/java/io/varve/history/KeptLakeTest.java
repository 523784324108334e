package io.varve.history;

import static io.varve.VarveException.Kind.DATA;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Refresh;
import io.varve.Track;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A lake in the first stored format opens whole, and goes on. Its statements lie beside it. */
class KeptLakeTest extends LakeFixture {
  @BeforeEach
  void unpack() throws IOException {
    unpack("format-1");
  }

  @Test
  void theTableTheViewAndTheCommitsGoOn() {
    verifies();
    assertThat(rows("SELECT * FROM totals ORDER BY colour"))
        .containsExactly(",7.00,7.00", "red,31.00,20.00", "tan,5.00,5.00");
    lake.sql("DELETE FROM orders WHERE id = 2");
    assertThat(lake.refresh(List.of("totals", "order_history")))
        .noneMatch(refresh -> refresh.strategy() == Refresh.Strategy.NONE);
    assertThat(rows("SELECT * FROM totals WHERE colour = 'red'"))
        .containsExactly("red,11.00,11.00");
    assertThat(rows("SELECT id, amount, isactive FROM order_history ORDER BY id, validfrom"))
        .containsExactly(
            "1,10.00,false",
            "1,11.00,true",
            "2,20.00,false",
            "3,5.00,true",
            "4,1.00,false",
            "5,7.00,true");
    assertThat(rows("SELECT batch_id FROM varve_batches WHERE name = 'totals' ORDER BY 1"))
        .containsExactly("1", "2", "3");
    verifies();
  }

  @Test
  void frozenHistoriesAreRepairedFromTheirLedgers() throws IOException {
    List<String> ids = rows("SELECT sk FROM snapshots");
    lake.sql(
        """
        INSERT INTO feed VALUES (7, 'east', 'late', 'x', '1', 0, 3, DATE '2026-02-28'), (8, 'east', 'ok', 'x', '2', 0, 3, DATE '2026-02-28'),
          (9, 'east', 'ok', 'x', '1', 0, 3, DATE '2026-02-28'), (7, 'east', 'loses', 'x', '1', 4, 3, DATE '2026-03-31')
        """);
    for (String name : List.of("snapshots", "events")) {
      refused("REFRESH HISTORY " + name, DATA, "frozen through 2026-03-31");
      lake.sql("REOPEN HISTORY %1$s FROM '2026-02-01'; REFRESH HISTORY %1$s".formatted(name));
    }
    assertThat(
            rows(
                "SELECT id, region, status, note, n, validfrom, validto FROM snapshots ORDER BY id, validfrom"))
        .containsExactly(
            "7,east,ok,a,1,2026-01-31,2026-02-28",
            "7,east,late,x,1,2026-02-28,2026-03-31",
            "7,east,ok,b,1,2026-03-31,",
            "8,east,ok,a,1,2026-01-31,2026-02-28",
            "8,east,ok,x,2,2026-02-28,2026-04-30",
            "8,west,ok,c,1,2026-04-30,");
    assertThat(rows("SELECT sk FROM snapshots")).containsAll(ids);
    assertThat(rows("SELECT as_of FROM snapshots_rejects")).containsExactly("2026-03-31");
    assertThat(rows("SELECT status, note FROM events WHERE id = 7 ORDER BY validfrom"))
        .containsExactly("ok,a", "late,x", "ok,b");
    verifies();
  }

  @Test
  void aHistoryOfFilesKnowsThoseThatItHasSeen() throws IOException {
    csv("2026-01-31.csv", "id,colour", "7,red");
    csv("2026-02-28.csv", "id,colour", "7,tan");
    assertThat(lake.track(Track.of("extracts").from(in)).reason()).isEqualTo("1 snapshot");
    assertThat(rows("SELECT colour, validto FROM extracts ORDER BY validfrom"))
        .containsExactly("red,2026-02-28", "tan,");
  }
}
