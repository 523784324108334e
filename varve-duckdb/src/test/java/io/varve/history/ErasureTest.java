package io.varve.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Option;
import io.varve.Refresh;
import io.varve.Type;
import io.varve.VarveException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ErasureTest extends LakeFixture {
  /** The kind of source, the erased key's values in each kind of state, and views on top. */
  @ParameterizedTest
  @ValueSource(strings = {"SNAPSHOTS", "EVENTS"})
  void noFileHoldsTheErasedValues(String kind) throws IOException, SQLException {
    lake.sql(
        """
        CREATE TABLE s (id STRING, colour STRING, note STRING, n STRING, fix INT, seen DATE);
        INSERT INTO s VALUES
          ('secret key', 'secret red', 'secret a', '1', 0, DATE '2026-01-31'), ('secret key', 'secret loser', NULL, '1', -1, DATE '2026-01-31'),
          ('secret key', 'secret red', 'secret squashed', '1', 5, DATE '2026-02-28'), ('secret key', 'secret reject', NULL, 'x', 0, DATE '2026-03-31'),
          ('secret stranger', 'secret too', NULL, 'x', 0, DATE '2026-03-31');
        INSERT INTO s SELECT id, 'tan', 'b', '2', 0, seen FROM (SELECT DISTINCT seen FROM s), (VALUES ('p'), ('q'), ('r'), ('t'), ('u')) AS k(id);
        CREATE HISTORY h FROM %s s KEY (id) AS OF seen PRECEDENCE fix COMPARE * EXCEPT (note)
          OPTIONS (type = 'n=INT', bad_rows = reject, deletion_vectors = true);
        FREEZE HISTORY h;
        CREATE MATERIALIZED VIEW v TBLPROPERTIES (delta.enableDeletionVectors = true) REFRESH POLICY INCREMENTAL STRICT
          AS SELECT id, max(colour) AS colour FROM h GROUP BY id;
        CREATE MATERIALIZED VIEW w TBLPROPERTIES (delta.enableDeletionVectors = true) AS SELECT DISTINCT id, colour FROM v
        """
            .formatted(kind));
    assertThat(filesWithSecrets())
        .map(file -> file.getName(0).toString())
        .contains("h", "h_rejects", "v", "w");

    lake.sql(
        """
        ALTER HISTORY h ERASE WHERE colour = 'secret red'; ALTER HISTORY h ERASE WHERE id = 'secret stranger';
        INSERT INTO s VALUES ('secret key', 'secret again', NULL, '1', 0, DATE '2026-04-30'), ('secret key', 'secret', NULL, 'x', 0, DATE '2026-04-30')
        """);
    lake.refresh();
    lake.sql("VACUUM h RETAIN 0 HOURS; VACUUM v RETAIN 0 HOURS; VACUUM w RETAIN 0 HOURS");

    assertThat(filesWithSecrets()).isEmpty();
    assertThat(messages).anyMatch(message -> message.contains("not taken out of the sources: s"));
    assertThat(rows("SELECT count(*) FROM w")).containsExactly("5");
    // A snapshot that has only erased keys still says that the others are gone.
    assertThat(rows("SELECT count(*) FROM h WHERE isactive"))
        .containsExactly(kind.equals("EVENTS") ? "5" : "0");
    verifies();
    lake.sql("DELETE FROM s WHERE id LIKE 'secret%'; REFRESH HISTORY h");
  }

  @Test
  void aConditionOnOtherColumnsErasesOnlyKeysWithSuchAVersion() throws IOException {
    csv("2026-01-31.csv", "id,n", "7,1", "8,2", "9,");
    csv("2026-02-28.csv", "id,n", "7,x", "9,");
    lake.track(
        first()
            .type("n", Type.INT)
            .option(Option.BAD_ROWS, "reject")
            .option(Option.DELETE_MARKERS, "true"));
    lake.sql("ALTER HISTORY h ERASE WHERE n IS NULL");
    assertThat(rows("SELECT DISTINCT id FROM h ORDER BY id")).containsExactly("7", "8");
    assertThat(messages).anyMatch(message -> message.contains("2026-02-28.csv"));
    verifies();
    refused(again().type("id", Type.INT), VarveException.Kind.USAGE, "erased keys");
  }

  @Test
  void mostKeysNeedForceAndADryRunCountsThem() throws IOException {
    numbered("2026-01-31.csv", "id,v", 100, i -> "a");
    numbered("2026-02-28.csv", "id,v", 100, i -> i <= 10 ? "b" : "a");
    lake.track(first());
    String erase = "ALTER HISTORY h ERASE WHERE id <> '7'";
    refused(erase, VarveException.Kind.DATA, "99 keys and 108 versions", "100 keys", "FORCE");

    List<Path> before = tableFiles();
    lake.preview(erase + " PURGE").close();
    assertThat(messages).anyMatch(each -> each.matches(".*99 keys and 108 versions.*needs FORCE"));
    assertThat(tableFiles()).isEqualTo(before);

    lake.sql(erase + " FORCE");
    assertThat(messages).contains("erased 99 keys and 108 versions of h");
    numbered("2026-03-31.csv", "id,v", 101, i -> "b");
    lake.refresh();
    assertThat(messages).anyMatch(each -> each.contains("kept out 99 rows of erased keys"));
    assertThat(rows("SELECT id FROM h WHERE isactive")).containsExactlyInAnyOrder("7", "101");
  }

  @Test
  void aFewKeysNeedNoForce() throws IOException {
    numbered("2026-01-31.csv", "id,v", 19, i -> "a");
    lake.track(first());
    lake.sql("ALTER HISTORY h ERASE WHERE v = 'a'");
    assertThat(rows("SELECT * FROM h")).isEmpty();
  }

  @Test
  void aRejectWhoseKeyWasUnreadableGoesWithItsOwner() throws IOException, SQLException {
    csv("2026-01-31.csv", "id,email", "1,ann@example.com", "2,secret@example.com");
    csv("2026-02-28.csv", "id,email", "1,ann@example.com", "2x,secret@example.com", "x,other");
    lake.track(first().type("id", Type.INT).option(Option.BAD_ROWS, "reject"));
    lake.sql("ALTER HISTORY h ERASE WHERE id = 2 PURGE");
    assertThat(filesWithSecrets()).isEmpty();
    assertThat(rows("SELECT line FROM h_rejects")).containsExactly("4");
  }

  @Test
  void purgeFirstFeedsAHistoryOfItsCommitsAndNamesIt() throws IOException, SQLException {
    twoPeople();
    lake.sql(
        """
        CREATE MATERIALIZED VIEW v AS SELECT id, email FROM h WHERE isactive;
        CREATE HISTORY s FROM COMMITS v KEY (id)
        """);
    csv("2026-02-28.csv", "id,email", "1,b", "2,secret");
    lake.sql("REFRESH HISTORY h; REFRESH MATERIALIZED VIEW v");
    csv("2026-03-31.csv", "id,email", "1,c", "2,secret");
    lake.sql("REFRESH HISTORY h; ALTER HISTORY h ERASE WHERE id = '2' PURGE");

    assertThat(filesWithSecrets()).isEmpty();
    assertThat(messages).anyMatch(each -> each.matches("these histories .*own copy.*: s"));
    csv("2026-04-30.csv", "id,email", "1,d");
    lake.refresh();
    assertThat(rows("SELECT email, isactive FROM s"))
        .containsExactlyInAnyOrder("a,false", "b,false", "c,false", "d,true", "secret,false");
  }

  @Test
  void aStrictViewGoesOnIncrementallyAfterAPurge() throws IOException {
    twoPeople();
    lake.sql(
        """
        CREATE MATERIALIZED VIEW v REFRESH POLICY INCREMENTAL STRICT AS SELECT id, email FROM h;
        CREATE MATERIALIZED VIEW w REFRESH POLICY INCREMENTAL STRICT AS SELECT count(*) AS n FROM v;
        ALTER HISTORY h ERASE WHERE id = '2' PURGE
        """);
    csv("2026-02-28.csv", "id,email", "1,b");
    assertThat(lake.refresh()).allMatch(each -> each.strategy() == Refresh.Strategy.INCREMENTAL);
    assertThat(rows("SELECT n FROM w")).containsExactly("2");
  }

  @Test
  void aPurgeSaysWhatItCouldNotReachAndIsFinishedByRunningItAgain()
      throws IOException, SQLException {
    twoPeople();
    lake.sql(
        """
        CREATE TABLE s AS SELECT '1' AS n;
        CREATE MATERIALIZED VIEW v AS SELECT email, CAST(n AS INT) AS n FROM h, s;
        UPDATE s SET n = 'x'
        """);
    String purge = "ALTER HISTORY h ERASE WHERE id = '2' PURGE";
    assertThatThrownBy(() -> lake.sql(purge)).hasMessageContaining("may still be in v");
    assertThat(filesWithSecrets()).isNotEmpty().allMatch(file -> file.startsWith("v"));
    lake.sql("UPDATE s SET n = '2'; " + purge);
    assertThat(filesWithSecrets()).isEmpty();
  }

  @Test
  void vacuumKeepsTheLogWhileItKeepsAVersionFromBeforeTheErasure() throws IOException {
    twoPeople();
    lake.sql("ALTER HISTORY h ERASE WHERE id = '2'; VACUUM h");
    assertThat(rows("SELECT count(*) FROM h VERSION AS OF 0")).containsExactly("2");
  }

  @Test
  void aProtectedLogIsCutAtItsProtectedVersion() throws IOException, SQLException {
    csv("2026-01-31.csv", "id,email", "1,a", "2,secret");
    lake.track(first().option(Option.DELETION_VECTORS, "true"));
    lake.sql("ALTER HISTORY h ERASE WHERE id = '2'");
    csv("2026-02-28.csv", "id,email", "1,b");
    lake.refresh();
    lake.sql("ALTER HISTORY h SET OPTIONS (deletion_vectors = false); VACUUM h RETAIN 0 HOURS");

    assertThat(filesWithSecrets()).isEmpty();
    assertThat(rows("SHOW TBLPROPERTIES h"))
        .contains("delta.requireCheckpointProtectionBeforeVersion,4");
    assertThat(tableFiles())
        .map(file -> file.getFileName().toString())
        .contains("00000000000000000004.checkpoint.parquet")
        .noneMatch(name -> name.matches("0{19}[0-3]\\..*"));
    verifies();
  }

  private void twoPeople() throws IOException {
    csv("2026-01-31.csv", "id,email", "1,a", "2,secret");
    lake.track(first());
  }

  /** All but those of the table {@code s}. */
  private List<Path> filesWithSecrets() throws IOException, SQLException {
    return Traces.in(folder.resolve("lake"), "s").of(List.of("secret"));
  }
}
