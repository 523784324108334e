package io.varve.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Column;
import io.varve.Type;
import io.varve.plan.Exprs;
import io.varve.plan.Plan;
import io.varve.plan.Plan.Join.Kind;
import io.varve.plan.Plans;
import io.varve.plan.VolatileFunction;
import io.varve.sql.lex.Lexer;
import io.varve.sql.lex.Token;
import io.varve.sql.resolve.Tables;
import io.varve.sql.syntax.Query;
import io.varve.sql.syntax.TableReference;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The shapes of plans. What queries answer is tested with an engine. */
class QueryCompilerTest {
  private static final Tables TABLES =
      new Tables() {
        @Override
        public Optional<Plan.Source> find(String name, OptionalLong version) {
          List<Column> columns =
              Stream.of("k", "x", "Unused").map(c -> new Column(c, Type.INT)).toList();
          return Optional.of(name.toLowerCase(Locale.ROOT))
              .filter(names()::contains)
              .map(found -> new Plan.Source(found, version, columns));
        }

        @Override
        public List<String> names() {
          return List.of("a", "b", "s.c");
        }
      };

  private static Plan compile(String query) {
    return QueryCompiler.compile(Lexer.tokens(query), TABLES);
  }

  private static <T extends Plan> List<T> nodes(String query, Class<T> kind) {
    return Plans.nodes(compile(query)).stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  @Test
  void namesOutputsByColumnAliasOrText() {
    assertThat(
            compile(
                    "SELECT DISTINCT a.K, x AS `y z`, (k+1) *  2, CAST(x AS STRING), nvl(k, 1), * EXCEPT (k, x) FROM a")
                .scope()
                .names())
        .containsExactly("K", "y z", "(k+1) * 2", "x", "nvl(k, 1)", "Unused");
  }

  @Test
  void passesSchemasAndVersionsToTheTables() {
    assertThat(nodes("SELECT s.c.k, c.x FROM S.C VERSION AS OF 3, a", Plan.Source.class))
        .map(source -> source.name() + " " + source.version().orElse(-1))
        .containsExactly("s.c 3", "a -1");
  }

  @Test
  void putsFiltersOnTablesAndPrunesAboveThem() {
    String query = "SELECT v.k FROM (SELECT * FROM a) v, b WHERE v.k = b.k AND v.x > 1 AND b.x > 2";
    assertThat(nodes(query, Plan.Filter.class))
        .hasSize(2)
        .allMatch(filter -> filter.input() instanceof Plan.Source);
    assertThat(nodes(query, Plan.Join.class).get(0).scope().names()).containsExactly("k", "k");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 1 FROM a, b, s.c WHERE a.k = c.k AND b.k = c.x",
        "SELECT 1 FROM a, b WHERE (a.k = b.k AND a.x = 1) OR (b.x = 2 AND a.k = b.k)",
        "SELECT 1 FROM a WHERE k IN (SELECT k FROM b)",
        "SELECT (SELECT sum(x) FROM b WHERE b.k = a.k) FROM a"
      })
  void joinsOnEqualitiesAndReadsEachTableOnce(String query) {
    assertThat(nodes(query, Plan.Join.class))
        .hasSize(nodes(query, Plan.Source.class).size() - 1)
        .allMatch(join -> Exprs.conjuncts(join.on()).stream().anyMatch(Exprs::isEquality));
  }

  @Test
  void turnsExistsIntoSemiAndAntiJoins() {
    String exists = "EXISTS (SELECT * FROM b WHERE b.k = a.k AND b.x <> a.x)";
    assertThat(nodes("SELECT k FROM a WHERE " + exists + " AND NOT " + exists, Plan.Join.class))
        .map(Plan.Join::kind)
        .containsExactly(Kind.SEMI, Kind.ANTI);
  }

  @Test
  void keepsANamedQueryShared() {
    assertThat(
            nodes(
                "WITH w AS (SELECT k, max(x) m FROM a GROUP BY k) SELECT l.k FROM w l, w r WHERE l.k = r.m AND r.k > 1",
                Plan.Aggregate.class))
        .hasSize(1);
  }

  @Test
  void drawsARandomNumberOnce() {
    assertThat(
            Plans.nodes(compile("SELECT r, r + 1 FROM (SELECT rand() AS r FROM a) WHERE r < 0.5"))
                .stream()
                .flatMap(node -> Plans.expressions(node).stream())
                .flatMap(expr -> Exprs.parts(expr).stream()))
        .filteredOn(part -> Exprs.isCall(part, VolatileFunction.RAND))
        .hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT k FROM a ORDER BY x + 1",
        "SELECT k * 2 FROM (SELECT k + 1 AS k FROM a ORDER BY x)",
        "WITH w AS (SELECT * FROM a) SELECT k FROM w UNION SELECT 1 ORDER BY -k"
      })
  void sortsUnderAtMostOneProjection(String query) {
    Plan plan = compile(query);
    assertThat(plan instanceof Plan.Project project ? project.input() : plan)
        .isInstanceOf(Plan.Sort.class);
  }

  @Test
  void keepsRowsOfConstantsInOneOperator() {
    assertThat(
            compile(
                "VALUES "
                    + "(1, NULL, DATE '2026-01-31'), (2.5, 'a', NULL), ".repeat(2000)
                    + "(0, '', NULL)"))
        .isInstanceOfSatisfying(
            Plan.Values.class, values -> assertThat(values.rows()).hasSize(4001));
  }

  @Test
  void keepsALongListOfRowsInOneOperatorForEachShape() {
    String rows =
        IntStream.range(0, 1000)
            .mapToObj(i -> "(%1$d, array(%1$d), upper('%1$d')), (%1$d + 1, NULL, '')".formatted(i))
            .collect(joining(", "));
    assertThat(nodes("VALUES " + rows, Plan.Values.class))
        .map(values -> values.rows().size())
        .containsExactly(1000, 1000);
  }

  @Test
  void limitsNesting() {
    assertThat(
            compile("SELECT * FROM (".repeat(64) + "SELECT k FROM a" + ")".repeat(64))
                .scope()
                .names())
        .containsExactly("k");
    assertThatThrownBy(() -> compile("SELECT " + "(".repeat(10_000) + "1" + ")".repeat(10_000)))
        .hasMessageContaining("column 72: the query is nested more than 64 levels deep");
  }

  @Test
  void pointsToTheTokenThatMadeUpOnesStandFor() {
    Token written = Lexer.tokens("\n  DELETE").get(0);
    Query query =
        Query.Select.allOf(written, new TableReference.Table(List.of(written.standingFor("s.cc"))));
    assertThatThrownBy(() -> QueryCompiler.compile(query, TABLES))
        .hasMessageContainingAll("line 2, column 3: there is no table s.cc", "did you mean s.c?");
  }
}
