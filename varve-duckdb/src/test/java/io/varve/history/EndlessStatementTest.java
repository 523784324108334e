package io.varve.history;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * An interrupt ends each kind of statement that the engine runs. None of these would end by itself.
 */
class EndlessStatementTest extends LakeFixture {
  private static final String ENDLESS =
      "SELECT max(a.id * b.id % (c.id + 1)) AS n FROM many a, many b, many c";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "…",
        "INSERT INTO t …",
        "MERGE INTO t USING (…) s ON t.n = s.n WHEN MATCHED THEN DELETE",
        "CREATE MATERIALIZED VIEW v (CONSTRAINT c CHECK (n > 0)) AS …"
      })
  void changesNothing(String statement) throws Exception {
    lake.sql("CREATE TABLE many AS SELECT * FROM range(100000); CREATE TABLE t AS SELECT 1L AS n");
    isCancelled(() -> lake.sql(statement.replace("…", ENDLESS)));
    assertThat(rows("TABLE t")).containsExactly("1");
  }
}
