package io.varve.files.options;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnNamesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          GICS Sub-Industry | gics_sub_industry
          __Rate (%)__      | rate
          TITLE             | title
          Größe             | größe
          Cafe\u0301        | café
          नाम पता           | नाम_पता
          客户 编号         | 客户_编号
          "); DROP x; --    | drop_x
          %                 | ''
          """)
  void normalises(String header, String name) {
    assertThat(ColumnNames.of(header)).isEqualTo(name);
    assertThat(ColumnNames.of(name)).isEqualTo(name);
  }

  @Test
  void suggestsOnlyWhatIsClose() {
    List<String> names = List.of("loan_id", "colour", "x");
    assertThat(ColumnNames.closest("colur", names)).contains("colour");
    assertThat(ColumnNames.closest("id", names)).contains("loan_id");
    assertThat(ColumnNames.closest("y", names)).isEmpty();
  }
}
