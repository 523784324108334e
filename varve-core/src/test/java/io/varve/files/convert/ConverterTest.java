package io.varve.files.convert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Column;
import io.varve.Row;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.files.options.OptionSyntax;
import io.varve.files.options.Quoting;
import io.varve.files.options.ReadOptions;
import io.varve.files.options.ValueForms;
import io.varve.files.problems.Fault;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConverterTest {
  private static ReadOptions options(String dateFormat, Character decimalSeparator, String zone) {
    return new ReadOptions(
        Map.of(),
        Set.of(),
        true,
        false,
        false,
        UTF_8,
        Optional.ofNullable(dateFormat),
        Optional.ofNullable(decimalSeparator),
        ZoneId.of(zone),
        Set.of(),
        Optional.empty(),
        Quoting.USUAL,
        false,
        OptionSyntax.COMMAND_LINE,
        ValueForms.PLAIN);
  }

  /** Each cell's value or fault, once the column has shown all it can. */
  private static List<String> column(String type, ReadOptions options, String... cells) {
    Column column = new Column("c", Type.parse(type));
    Converter converter = new Converter(column, options);
    List<String> read;
    do {
      read =
          Stream.of(cells)
              .map(converter::ofText)
              .map(
                  value ->
                      value instanceof Fault fault
                          ? fault.toString()
                          : Row.of(List.of(column), value).text(0))
              .toList();
    } while (Converter.takeRevisions(List.of(converter)));
    return read;
  }

  private static List<String> column(String type, String... cells) {
    return column(type, ReadOptions.defaults(), cells);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          DECIMAL(18,2) | 1234,50                    | 1234.50
          DECIMAL(18,2) | 1,234.50                   | 1234.50
          DECIMAL(18,2) | 1.234,5                    | 1234.50
          DECIMAL(18,2) | 1 234,50                   | 1234.50
          DECIMAL(18,2) | 1\u202f234\u202f567        | 1234567.00
          DECIMAL(18,2) | 1'234.50                   | 1234.50
          DECIMAL(18,2) | 12,34,567.5                | 1234567.50
          DECIMAL(18,2) | (1,234.50)                 | -1234.50
          DECIMAL(18,2) | 12.5-                      | -12.50
          DECIMAL(18,2) | −.5                        | -0.50
          DECIMAL(2,2)  | 0                          | 0.00
          DECIMAL(18,1) | 2.50                       | 2.5
          DECIMAL(18,3) | 2.505                      | 2.505
          DECIMAL(18,3) | 0,505                      | 0.505
          DECIMAL(38,1) | 12345678901234567890123,5  | 12345678901234567890123.5
          INT           | 1e3                        | 1000
          INT           | +5                         | 5
          INT           | 3.0                        | 3
          INT           | 1,234,567                  | 1234567
          TINYINT       | -128                       | -128
          BIGINT        | -9223372036854775808       | -9223372036854775808
          DOUBLE        | 0.30000000000000004        | 0.30000000000000004
          DOUBLE        | 1,5E-300                   | 1.5E-300
          DOUBLE        | -0.0                       | -0.0
          DOUBLE        | -inf                       | -Infinity
          FLOAT         | 0.1                        | 0.1
          BOOLEAN       | TRUE                       | true
          BOOLEAN       | yes                        | true
          BOOLEAN       | 0                          | false
          DATE          | 25.03.2020                 | 2020-03-25
          DATE          | 3/25/2020                  | 2020-03-25
          DATE          | 04/04/2020                 | 2020-04-04
          DATE          | 2020/3/5                   | 2020-03-05
          DATE          | 20200325                   | 2020-03-25
          DATE          | 25-Mar-2020                | 2020-03-25
          DATE          | 25MAR2020                  | 2020-03-25
          DATE          | Wednesday, March 25, 2020  | 2020-03-25
          DATE          | 2020-03-25 00:00:00        | 2020-03-25
          TIMESTAMP     | 2020-03-25                 | 2020-03-25 00:00:00
          TIMESTAMP     | 2020-03-25T09:00:00+05:30  | 2020-03-25 03:30:00
          TIMESTAMP     | 2020-03-25 09:00:00.1234560 | 2020-03-25 09:00:00.123456
          TIMESTAMP     | 20200325T090000Z           | 2020-03-25 09:00:00
          TIMESTAMP     | 3/25/2020 12:05 AM         | 2020-03-25 00:05:00
          TIMESTAMP_NTZ | 25.03.2020 9:05            | 2020-03-25 09:05:00
          """)
  void takesASpellingWithOneReading(String type, String cell, String value) {
    assertThat(column(type, cell)).containsExactly(value);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INT           | 1.6                         | does not fit INT
          INT           | 2147483648                  | does not fit INT
          BIGINT        | 9223372036854775808         | does not fit BIGINT
          DECIMAL(18,2) | 0.505                       | does not fit DECIMAL(18,2)
          DECIMAL(4,2)  | 100                         | does not fit
          DOUBLE        | 9007199254740993            | does not fit
          DOUBLE        | 1e999                       | does not fit
          DOUBLE        | 1e-999                      | does not fit
          FLOAT         | 16777217                    | does not fit
          DECIMAL(18,3) | 1,234                       | --decimal-separator
          INT           | 1.000                       | --decimal-separator
          INT           | 1,23,4                      | is not an INT
          INT           | 12 34                       | is not an INT
          INT           | -                           | is not an INT
          INT           | --5                         | is not an INT
          INT           | .e5                         | is not an INT
          INT           | ,e5                         | is not an INT
          INT           | NaN                         | is not an INT
          DOUBLE        | 5%                          | is not a DOUBLE
          DOUBLE        | 1d                          | is not a DOUBLE
          BOOLEAN       | 2                           | is not a BOOLEAN
          DATE          | 03/04/2020                  | --date-format
          DATE          | 01/02/26                    | century
          DATE          | 25-Mar-20                   | century
          DATE          | 2026-02-30                  | no possible
          DATE          | 13/13/2026                  | no possible
          DATE          | 46053                       | is not a DATE
          DATE          | Mar 2020                    | is not a DATE
          DATE          | 2020-03-25 09:00:00         | has a time of day
          TIMESTAMP     | 2020-03-25 09:00:00.1234567 | finer than a microsecond
          TIMESTAMP     | 2020-03-25 09:00:00 EST     | is not a TIMESTAMP
          """)
  void refusesRatherThanRoundsOrGuesses(String type, String cell, String fault) {
    assertThat(column(type, cell)).singleElement().asString().contains(fault);
  }

  @Test
  void aLaterCellSettlesEarlierOnes() {
    assertThat(column("DATE", "03/04/2020", "25/03/2020")).startsWith("2020-04-03");
    assertThat(column("DATE", "03/04/2020", "03/25/2020")).startsWith("2020-03-04");
    assertThat(column("DECIMAL(9,3)", "1,234", "2.5")).startsWith("1234.000");
    assertThat(column("DECIMAL(9,3)", "1,234", "2,5")).startsWith("1.234");
    assertThat(column("DECIMAL(9,3)", "2.505", "2,5")).startsWith("2505.000");
    assertThat(column("INT", "1.000", "1.000.000")).startsWith("1000");
  }

  @Test
  void aColumnThatShowsBothWaysSettlesNothing() {
    assertThat(column("DATE", "25/03/2020", "03/04/2020", "03/25/2020").get(1))
        .contains("--date-format");
    assertThat(column("DECIMAL(9,3)", "2.5", "2.505", "2,5").get(1))
        .contains("--decimal-separator");
  }

  @Test
  void optionsSettleAndAreHeldTo() {
    ReadOptions options = options("dd/MM/yyyy", ',', "UTC");
    assertThat(column("DATE", options, "03/04/2020", "3/4/2020", "2020-04-03"))
        .containsOnly("2020-04-03");
    assertThat(column("DATE", options, "03/25/2020").get(0)).contains("dd/MM/yyyy");
    assertThat(column("DATE", options, "31/02/2020").get(0)).contains("no possible");
    assertThat(column("DECIMAL(9,3)", options, "1,234", "1.234"))
        .containsExactly("1.234", "1234.000");
    assertThat(column("DECIMAL(9,3)", options, "1.5").get(0)).contains("--decimal-separator");
    assertThat(column("DATE", options("d/M/y", null, "UTC"), "1/2/85").get(0)).contains("century");
  }

  @Test
  void aLocalTimeMustBeOneInstant() {
    ReadOptions berlin = options(null, null, "Europe/Berlin");
    assertThat(column("TIMESTAMP", berlin, "2026-07-01 12:00:00", "2026-07-01T10:00:00Z"))
        .containsOnly("2026-07-01 10:00:00");
    assertThat(column("TIMESTAMP", berlin, "2026-03-29 02:30:00", "2026-10-25 02:30:00"))
        .allMatch(fault -> fault.contains("clocks changed"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"dd/mm/yyyy", "dd/MM/yy", "DD/MM/YYYY", "yyyy-MM-dd hh:mm", "%d/%m/%Y", "{"})
  void refusesAPatternThatWouldMisread(String pattern) {
    assertThatThrownBy(() -> options(pattern, null, "UTC"))
        .isInstanceOf(VarveException.class)
        .hasMessageContainingAll("--date-format", pattern);
  }
}
