package io.varve.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Time;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code FROM COMMITS … AS OF column}. */
class DatedCommitsTest extends LakeFixture {
  private static final String SHOWN =
      "SELECT id, v, if(year(validfrom) = 2020, string(day(validfrom)), 'commit'), isactive FROM h ORDER BY id, validfrom";

  @ParameterizedTest
  @ValueSource(strings = {";", "; REFRESH HISTORY h;"})
  void aChangeIsDatedByItsColumnIfThatAdvanced(String between) {
    lake.sql(
        String.join(
            between,
            "CREATE TABLE s AS SELECT id, 'a' AS v, TIMESTAMP '2020-01-02' AS at FROM range(1, 6); CREATE HISTORY h FROM COMMITS s KEY (id) AS OF at",
            "UPDATE s SET v = 'b', at = TIMESTAMP '2020-01-05' WHERE id = 1",
            "UPDATE s SET v = 'stale' WHERE id = 2",
            "DELETE FROM s WHERE id = 3",
            "INSERT INTO s VALUES (3, 'back', TIMESTAMP '2020-01-09')",
            "UPDATE s SET at = TIMESTAMP '2020-01-07' WHERE id = 4",
            "UPDATE s SET v = 'null', at = NULL WHERE id = 4",
            "INSERT INTO s VALUES (5, 'twin', TIMESTAMP '2020-01-08')",
            "DELETE FROM s WHERE id = 5 AND v = 'a'",
            "REFRESH HISTORY h"));
    assertThat(rows(SHOWN))
        .containsExactly(
            "1,a,2,false",
            "1,b,5,true",
            "2,a,2,false",
            "2,stale,commit,true",
            "3,a,2,false",
            "3,back,commit,true",
            "4,a,2,false",
            "4,null,commit,true",
            "5,a,2,false",
            "5,twin,8,true");
    verifies();
    assertThat(rows("SHOW CREATE HISTORY h").get(0)).contains("FROM COMMITS s", "AS OF");
  }

  @Test
  void aReloadInTwoCommitsIsRefusedAndCanBeSkipped() {
    lake.sql(
        "CREATE TABLE s AS SELECT id, 'a' AS v, TIMESTAMP '2020-01-02' AS at FROM range(30); CREATE HISTORY h FROM COMMITS s KEY (id) AS OF at; TRUNCATE TABLE s; INSERT INTO s SELECT id, 'a', TIMESTAMP '2020-01-02' FROM range(29)");
    String next = problems(again()).get(0).next();
    lake.track(again().skip(Time.parse(next.replaceAll(".*skip = '([^']+)'.*", "$1"))));
    assertThat(rows("SELECT count(*), count_if(isactive) FROM h")).containsExactly("30,29");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " AS OF at"})
  void aBadRowInAnOldCommitNamesTheWayPastIt(String dated) {
    lake.sql(
        "CREATE TABLE s (id INT, at TIMESTAMP); CREATE HISTORY h FROM COMMITS s KEY (id)"
            + dated
            + "; INSERT INTO s VALUES (NULL, NULL), (1, NULL); DELETE FROM s WHERE id IS NULL");

    String next = problems(again()).get(0).next();
    assertThat(next).contains("bad_rows = 'reject'");
    lake.track(again().skip(Time.parse(next.replaceAll(".*skip = '([^']+)'.*", "$1"))));

    assertThat(rows("SELECT id FROM h")).containsExactly("1");
  }
}
