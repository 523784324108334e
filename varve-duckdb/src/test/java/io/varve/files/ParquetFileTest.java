package io.varve.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Location;
import io.varve.Type;
import io.varve.files.records.Header;
import io.varve.plan.Aggregation;
import io.varve.plan.Plan;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ParquetFileTest extends ReadingTest {
  /** Written by the driver, which has types that plans do not. */
  private Path parquet(String query) throws SQLException {
    Path file = folder.resolve("in [1].parquet");
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        var statement = connection.createStatement()) {
      statement.execute("COPY (" + query + ") TO '" + file + "'");
    }
    return file;
  }

  @Test
  void wideningCopiesNothing() throws SQLException {
    Path file =
        parquet("SELECT * FROM (VALUES (7, '', [1]), (8, ' a', [])) t(\"ID\", \"A Note\", l)");
    assertThat(open(file).headers())
        .startsWith(
            new Header("id", Optional.of(Type.INT)),
            new Header("a_note", Optional.of(Type.STRING)));
    Contents contents = read(file, "a_note", "id BIGINT", "l ARRAY<INT>", "absent DATE");
    assertThat(contents.held()).isEmpty();
    assertThat(rows(contents)).containsExactly("{, 7, [1], null}", "{ a, 8, [], null}");
    assertThat(lines(contents)).containsExactly(1L, 2L);
  }

  @Test
  void otherTypesConvertExactlyOrNameTheirRow() throws SQLException {
    Path file =
        parquet(
            "SELECT * FROM (VALUES (1, 3.0::DOUBLE, '1234,5', 0.1::DOUBLE), (2, 1.5, '1', 1), (3, 4, '', NULL)) t(id, n, s, d)");
    Contents contents = read(file, "id", "n BIGINT", "s DECIMAL(9,2)", "d DECIMAL(9,2)");
    assertThat(rows(contents)).containsExactly("{1, 3, 1234.50, 0.10}", "{3, 4, null, null}");
    assertThat(lines(contents)).containsExactly(1L, 3L);
    assertOneProblem(contents, "row 2: n '1.5' does not fit BIGINT");
  }

  @Test
  void numbersAreNotSubjectToTheDecimalSeparator() throws SQLException {
    decimalSeparator = ',';
    assertThat(cleanRows(parquet("SELECT 1 id, 1.234::DOUBLE n"), "id", "n DECIMAL(9,3)"))
        .containsExactly("{1, 1.234}");
  }

  @Test
  void badRowsAreSetAsideWhole() throws SQLException {
    reject = true;
    ignored = Set.of("secret");
    Path file =
        parquet(
            "SELECT *, 's' AS secret FROM (VALUES ('7', 1.5, [1]), (NULL, 2.0, [2]), ('9', 3.0, [3]))"
                + " t(id, n, l)");
    Contents contents = read(file, "id", "n INT", "l ARRAY<INT>");
    assertThat(rows(contents)).containsExactly("{9, 3, [3]}");
    assertThat(contents.rejected().orElseThrow().scope().names())
        .containsExactly("(line)", "(reason)", "(row)", "id", "n", "l");
    assertThat(rejected(contents))
        .containsExactly(
            "{1, n '1.5' does not fit INT exactly, {\"id\":\"7\",\"n\":\"1.5\",\"l\":\"[1]\"}, 7, null, [1]}",
            "{2, the row has no value for the key id, {\"id\":null,\"n\":\"2.0\",\"l\":\"[2]\"}, null, 2, [2]}");
    assertThat(rejected(read(file, "id"))).singleElement().asString().contains("\"n\":\"2.0\"");
  }

  @Test
  void aRowWithoutAKeyIsBad() throws SQLException {
    Contents contents =
        read(parquet("SELECT if(i < 2, i, NULL) id FROM range(10) t(i)"), "id BIGINT");
    assertThat(rows(contents)).containsExactly("{0}", "{1}");
    assertOneProblem(contents, "row 3", "key id", "8 rows in all");
  }

  @Test
  void aTimeWithoutAZoneIsInTheGivenOne() throws SQLException {
    Path file = parquet("SELECT 1 id, TIMESTAMP_NS '2026-07-01 12:00:00.000001' t, '2026-01-31' s");
    assertThat(open(file).headers()).contains(new Header("t", Optional.of(Type.TIMESTAMP)));
    assertThat(open(file).timeType("t")).isEqualTo(Type.TIMESTAMP);
    assertThat(open(file).timeType("s")).isEqualTo(Type.DATE);
    assertThat(cleanRows(file, "id", "t TIMESTAMP"))
        .containsExactly("{1, 2026-07-01 12:00:00.000001}");
    zone = ZoneId.of("Europe/Berlin");
    assertThat(cleanRows(file, "id", "t TIMESTAMP"))
        .containsExactly("{1, 2026-07-01 10:00:00.000001}");
  }

  @Test
  void whatNoTypeHoldsIsRefusedUnlessIgnored() throws SQLException {
    Path file =
        parquet("SELECT 1 id, INTERVAL 1 DAY term, TIMESTAMP_NS '2026-07-01 12:00:00.000000001' t");
    assertRefused(
        file, "term is INTERVAL", "--ignore term", "finer than a microsecond", "--ignore t");
    ignored = Set.of("term", "t");
    assertThat(cleanRows(file, "id INT")).containsExactly("{1}");
  }

  @Test
  void nanosecondsAreRefusedAtAnyDepthUnlessMicrosecondsHoldThem() throws SQLException {
    String query =
        "SELECT 1 id, {'at': [TIMESTAMP_NS '%1$s']} s, CAST('%1$s+00' AS TIMESTAMPTZ_NS) z, MAP {'k': TIMESTAMP_NS '%1$s'} m";
    assertRefused(
        parquet(query.formatted("2026-07-01 12:00:00.000000001")),
        "finer than a microsecond",
        "--ignore s",
        "--ignore z",
        "--ignore m");
    assertThat(
            cleanRows(
                parquet(query.formatted("1960-07-01 12:00:00.000001")),
                "id",
                "s STRUCT<at: ARRAY<TIMESTAMP_NTZ>>"))
        .singleElement()
        .asString()
        .contains("12:00:00.000001");
  }

  @Test
  void namesThatDifferOnlyInCaseAreRefused() throws Exception {
    // The driver will not write such names, so one is changed afterwards.
    byte[] bytes = Files.readAllBytes(parquet("SELECT 1 id, {'a': [1]} s, 2 colour, 3 COLOUX"));
    String changed = new String(bytes, StandardCharsets.ISO_8859_1).replace("COLOUX", "COLOUR");
    assertRefused(
        write("twice.parquet", changed.getBytes(StandardCharsets.ISO_8859_1)),
        "'colour' and 'COLOUR'");
  }

  @Test
  void aDamagedFileIsNamed() throws Exception {
    byte[] bytes = Files.readAllBytes(parquet("SELECT i id FROM range(1000) t(i)"));
    assertRefused(write("cut.parquet", Arrays.copyOf(bytes, bytes.length / 2)), "Parquet");
    assertRefused(write("empty.parquet", new byte[0]), "Parquet");
    Arrays.fill(bytes, bytes.length - 120, bytes.length - 8, (byte) -1);
    assertRefused(write("footer.parquet", bytes), "Parquet");
  }

  @Test
  void aDamagedPageIsNamedOnceItIsLookedFor() throws Exception {
    byte[] bytes = Files.readAllBytes(parquet("SELECT 'a' || i note, i id FROM range(1000) t(i)"));
    Arrays.fill(bytes, 4, 30, (byte) -1);
    InputFile file = open(write("page.parquet", bytes));
    assertThatThrownBy(() -> file.requireIntact(session))
        .hasMessageContaining("page.parquet cannot be read as Parquet");
  }

  @Test
  void aColumnMayHaveTheNameOfTheEnginesRowNumber() throws SQLException {
    Contents contents =
        read(parquet("SELECT 1 id, 70 file_row_number"), "id", "file_row_number INT");
    assertThat(rows(contents)).containsExactly("{1, 70}");
    assertThat(lines(contents)).containsExactly(1L);
  }

  /** PyArrow wrote this file: two rows of id, a column of nulls, and a decimal of 50 digits. */
  @Test
  void theNullTypeIsNoTypeAndAWideDecimalIsNotRounded() throws Exception {
    Path file = Path.of(getClass().getResource("arrow-types.parquet").toURI());
    assertRefused(file, "wide is a decimal of 50 digits");
    ignored = Set.of("wide");
    assertThat(open(file).headers()).contains(new Header("nothing", Optional.empty()));
    assertThat(cleanRows(file, "id", "nothing DATE")).containsExactly("{1, null}", "{2, null}");
  }

  @Test
  void anyPlanConvertsInPages() throws SQLException {
    Path file =
        parquet(
            "SELECT i id, if(i = 250000, 'lots', if(i = 299999, '0,5', '1,234')) n FROM range(300000) t(i)");
    Plan rows = Plan.Scan.of(List.of(Location.of(file)), columns("id BIGINT", "n"));
    Contents contents =
        Conversion.of(session, rows, columns("n DECIMAL(9,3)", "id BIGINT"), options(), "loans");
    assertOneProblem(contents, "loans: n 'lots' is not a DECIMAL(9,3)");
    assertThat(contents.count()).isEqualTo(299_999);
    Plan groups =
        contents.rows().groupBy(List.of("n"), Aggregation.count("rows")).sortBy(List.of("n"));
    assertThat(session.query(groups).toList()).hasToString("[{0.500, 1}, {1.234, 299998}]");
  }
}
