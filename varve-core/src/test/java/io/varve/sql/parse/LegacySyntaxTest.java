package io.varve.sql.parse;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Type;
import io.varve.plan.Plan;
import io.varve.sql.QueryCompiler;
import io.varve.sql.lex.Lexer;
import io.varve.sql.resolve.Tables;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each form that only Varve 0.1 had gives the plan of its equivalent in Spark's grammar. */
class LegacySyntaxTest {
  private static final Tables TABLES =
      new Tables() {
        @Override
        public Optional<Plan.Source> find(String name, OptionalLong version) {
          Type columns = Type.parse("STRUCT<k INT, b BOOLEAN, s STRING, d DATE, a ARRAY<INT>>");
          return Optional.of(new Plan.Source(name, version, ((Type.Struct) columns).fields()));
        }

        @Override
        public List<String> names() {
          return List.of();
        }
      };

  private static Plan compile(String query) {
    return QueryCompiler.compile(Lexer.tokens(query), TABLES);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '"',
      textBlock =
          """
      lag(k IGNORE NULLS) OVER (ORDER BY d)    # lag(k) IGNORE NULLS OVER (ORDER BY d)
      first(k IGNORE NULLS) FILTER (WHERE b)   # first(k) FILTER (WHERE b) IGNORE NULLS
      last(k RESPECT NULLS)                    # last(k)
      k IS NULL = b                            # (k IS NULL) = b
      NOT k NOT IN (1, 2) IS NOT TRUE AND b    # NOT ((k NOT IN (1, 2)) IS NOT TRUE) AND b
      b OR k BETWEEN 1 AND 2 IS TRUE           # b OR (k BETWEEN 1 AND 2) IS TRUE
      k IS NOT DISTINCT FROM 1 IS NULL         # (k <=> 1) IS NULL
      s LIKE 'a%' = FALSE                      # (s LIKE 'a%') = FALSE
      k BETWEEN 1 AND 2 <> TRUE                # (k BETWEEN 1 AND 2) <> TRUE
      b = NOT b OR b                           # b = (NOT b) OR b
      EXISTS (SELECT 1) = b                    # (EXISTS (SELECT 1)) = b
      abs(SELECT 1)                            # abs((SELECT 1))
      CASE k WHEN 1, 2 THEN s END              # CASE WHEN k IN (1, 2) THEN s END
      trim(LEADING s)                          # ltrim(s)
      rtrim('x' FROM s)                        # trim(TRAILING 'x' FROM s)
      extract('year' FROM d)                   # extract(year FROM d)
      """)
  void expressions(String legacy, String spark) {
    assertThat(compile("SELECT " + legacy + " AS v FROM t"))
        .isEqualTo(compile("SELECT " + spark + " AS v FROM t"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
      SELECT k FROM t LIMIT 1, 2               # SELECT k FROM t LIMIT 2 OFFSET 1
      SELECT k FROM t OFFSET 1 LIMIT 2         # SELECT k FROM t LIMIT 2 OFFSET 1
      SELECT count(*) FROM t GROUP BY ()       # SELECT count(*) FROM t
      SELECT k FROM t QUALIFY (b)              # SELECT k FROM t QUALIFY b
      TABLE t VERSION AS OF 1 WHERE b          # SELECT * FROM t VERSION AS OF 1 WHERE b
      VALUES (1) v(n) WHERE n > 0              # SELECT * FROM VALUES (1) v(n) WHERE n > 0
      SELECT left.k FROM t AS left, u full     # SELECT l.k FROM t l, u
      SELECT e FROM t LATERAL VIEW OUTER explode(a) v AS e JOIN u ON e = u.k # SELECT e FROM t, explode_outer(a) v (e) JOIN u ON e = u.k
      """)
  void queries(String legacy, String spark) {
    assertThat(compile(legacy)).isEqualTo(compile(spark));
  }
}
