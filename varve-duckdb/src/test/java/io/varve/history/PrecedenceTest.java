package io.varve.history;

import static io.varve.VarveException.Kind.DATA;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Option;
import io.varve.Track;
import io.varve.Type;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which of the rows of one key and time wins. */
class PrecedenceTest extends LakeFixture {
  private Track events() {
    return first().events().asOfColumn("t");
  }

  @ParameterizedTest
  @CsvSource({
    "9, 10, ",
    "-2, -1.5, ",
    "'', 0, ",
    "2026-01-31T10:00:00+02:00, 2026-01-31 09:00:00, ",
    "2026-01-31, 2026-01-31T00:01, ",
    "2026-01-31 09:00:00.000000001, 2026-01-31T09:00:00.00000001Z, ",
    "00000019, 0000001A, STRING",
    "10, 9, STRING",
    "9/30/2025, 10/1/2025, DATE"
  })
  void theHigherWinsInAnyOrderOfArrival(String low, String high, String type) throws IOException {
    csv(
        "a.csv",
        "id,v,t,p",
        "1,low,2026-01-01," + low,
        "2,high,2026-01-01," + high,
        "3,x,2026-01-01," + low,
        "3,y,2026-01-01," + high);
    Track track = events().precedence("p");
    if (type != null) {
      track.type("p", Type.parse(type)).option(Option.DATE_FORMAT, "M/d/yyyy");
    }
    lake.track(track);
    csv("b.csv", "id,v,t,p", "1,high,2026-01-01," + high, "2,low,2026-01-01," + low);
    lake.track(again());
    assertThat(rows("SELECT v FROM h ORDER BY id")).containsExactly("high", "high", "y");
    verifies();
  }

  @ParameterizedTest
  @CsvSource({
    "00000019, 0000001A, 1",
    "9/30/2025, 10/1/2025, 9/1/2025",
    "1.9, 1.10, 1.2.3",
    "1E5, 200000, 1"
  })
  void untypedTextOfNoKnownOrderDecidesNoTie(String low, String high, String other)
      throws IOException {
    csv(
        "a.csv",
        "id,v,t,p",
        "2,same,2026-01-01," + low,
        "2,same,2026-01-01," + high,
        "3,x,2026-01-01," + other);
    lake.track(events().precedence("p"));
    csv(
        "b.csv",
        "id,v,t,p",
        "1,low,2026-01-01," + low,
        "1,high,2026-01-01," + high,
        "4,x,2026-01-01," + other);
    refused(again(), DATA, "id=1", "p cannot decide", "--type 'p=STRING'");
  }

  @Test
  void severalColumnsDecideInTurnAlsoAfterOneIsTyped() throws IOException {
    csv(
        "a.csv",
        "id,v,t,a,b",
        "1,x,2026-01-01,9,1",
        "1,y,2026-01-01,10,3",
        "2,x,2026-01-01,1,",
        "3,x,2026-01-01,1,1");
    lake.sql(
        "CREATE HISTORY h FROM EVENTS FILES '"
            + in
            + "' KEY (id) AS OF t PRECEDENCE (a, b ASC, _line)");
    csv(
        "b.csv",
        "id,v,t,a,b",
        "1,z,2026-01-01,10,20",
        "2,y,2026-01-01,1,7",
        "3,y,2026-01-01,1,1",
        "3,y,2026-01-01,1,1",
        "3,z,2026-01-01,1,1");
    lake.refresh();
    assertThat(rows("SELECT v FROM h ORDER BY id")).containsExactly("y", "y", "z");
    lake.track(again().type("a", Type.INT).type("b", Type.STRING));
    assertThat(rows("SELECT v FROM h ORDER BY id")).containsExactly("z", "y", "z");
    assertThat(rows("SHOW CREATE HISTORY h").get(0)).contains("PRECEDENCE (a, b ASC, _line)");
    verifies();
  }

  @Test
  void aTablesTextIsOrderedAsTextAndItsSnapshotsKeepBothColumns() {
    lake.sql(
        """
        CREATE TABLE s AS SELECT * FROM VALUES (1, 'old', '00000019', 9), (1, 'mid', '0000001A', 1), (2, 'only', '1', 1) t(id, v, lsn, seq), (SELECT DATE'2026-01-31' d);
        CREATE HISTORY h FROM SNAPSHOTS s KEY (id) AS OF d PRECEDENCE (lsn, seq);
        INSERT INTO s VALUES (1, 'new', '0000001A', 2, DATE'2026-01-31'), (2, 'loses', '1', 0, DATE'2026-01-31'); REFRESH HISTORY h""");
    assertThat(rows("SELECT v FROM h ORDER BY id")).containsExactly("new", "only");
    verifies();
  }

  @Test
  void snapshotsAreVerifiedByThePrecedenceThatTheyHad() throws IOException {
    csv("2026-01-31.csv", "id,v,a", "1,x,1", "1,y,2");
    lake.track(first().precedence("a"));
    csv("2026-02-28.csv", "id,v,a", "1,y,2", "1,z,2");
    lake.track(again().precedence("a").thenPrecedence("_line"));
    assertThat(versions()).containsExactly("1,y,2026-01-31,2026-02-28", "1,z,2026-02-28,");
    verifies();
  }
}
