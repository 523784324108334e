package io.varve.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Option;
import io.varve.Type;
import io.varve.VarveException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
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
        .map(file -> folder.resolve("lake").relativize(file).getName(0).toString())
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

  /** Every Parquet file and manifest but the source's, masked rows and all. */
  private List<Path> filesWithSecrets() throws IOException, SQLException {
    List<Path> found = new ArrayList<>();
    try (Stream<Path> files = Files.walk(folder.resolve("lake"));
        Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        PreparedStatement search =
            duck.prepareStatement(
                "SELECT count(*) FROM read_parquet(?) t WHERE CAST(t AS VARCHAR) LIKE '%secret%'")) {
      for (Path file : files.filter(each -> !each.startsWith(folder.resolve("lake/s"))).toList()) {
        String name = file.getFileName().toString();
        if (name.endsWith(".parquet")) {
          search.setString(1, file.toString());
          try (ResultSet count = search.executeQuery()) {
            if (count.next() && count.getLong(1) > 0) {
              found.add(file);
            }
          }
        } else if (name.startsWith("manifest-") && Files.readString(file).contains("secret")) {
          found.add(file);
        }
      }
    }
    return found;
  }
}
