package io.varve.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.RefreshOption;
import io.varve.Status;
import io.varve.VarveException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tables from files. */
class FileTablesTest extends LakeFixture {
  private static final String ALL = "SELECT * FROM h ORDER BY id";

  private String create(String columns) {
    return "CREATE OR REPLACE TABLE h " + columns + " FROM FILES '" + in + "'";
  }

  @BeforeEach
  void deliver() throws IOException {
    csv("a.csv", "id,amt", "1,5");
  }

  @Test
  void oneRefreshGoesFromTheFolderToTheLastView() throws IOException {
    lake.sql(
        create("(id INT, amt INT)")
            + "; CREATE MATERIALIZED VIEW total REFRESH POLICY INCREMENTAL STRICT AS SELECT sum(amt) AS s FROM h");
    csv("2026/b.csv", "id,amt", "2,7");
    csv("a.csv", "id,amt", "1,50");
    assertThat(lake.status())
        .allMatch(Status::stale)
        .first()
        .extracting(Status::reason)
        .asString()
        .contains("2026/b.csv");
    lake.refresh();
    assertThat(rows(ALL)).containsExactly("1,50,a.csv", "2,7,2026/b.csv");
    assertThat(rows("TABLE total")).containsExactly("57");
    assertThat(lake.status()).noneMatch(Status::stale);
    List<Path> files = tableFiles();
    lake.sql(create("(id INT, amt INT)"));
    assertThat(tableFiles()).isEqualTo(files);
    verifies();
  }

  @Test
  void aMovedFileKeepsItsRowsAndFreesItsName() throws IOException {
    lake.sql(create(""));
    Files.move(in.resolve("a.csv"), Files.createDirectory(in.resolve("done")).resolve("a.csv"));
    csv("a.csv", "id,amt", "2,6");
    lake.refresh();
    assertThat(rows(ALL)).containsExactly("1,5,done/a.csv", "2,6,a.csv");
    Files.delete(in.resolve("done/a.csv"));
    lake.refresh(RefreshOption.FULL);
    csv("c.csv", "id,amt,note", "3,7,x");
    refused("REFRESH HISTORY h", VarveException.Kind.USAGE, "table");
    refused(
        create("(id INT, amt INT, note STRING)") + " OPTIONS (missing_columns = 'null')",
        VarveException.Kind.USAGE,
        "done/a.csv");
    lake.sql(create("") + " OPTIONS (missing_columns = 'null')");
    assertThat(rows(ALL)).containsExactly("1,5,,done/a.csv", "2,6,,a.csv", "3,7,x,c.csv");
  }

  @Test
  void aFileIsTakenBackWholeAndStaysOutUntilItChanges() throws IOException {
    numbered("big.csv", "id,amt", 100, i -> "1");
    lake.sql(create("(id INT, amt INT)"));
    numbered("big.csv", "id,amt", 10, i -> "1");
    assertThatThrownBy(lake::refresh).hasMessageContaining("big.csv has 10 rows now");
    for (String other :
        List.of(
            "DELETE FROM h WHERE id = 1",
            "TRUNCATE TABLE h",
            "UPDATE h SET amt = 0",
            "INSERT INTO h VALUES (1, 1, 'x')")) {
      refused(other, VarveException.Kind.USAGE, "table from files");
    }
    lake.sql("DELETE FROM h WHERE _file LIKE '%.csv'");
    lake.refresh(RefreshOption.FULL);
    assertThat(rows("SELECT _file, count(*) FROM h GROUP BY 1")).containsExactly("big.csv,10");
  }
}
