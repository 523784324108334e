package io.varve.history;

import static io.varve.VarveException.Kind.DATA;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Time;
import io.varve.Track;
import io.varve.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What counts as delivered for a time that was retracted or skipped. */
class RedeliveryTest extends LakeFixture {
  private static final String JAN = "DATE '2026-01-31'";
  private static final String FEB = "DATE '2026-02-28'";
  private static final String OLD =
      "(1, 'a', 1, "
          + JAN
          + "), (2, 'a', 1, "
          + JAN
          + "), (1, 'b', 2, "
          + FEB
          + "), (9, 'x', 2, "
          + FEB
          + ")";
  private static final String SECOND = "(2, 'a', 3, " + FEB + ")";

  private void retractFebruary(String source, String clauses) {
    lake.sql(
        "CREATE TABLE s (id INT, v STRING, ver INT, d DATE); INSERT INTO s VALUES "
            + OLD
            + "; CREATE MATERIALIZED VIEW w AS SELECT * FROM s; CREATE HISTORY h FROM SNAPSHOTS "
            + source
            + " KEY (id) AS OF d "
            + clauses
            + "; ALTER HISTORY h RETRACT "
            + FEB);
  }

  @ParameterizedTest
  @CsvSource({"accept, '1,b 2,a 9,x'", "skip, '1,a 2,a'"})
  void theUserDecidesOnceTheSourcesChangeIsGone(String option, String rows) throws IOException {
    retractFebruary("s", "");
    lake.sql(
        "INSERT INTO s VALUES %s; INSERT OVERWRITE s SELECT * FROM s; VACUUM s RETAIN 0 HOURS"
            .formatted(SECOND));
    refused("REFRESH HISTORY h", DATA, "is gone", "accept = '2026-02-28'", "skip = '2026-02-28'");
    lake.sql("ALTER HISTORY h SET OPTIONS (" + option + " = '2026-02-28')");
    assertThat(open()).containsExactly(rows.split(" "));
    verifies();
  }

  @Test
  void aSourceThatWasMadeAgainMaySkipWhatWasRetracted() throws IOException {
    retractFebruary("s", "");
    lake.sql("CREATE TABLE s2 AS TABLE s; INSERT INTO s2 VALUES " + SECOND);
    String again = "CREATE OR REPLACE HISTORY h FROM SNAPSHOTS s2 KEY (id) AS OF d";
    refused(again, DATA, "skip = '2026-02-28'");
    lake.sql(again + " OPTIONS (skip = '2026-02-28')");
    assertThat(open()).containsExactly("1,a", "2,a");
  }

  private List<String> open() {
    return rows("REFRESH HISTORY h; SELECT id, v FROM h WHERE isactive ORDER BY id");
  }

  @ParameterizedTest
  @ValueSource(strings = {"VERSION ver", "OPTIONS (ignore = ver)"})
  void appendedRowsAreTheWholeDeliveryEvenIfAccepted(String clauses) {
    retractFebruary("s", clauses);
    lake.sql(
        "INSERT INTO s VALUES " + SECOND + "; ALTER HISTORY h SET OPTIONS (accept = '2026-02-28')");
    assertThat(open()).containsExactly("2,a");
    lake.sql("DELETE FROM s WHERE ver = 2; INSERT INTO s VALUES (3, 'c', 4, " + FEB + ")");
    assertThat(open()).containsExactly("2,a", "3,c");
    verifies();
  }

  @Test
  void anOverwriteDeliversTheRowsThatStayTheSameToo() {
    retractFebruary("s", "OPTIONS (ignore = ver)");
    lake.sql("INSERT OVERWRITE s VALUES " + OLD + ", " + SECOND);
    assertThat(open()).containsExactly("1,b", "2,a", "9,x");
  }

  @Test
  void soDoesARewriteOverTwoRuns() {
    retractFebruary("s", "OPTIONS (ignore = ver)");
    lake.sql("DELETE FROM s WHERE id = 9; REFRESH HISTORY h; INSERT INTO s VALUES " + SECOND);
    assertThat(open()).containsExactly("1,b", "2,a");
  }

  @Test
  void aViewsChangeDoesNotSayWhetherOldRowsBelong() throws IOException {
    retractFebruary("w", "OPTIONS (ignore = ver)");
    refused(
        "INSERT INTO s VALUES " + SECOND + "; REFRESH HISTORY h",
        DATA,
        "id=1",
        "accept = '2026-02-28'");
    lake.sql("ALTER HISTORY h SET OPTIONS (accept = '2026-02-28')");
    assertThat(open()).containsExactly("1,b", "2,a", "9,x");
  }

  @Test
  void norDoesANewVersionOfSomeRows() throws IOException {
    retractFebruary("s", "VERSION ver");
    refused("UPDATE s SET v = 'c', ver = 3 WHERE v = 'b'; REFRESH HISTORY h", DATA, "id=9");
    lake.sql("DELETE FROM s WHERE id = 9");
    assertThat(open()).containsExactly("1,c");
  }

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false"})
  void aFileThatGrowsDoesNotBringThemBack(boolean events, boolean skip) throws IOException {
    List<String> lines = new ArrayList<>(List.of("id,v,t", "1,1,2026-01-31", "1,2,2026-02-28"));
    Path file = Files.write(in.resolve("all.csv"), lines);
    Track first = (events ? first().events() : first()).asOfColumn("t");
    lake.track(skip ? first.skip(Time.parse("2026-02-28")) : first);
    if (!skip) {
      lake.sql("ALTER HISTORY h RETRACT " + FEB);
    }
    lake.track(again().type("v", Type.INT));
    lines.add("1,1,2026-03-31");
    Files.write(file, lines);
    lake.track(again());
    assertThat(versions()).containsExactly("1,1,2026-01-31,");

    lake.track(again().accept(Time.parse("2026-02-28")));
    assertThat(rows("SELECT v FROM h ORDER BY validfrom")).containsExactly("1", "2", "1");
    lake.sql("ALTER HISTORY h RETRACT " + FEB);
    lines.set(2, "1,3,2026-02-28");
    Files.write(file, lines);
    lake.track(again());
    assertThat(rows("SELECT v FROM h ORDER BY validfrom")).containsExactly("1", "3", "1");
    verifies();
  }

  @Test
  void aDefinitionThatIsRunAgainNeitherSkipsACorrectionNorTakesBackARetraction()
      throws IOException {
    csv("2026-01-31.csv", "id,v", "1,a");
    csv("2026-02-28.csv", "id,v");
    csv("2026-03-31.csv", "id,v", "1,wrong");
    String deploy =
        "CREATE OR REPLACE HISTORY h FROM SNAPSHOTS FILES '"
            + in
            + "' KEY (id) OPTIONS (skip = '2026-02-28', accept = '2026-03-31'";
    lake.sql(deploy + "); ALTER HISTORY h RETRACT '2026-03-31'");
    csv("2026-02-28.csv", "id,v", "1,b");
    lake.sql(deploy + ")");
    assertThat(versions()).containsExactly("1,a,2026-01-31,");
    lake.sql(deploy + ", max_delete_share = 0.5)");
    assertThat(versions()).containsExactly("1,a,2026-01-31,2026-02-28", "1,b,2026-02-28,");
  }

  @Test
  void aFileCorrectedInPlaceTakesAllItsPerValuesWithIt() throws IOException {
    csv("2026-01-31.csv", "id,r", "1,east", "3,typo", "4,tpyo");
    lake.track(first().per("r"));
    csv("2026-01-31.csv", "id,r", "1,east", "3,west");
    refused(again(), DATA, "--replace");
    lake.track(again().replace());
    assertThat(versions()).containsExactly("1,east,2026-01-31,", "3,west,2026-01-31,");
    verifies();
  }
}
