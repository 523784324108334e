package io.varve.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Column;
import io.varve.Export;
import io.varve.Lake;
import io.varve.Listener;
import io.varve.Result;
import io.varve.Row;
import io.varve.Type;
import io.varve.VarveException;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportTest {
  private static final List<Column> TEXT = List.of(new Column("v", Type.STRING));
  private static final String SIMPLE =
      """
      SELECT id, s, CAST(b AS BIGINT) b, CAST(d AS DECIMAL(38,2)) d, CAST(x AS DOUBLE) x,
        CAST(f AS FLOAT) f, CAST(day AS DATE) day, CAST(t AS TIMESTAMP) t, id = 1 AS flag,
        CAST(id AS TINYINT) tiny, CAST(-id AS DECIMAL(9,3)) small
      FROM VALUES
        (1, '=1+1', '7', '1234.50', '0.30000000000000004', '0.1', '2020-03-25', '2020-03-25 09:00:00.123'),
        (2, ' a\\n\\u0001_x0041_😀 ', '9223372036854775807', '-123456789012345678901234567890123456.78',
          'NaN', '-0.0', '1899-12-31', '1969-12-31 23:59:59.999999'),
        (3, NULL, NULL, NULL, '1.2345678901234567E19', NULL, '9999-12-31', NULL)
        AS v(id, s, b, d, x, f, day, t)
      """;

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

  private Path export(String query, String name) {
    Path file = folder.resolve(name);
    lake.sql(query, result -> Export.to(file).write(((Result.Query) result).rows()));
    return file;
  }

  private void assertReadsBack(String query, String name) {
    lake.sql("CREATE TABLE t AS SELECT * FROM (" + query + ") WHERE false");
    lake.sql("COPY INTO t FROM '" + export(query, name) + "' OPTIONS (trim = false)");
    List<Row> expected =
        lake.sql(query).stream()
            .map(
                row ->
                    Row.of(
                        row.columns(),
                        row.values().stream()
                            .map(
                                value ->
                                    name.endsWith(".csv") && "=1+1".equals(value) ? "'=1+1" : value)
                            .toArray()))
            .toList();
    assertThat(lake.sql("SELECT * FROM t")).containsExactlyInAnyOrderElementsOf(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"out.csv", "out.parquet", "out.XLSX"})
  void everyValueReadsBackEqual(String name) {
    assertReadsBack(SIMPLE, name);
  }

  @Test
  void parquetKeepsNestedValues() {
    assertReadsBack(
        "SELECT array(1, NULL) a, slice(array('x'), 1, 0) e, map('k', array(1.5)) m,"
            + " named_struct('p', X'00ff', 'q', CAST(NULL AS INT)) s,"
            + " CAST('2020-03-25 09:00:00' AS TIMESTAMP_NTZ) n",
        "out.parquet");
  }

  @Test
  void noRowsStillMakeAFile() {
    assertReadsBack("SELECT id FROM range(0)", "out.parquet");
  }

  @Test
  void aWorkbookHasTextWhereANumberOrDateWouldChange() throws IOException {
    try (ReadableWorkbook book = new ReadableWorkbook(export(SIMPLE, "out.xlsx").toFile())) {
      List<String> kinds =
          book.getFirstSheet().read().stream()
              .map(
                  row ->
                      row.stream()
                          .limit(9)
                          .map(c -> c == null ? null : c.getType())
                          .toList()
                          .toString())
              .toList();
      assertThat(kinds.subList(1, 3))
          .containsExactly(
              "[NUMBER, STRING, NUMBER, NUMBER, NUMBER, NUMBER, NUMBER, NUMBER, BOOLEAN]",
              "[NUMBER, STRING, STRING, STRING, STRING, STRING, STRING, STRING, BOOLEAN]");
    }
  }

  @Test
  void whatAFormatCannotHoldIsRefused() {
    Export book = Export.to(folder.resolve("out.xlsx"));
    assertThatThrownBy(() -> book.write(TEXT, List.of(Row.of(TEXT, "x".repeat(32_768)))))
        .hasMessageContainingAll("out.xlsx", "32,768 characters of v in row 1");
    Row empty = Row.of(TEXT, (Object) null);
    assertThatThrownBy(() -> book.write(TEXT, Collections.nCopies(1_048_576, empty)))
        .hasMessageContaining("more than 1,048,575 rows");
    assertThatThrownBy(() -> export("SELECT 1 a, 2 A", "out.parquet"))
        .hasMessageContaining("two columns named A");
    assertThatThrownBy(() -> Export.to(folder.resolve("out.xls"))).hasMessageContaining(".xlsx");
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"out.csv", "out.parquet", "out.xlsx"})
  void aFailedWriteLeavesTheOldFile(String name) throws IOException {
    Path file = Files.writeString(folder.resolve(name), "old");
    Iterable<Row> failing =
        () ->
            Stream.iterate(0, i -> i + 1)
                .map(
                    i -> {
                      if (i == 1000) {
                        throw VarveException.data("the query failed", "mend it");
                      }
                      return Row.of(TEXT, "row " + i);
                    })
                .iterator();
    assertThatThrownBy(() -> Export.to(file).write(TEXT, failing))
        .hasMessageContaining("the query failed");
    assertThat(folder.toFile().list()).containsExactly(name);
    assertThat(file).hasContent("old");
  }

  @Test
  void aSavedCsvRunsNoFormulaAndPrintedCsvIsExact() throws IOException {
    List<Column> columns = List.of(new Column("=a", Type.STRING), new Column("n", Type.DOUBLE));
    List<Row> rows =
        Stream.of("=1+1", "@x", "\tx", "\rx", "+A1", "-1+2", "-", "-5", "+1.5e3", "-1,5", "a=b")
            .map(text -> Row.of(columns, text, -1.0))
            .toList();
    List<String> notes = new ArrayList<>();
    Path file = folder.resolve("out.csv");
    Export.to(file)
        .withListener(
            new Listener() {
              @Override
              public void note(String message) {
                notes.add(message);
              }
            })
        .write(columns, rows);
    String saved =
        "'=a,n\n"
            + String.join(
                ",-1.0\n",
                "'=1+1",
                "'@x",
                "'\tx",
                "\"'\rx\"",
                "'+A1",
                "'-1+2",
                "'-",
                "-5",
                "+1.5e3",
                "\"-1,5\"",
                "a=b",
                "");
    assertThat(Files.readString(file)).isEqualTo(saved);
    assertThat(notes).singleElement().asString().startsWith("8 cells");
    StringWriter printed = new StringWriter();
    Export.csv(columns, rows, printed);
    assertThat(printed).hasToString(saved.replace("'", ""));
  }
}
