package io.varve.statement;

import static io.varve.VarveException.Kind.DATA;
import static io.varve.VarveException.Kind.USAGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Column;
import io.varve.Lake;
import io.varve.Result;
import io.varve.Row;
import io.varve.Track;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.zset.ZSet;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StatementsTest {
  @TempDir Path folder;
  private Lake lake;

  @BeforeEach
  void open() {
    lake = Lake.open(folder.resolve("lake"));
  }

  @AfterEach
  void close() {
    lake.close();
  }

  private List<String> rows(String sql) {
    return lake.sql(sql).stream().map(Row::toString).sorted().toList();
  }

  private List<String> tags(String sql) {
    List<String> tags = new ArrayList<>();
    lake.sql(sql, result -> tags.add(((Result.Done) result).tag()));
    return tags;
  }

  private void refused(String sql, VarveException.Kind kind, String... words) {
    assertThatThrownBy(() -> lake.sql(sql))
        .isInstanceOfSatisfying(
            VarveException.class, e -> assertThat(e.kind()).as(e.getMessage()).isEqualTo(kind))
        .hasMessageContainingAll(words);
  }

  @Test
  void dmlOnABag() {
    assertThat(
            tags(
                """
                CREATE TABLE t (id INT, Note STRING, tags ARRAY<ARRAY<INT>>);
                INSERT INTO t VALUES (1, 'a', array(array(1))), (1, 'a', array(array(1))), (2, NULL, NULL);
                INSERT INTO t (note, ID) SELECT 'c', 3;
                INSERT INTO t BY NAME SELECT 'd' AS note, 4 AS id;
                UPDATE t x SET x.id = id + 10, note = concat(note, id) WHERE x.id IN (SELECT min(id) FROM t);
                UPDATE t SET id = id;
                DELETE FROM t WHERE note <> 'a1' AND id < 4;
                """))
        .containsExactly(
            "CREATE TABLE",
            "INSERT 0 3",
            "INSERT 0 1",
            "INSERT 0 1",
            "UPDATE 2",
            "UPDATE 5",
            "DELETE 1");
    assertThat(rows("SELECT * FROM t"))
        .containsExactly("{11, a1, [[1]]}", "{11, a1, [[1]]}", "{2, null, null}", "{4, d, null}");
    assertThat(rows("SELECT count(*) FROM t VERSION AS OF 1")).containsExactly("{3}");
    assertThat(
            tags("INSERT OVERWRITE t SELECT * FROM t WHERE id = 11; DELETE FROM t; DELETE FROM t"))
        .containsExactly("INSERT 0 2", "DELETE 2", "DELETE 0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
      TRUNCATE TABLE t WHERE id = 1               # column 18: TRUNCATE removes all rows
      TRUNCATE TABLE t x                          # column 18: syntax error at x
      TRUNCATE TABLE t PARTITION (id = 1)         # PARTITION is not supported
      DELETE FROM t WHERE                         # ends too early
      DELETE FROM t LIMIT                         # ends too early
      DELETE FROM t WHERE id = 1 AND              # ends too early
      DELETE FROM t x (n) WHERE n = 1             # renaming the columns
      UPDATE t SET id = explode(array(1, 2))      # explode is not one value
      UPDATE t SET id = 3 WHERE                   # ends too early
      UPDATE t SET t.id.f = 3                     # setting a field of a struct
      INSERT OVERWRITE t PARTITION (id) SELECT 1  # PARTITION is not supported
      INSERT INTO t WITH (a = 1) SELECT 1         # WITH (options) is not supported
      INSERT INTO t VALUES (DEFAULT + 1)          # there is no column DEFAULT
      """)
  void dmlWithAClauseThatCannotBeHonouredChangesNothing(String sql, String message) {
    lake.sql("CREATE TABLE t AS VALUES (1), (2) v(id)");
    refused(sql, VarveException.Kind.USAGE, message);
    assertThat(rows("TABLE t")).containsExactly("{1}", "{2}");
  }

  @Test
  void dmlTakesKeywordsAsColumnsAndAWithClause() {
    assertThat(
            tags(
                """
                CREATE TABLE t (from INT, ok BOOLEAN);
                WITH n AS (SELECT 1 AS i) INSERT INTO t (from, ok) SELECT i, DEFAULT FROM n;
                INSERT INTO t VALUES (2, TRUE), (DEFAULT, FALSE);
                UPDATE t SET from = t.from + 10 WHERE ok IS NULL;
                DELETE FROM t WHERE (ok);
                """))
        .containsExactly("CREATE TABLE", "INSERT 0 1", "INSERT 0 2", "UPDATE 1", "DELETE 1");
    assertThat(rows("TABLE t")).containsExactlyInAnyOrder("{11, null}", "{null, false}");
  }

  @Test
  void aScriptStopsAtItsFirstErrorWhichNamesItsPlace() {
    refused(
        "CREATE TABLE t (x INT NOT NULL);\nUPDATE t SET x = 1,\n  y = 2; DROP TABLE t",
        USAGE,
        "line 3, column 3",
        "no column y");
    refused("UPDATE t SET x =\n  xx + 1", USAGE, "line 2, column 3", "xx");
    refused("INSERT INTO t VALUES (1, 2)", USAGE, "2 columns");
    refused("INSERT INTO t VALUES (1), (NULL)", DATA, "t.x is NOT NULL");
    refused("INSERT INTO t VALUES (3000000000)", DATA, "3000000000");
    refused("MERGE INTO t USING t ON true", USAGE, "no WHEN clause");
    refused("CREATE TABLE u (x MONEY)", USAGE, "column 19", "MONEY");
    refused("CREATE TABLE t (x INT)", USAGE, "exists");
    refused("ALTER TABLE t SET TBLPROPERTIES ('varve.kind' = 'history')", USAGE, "varve.kind");
    refused("CREATE TABLE u AS SELECT 1 / 0 AS x", DATA, "zero");
    assertThat(rows("SHOW TABLES")).containsExactly("{t, table}");
    assertThat(rows("SELECT * FROM t")).isEmpty();
  }

  @Test
  void schemasPartitionsAndReplacing() {
    lake.sql(
        """
        CREATE SCHEMA s; CREATE SCHEMA IF NOT EXISTS S;
        CREATE TABLE S.T (x INT NOT NULL COMMENT 'it''s x', d DATE) USING DELTA COMMENT 'c' PARTITIONED BY (D) TBLPROPERTIES (owner.team = 'a');
        INSERT INTO s.t VALUES (1, '2026-01-31'), (2, NULL);
        ALTER TABLE s.t ADD COLUMN y DECIMAL(4,1);
        UPDATE s.t SET d = DATE '2026-02-28', y = 1.25 WHERE d IS NULL
        """);
    assertThat(rows("SELECT * FROM s.t"))
        .containsExactly("{1, 2026-01-31, null}", "{2, 2026-02-28, 1.3}");
    assertThat(rows("DESCRIBE s.t"))
        .containsExactly(
            "{d, date, null, partition}",
            "{x, int, it's x, not null}",
            "{y, decimal(4,1), null, null}");
    assertThat(rows("SHOW TBLPROPERTIES s.t")).contains("{owner.team, a}");
    lake.sql("CREATE OR REPLACE TABLE s.t AS SELECT nullif(x, 1) AS x FROM s.t");
    assertThat(rows("SELECT * FROM s.t")).containsExactly("{2}", "{null}");
    refused("DROP SCHEMA s", USAGE, "not empty");
    refused("CREATE TABLE s (x INT)", USAGE, "schema");
    lake.sql("DROP TABLE s.t; DROP TABLE IF EXISTS s.t; DROP SCHEMA s");
    assertThat(folder.resolve("lake/s")).doesNotExist();
  }

  @Test
  void aLinkIsReadOnlyAndDroppingItLeavesItsTable() {
    try (Lake other = Lake.open(folder.resolve("it's other"))) {
      other.sql("CREATE TABLE t AS SELECT 1 AS x");
      lake.sql("CREATE TABLE l USING DELTA LOCATION \"" + folder.resolve("it's other/t") + "\"");
      other.sql("INSERT INTO t VALUES (2)");
      assertThat(rows("SELECT * FROM l")).containsExactly("{1}", "{2}");
      assertThat(lake.changes("l", 0, 1)).hasToString("{{2}=1}");
      for (String write : List.of("DELETE FROM l", "VACUUM l", "OPTIMIZE l")) {
        refused(write, USAGE, "read-only");
      }
      lake.sql("DROP TABLE l");
      assertThat(other.sql("SELECT * FROM t")).hasSize(2);
    }
    refused("CREATE TABLE l USING DELTA LOCATION 'nowhere'", USAGE, "no Delta table");
  }

  @Test
  void copyIntoTakesEachFileOnce() throws IOException {
    Path in = Files.createDirectory(folder.resolve("in"));
    Files.writeString(in.resolve("a.csv"), "Opened;Loan ID\n03/04/2020;7\n03/04/2020;7\n");
    lake.sql("CREATE TABLE t (Loan_ID INT, opened DATE)");
    String copy = "COPY INTO t FROM '" + in + "'";
    refused(copy, DATA, "a.csv", "03/04/2020", "date_format = 'dd/MM/yyyy'");
    assertThat(tags(copy + " OPTIONS (date_format = 'dd/MM/yyyy'); " + copy))
        .containsExactly("COPY 2", "COPY 0");
    Files.writeString(in.resolve("b.csv"), "id\n8\n");
    refused(copy, DATA, "b.csv", "loan_id", "missing_columns");
    assertThat(tags(copy + " OPTIONS (rename = 'id=loan_id', missing_columns = 'null')"))
        .containsExactly("COPY 1");
    assertThat(rows("SELECT * FROM t"))
        .containsExactly("{7, 2020-04-03}", "{7, 2020-04-03}", "{8, null}");
  }

  @Test
  void copyIntoListsEachBadRowOnce() throws IOException {
    Path file = Files.writeString(folder.resolve("it's.csv"), "id,n\n7,lots\n8,2\n");
    lake.sql("CREATE TABLE t (id INT, n INT)");
    String copy = "COPY INTO t FROM \"" + file + "\"";
    refused(copy, DATA, "line 2", "a table whose n is STRING", "bad_rows = 'reject'");
    assertThat(tags(copy + " OPTIONS (bad_rows = 'reject')")).containsExactly("COPY 1");
    assertThat(tags(copy + " OPTIONS (bad_rows = 'reject', force = true)"))
        .containsExactly("COPY 1");
    assertThat(rows("SELECT file, line, reason, row FROM t_rejects"))
        .containsExactly(
            "{" + file + ", 2, n 'lots' is not an INT, {\"id\":\"7\",\"n\":\"lots\"}}");
  }

  @Test
  void aHistoryIsQueriedAndMaintainedButNotEdited() throws IOException {
    lake.track(
        Track.of("h")
            .key("id")
            .from(Files.writeString(folder.resolve("2026-01.csv"), "id,c\n7,a\n8,a\n")));
    lake.track(
        Track.of("h").from(Files.writeString(folder.resolve("2026-02.csv"), "id,c\n7,b\n8,a\n")));
    for (String edit :
        List.of(
            "DELETE FROM h",
            "DROP TABLE h",
            "CREATE OR REPLACE TABLE h (x INT)",
            "ALTER TABLE h ADD COLUMN x INT")) {
      refused(edit, USAGE, "h is a history");
    }
    assertThat(rows("OPTIMIZE h; VACUUM h RETAIN 0 HOURS; SELECT c FROM h WHERE isactive"))
        .containsExactly("{a}", "{b}");
    assertThat(lake.verify().get(0).problems()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"INT", "ARRAY<INT>"})
  void whatIsAppliedIsWhatChanges(String type) {
    lake.sql("CREATE TABLE t (x DECIMAL(3,1), y " + type + ")");
    List<Column> columns =
        List.of(new Column("x", new Type.Decimal(3, 1)), new Column("y", Type.parse(type)));
    Row a = Row.of(columns, new BigDecimal("1.5"), type.equals("INT") ? 1 : List.of(1));
    Row b = Row.of(columns, null, null);
    ZSet<Row> first = ZSet.of(a, 3);
    ZSet<Row> second = ZSet.of(b, 1).minus(ZSet.of(a, 2));

    assertThat(
            List.of(lake.apply("t", first), lake.apply("t", second), lake.apply("t", ZSet.empty())))
        .containsExactly(1L, 2L, 2L);
    assertThat(lake.changes("t", 1, 2)).isEqualTo(second);
    assertThat(lake.changes("t", 2, 0)).isEqualTo(first.plus(second).negate());
    assertThatThrownBy(() -> lake.apply("t", second))
        .isInstanceOfSatisfying(VarveException.class, e -> assertThat(e.kind()).isEqualTo(DATA));
    assertThatThrownBy(
            () -> lake.apply("t", ZSet.of(Row.of(columns, new BigDecimal("1.55"), null), 1)))
        .hasMessageContaining("1.55");
    assertThat(ZSet.fromBag(lake.sql("SELECT * FROM t"))).isEqualTo(first.plus(second));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT r = r FROM (SELECT rand() AS r FROM range(2))",
        "SELECT a = b FROM (SELECT u AS a, u AS b FROM (SELECT uuid() AS u FROM range(2)))",
        "SELECT (SELECT r = r FROM (SELECT rand() + count(*) AS r FROM range(3) b WHERE b.id = a.id)) FROM range(2) a",
        "SELECT (SELECT count(*) + rand() FROM range(1) b WHERE b.id = a.id) BETWEEN 1 - a.id AND 2 - a.id FROM range(2) a"
      })
  void aRandomColumnHasOneValueInARow(String query) {
    assertThat(rows(query)).containsExactly("{true}", "{true}");
  }
}
