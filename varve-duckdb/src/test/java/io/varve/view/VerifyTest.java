package io.varve.view;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Verification;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What verify compares, and what it allows for rounding. A source's file is swapped behind its log,
 * for one of the same rows in another order, or of other rows.
 */
class VerifyTest extends ViewFixture {
  /** In this order the sum is 0, since 1e16 + 1 is 1e16. */
  private static final String ROWS = "(1, 1e16), (1, 1e0), (1, -1e16), (2, 5e0), (2, 1e0)";

  private static final String REORDERED = "(1, 1e16), (1, -1e16), (1, 1e0), (2, 5e0), (2, 1e0)";

  /** Far less than the first group's rounding, but in the second. */
  private static final String CHANGED = "(1, 1e16), (1, -1e16), (1, 1e0), (2, 5e0), (2, 1.001e0)";

  @BeforeEach
  void fill() {
    lake.sql("CREATE TABLE t AS SELECT * FROM VALUES " + ROWS + " AS r(k, x)");
  }

  private Verification verifyWith(String rows) throws IOException {
    lake.sql(
        "DROP TABLE IF EXISTS other; CREATE TABLE other AS SELECT * FROM VALUES "
            + rows
            + " AS r(k, x)");
    Files.copy(dataFile("other"), dataFile("t"), StandardCopyOption.REPLACE_EXISTING);
    closeLake();
    openLake();
    return lake.verify("v").get(0);
  }

  private Path dataFile(String table) throws IOException {
    try (Stream<Path> files = Files.walk(folder.resolve("lake").resolve(table))) {
      return files.filter(file -> file.toString().endsWith(".parquet")).findFirst().orElseThrow();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "AS SELECT k, sum(x) AS s, avg(x) AS a, stddev(x) AS d, corr(x, x) AS c FROM t GROUP BY k",
        "AS SELECT k, CAST(1000 * sum(x) AS STRING) AS s FROM t GROUP BY k HAVING sum(x) > 0",
        "AS SELECT k, x, sum(x) OVER (PARTITION BY k) AS s FROM t",
        "AS SELECT named_struct('s', sum(s)) AS n FROM (SELECT sum(x) AS s FROM t GROUP BY k)",
        "REFRESH POLICY FULL AS SELECT sum(x) AS s, k FROM t GROUP BY k"
      })
  void sumsThatCancelPassAndOtherRowsDoNot(String definition) throws IOException {
    lake.sql("CREATE MATERIALIZED VIEW v " + definition);
    List<String> stored = rows("TABLE v");

    assertThat(verifyWith(REORDERED))
        .isEqualTo(new Verification("v", "its query at t@0", List.of()));
    assertThat(rows(definition.substring(definition.indexOf("SELECT")))).isNotEqualTo(stored);
    assertThat(verifyWith(CHANGED).passed()).isFalse();
  }

  @Test
  void withoutStateItSaysWhatItCannotTell() throws IOException {
    lake.sql(
        "CREATE MATERIALIZED VIEW v REFRESH POLICY FULL AS SELECT k FROM t GROUP BY k HAVING sum(x) > 0");
    Verification result = verifyWith(REORDERED);
    assertThat(result.passed()).isTrue();
    assertThat(result.checked()).contains("terms cancel");
  }

  @Test
  void aScalarSubqueryIsCompared() throws IOException {
    strict(
        "v",
        "SELECT k, (SELECT CAST(x AS STRING) FROM t u WHERE u.k = t.k AND x > 0 AND x < 2) AS s FROM t");
    assertThat(verifyWith(REORDERED))
        .isEqualTo(new Verification("v", "its query at t@0", List.of()));
    assertThat(verifyWith(CHANGED).passed()).isFalse();
  }

  @Test
  void theFirstOfSomeDoublesIsNoRounding() throws IOException {
    strict("v", "SELECT k, last(x) AS l FROM t GROUP BY k");
    Verification result = verifyWith(REORDERED);
    assertThat(result.passed()).isTrue();
    assertThat(result.checked()).contains("more than one right answer");
  }
}
