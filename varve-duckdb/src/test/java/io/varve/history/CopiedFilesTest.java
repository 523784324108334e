package io.varve.history;

import static io.varve.VarveException.Kind.DATA;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.varve.VarveException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** COPY INTO takes each file once, wherever it goes and whatever becomes of the table. */
class CopiedFilesTest extends LakeFixture {
  private List<String> copy(String options) {
    return rows("COPY INTO t FROM '" + in + "' " + options + "; SELECT * FROM t ORDER BY ALL");
  }

  private void archive(String name) throws IOException {
    Files.move(in.resolve(name), Files.createDirectories(in.resolve("archive")).resolve(name));
  }

  @ParameterizedTest
  @ValueSource(strings = {"t", "v", "t VERSION AS OF 1"})
  void aTableMadeFromItselfRemembersItsFiles(String source) throws IOException {
    csv("a.csv", "id", "1");
    lake.sql("CREATE TABLE t (id INT)");
    copy("");
    csv("b.csv", "id", "2");
    copy("");
    lake.sql(
        "CREATE MATERIALIZED VIEW v AS SELECT * FROM t; CREATE OR REPLACE TABLE t AS SELECT CAST(id AS BIGINT) AS id FROM "
            + source);
    assertThat(copy("")).containsExactly("1", "2");
    lake.sql("CREATE OR REPLACE TABLE t (id BIGINT)");
    assertThat(copy("")).containsExactly("1", "2");
  }

  @Test
  void aMovedFileIsPassedOverAndFreesItsName() throws IOException {
    csv("a.csv", "id", "1");
    lake.sql("CREATE TABLE t (id INT)");
    copy("");
    archive("a.csv");
    assertThat(copy("")).containsExactly("1");
    csv("a.csv", "id", "2");
    assertThat(copy("")).containsExactly("1", "2");
    csv("again/a.csv", "id", "2");
    assertThat(copy("")).containsExactly("1", "2", "2");
    assertThat(messages).anyMatch(message -> message.contains("again/a.csv as"));
  }

  @Test
  void aChangedFileIsRefusedAndTheNextStepDoublesNothing() throws IOException {
    csv("a.csv", "id", "1");
    csv("b.csv", "id", "5");
    lake.sql("CREATE TABLE t (id INT)");
    copy("");
    archive("a.csv");
    csv("a.csv", "id", "2");
    String next =
        catchThrowableOfType(VarveException.class, () -> copy("")).problems().get(0).next();
    assertThat(next).contains("exclude = 'in/a.csv'");
    assertThat(copy("OPTIONS (exclude = 'in/a.csv')")).containsExactly("1", "5");
    lake.sql("DELETE FROM t WHERE id = 1; " + next.substring(next.indexOf("COPY INTO")));
    assertThat(copy("")).containsExactly("2", "5");
    csv("a.csv", "id", "1");
    refused("COPY INTO t FROM '" + in + "'", DATA, "has changed");
  }

  @Test
  void foldersAreColumnsUnlessTheyAreTheTimeOrTheGivenPath() throws IOException {
    Path east = csv("dt=2026-01-31/region=east/a.csv", "id", "1");
    lake.sql("CREATE TABLE t (id INT, region STRING); CREATE TABLE days (id INT, dt DATE)");
    copy("");
    refused(
        "COPY INTO days FROM '" + in + "'",
        DATA,
        "has region, which days lacks",
        "ignore = 'region'");
    assertThat(rows("COPY INTO days FROM '" + east.getParent() + "'; SELECT * FROM days"))
        .containsExactly("1,2026-01-31");
    Files.delete(east);
    csv("dt=2026-01-31/region=west/a.csv", "id", "1");
    assertThat(copy("")).containsExactly("1,east", "1,west");
  }

  @Test
  void quotesAndHeadersAreReadAsForAHistory() throws IOException {
    csv("a.csv", "id,_id,note", "1,x,\"12\\\" pipe\"");
    lake.sql("CREATE TABLE t (id INT, other STRING, note STRING)");
    assertThat(copy("OPTIONS (escape = '\\', rename = '_id=other')"))
        .containsExactly("1,x,12\" pipe");
  }

  @Test
  void aStructsFieldsAreFoundByName() throws SQLException, IOException {
    parquet("a.parquet", "SELECT {zip: 150, city: 'Oslo'} AS a");
    assertThat(
            rows(
                "CREATE TABLE t (a STRUCT<city: STRING, zip: BIGINT>); COPY INTO t FROM '"
                    + in
                    + "'; SELECT a.city, a.zip FROM t"))
        .containsExactly("Oslo,150");
    parquet("b.parquet", "SELECT {town: 'Bern', zip: 3000} AS a");
    refused("COPY INTO t FROM '" + in + "'", DATA, "a.town");
    parquet("b.parquet", "SELECT {zip: 3000} AS a");
    refused("COPY INTO t FROM '" + in + "'", DATA, "no field a.city");
  }
}
