package io.varve.program;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Column;
import io.varve.Row;
import io.varve.Settings;
import io.varve.Type;
import io.varve.engine.Session;
import io.varve.engine.run.LazyEngine;
import io.varve.engine.run.LazySession;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProgramExecutorTest {
  private static final List<Column> KEY = List.of(new Column("k", Type.BIGINT));

  private final LazyEngine engine = new LazyEngine(Settings.defaults());
  private final LazySession run = engine.start();
  private BoundTables tables = BoundTables.NONE;
  private final ProgramBuilder program = new ProgramBuilder();

  /** The SQL of each plan that reached the engine. */
  private final List<String> statements = new ArrayList<>();

  @AfterEach
  void close() {
    run.close();
    engine.close();
  }

  private static Plan keys(Long... values) {
    return Plan.Values.of(KEY, Stream.of(values).map(value -> Row.of(KEY, value)).toList());
  }

  private <T> T execute(Step<T> result) {
    Session recording =
        (Session)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Session.class},
                (proxy, method, arguments) -> {
                  statements.add(run.session().toSql((Plan) arguments[0]));
                  return method.invoke(run.session(), arguments);
                });
    return ProgramExecutor.run(program.build(result), () -> recording, tables);
  }

  private Step<List<String>> rows(Plan plan) {
    return program.action(
        "read",
        "Read.",
        List.of(plan),
        List.of(),
        inputs ->
            run.session().query(inputs.plan(0)).toList().stream()
                .map(Row::toString)
                .sorted()
                .toList());
  }

  @Test
  void aStepWhoseInputIsEmptyRunsNoStatement() {
    Plan none = program.materialize("none", "Filter.", keys(1L).filter(Expr.of(false)));
    Plan joined =
        program.materialize(
            "joined",
            "Join.",
            keys(1L).joinMatching(Plan.Join.Kind.SEMI, none, List.of("k")).groupBy(List.of("k")));
    Plan count = Plan.union(List.of(joined, none)).groupBy(List.of(), Aggregation.count("n"));

    assertThat(execute(rows(count))).containsExactly("{0}");
    assertThat(statements).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"1000000, 2", "1000, 1"})
  void aJoinOnMeasuredKeysIsFilteredByTheirRangeIfItReadsLargeFiles(long bytes, int count) {
    Plan rows = keys(10L, 20L, 30L, null);
    tables =
        new BoundTables() {
          @Override
          public Plan bind(Plan plan) {
            return Plans.rewrite(plan, node -> node instanceof Plan.Source ? rows : node);
          }

          @Override
          public long bytes(Plan.Source table) {
            return bytes;
          }
        };
    Plan measured = program.measureKeys("keys", "Measure.", keys(20L, null, 40L));
    Plan found =
        program.materialize(
            "found",
            "Join.",
            new Plan.Source("t", OptionalLong.empty(), rows.columns())
                .joinMatching(Plan.Join.Kind.SEMI, measured, List.of("k")));

    assertThat(execute(rows(found))).containsExactly("{20}", "{null}");
    assertThat(statements)
        .filteredOn(sql -> sql.contains("min(") || sql.contains("JOIN"))
        .hasSize(count);
    assertThat(statements)
        .filteredOn(sql -> sql.matches("(?s).*WHERE .*20.*<=.*40.*"))
        .hasSize(count - 1);
  }

  @Test
  void whatIsPrintedIsWhatRuns() {
    Plan first = program.materialize("step", "Group.", keys(1L, 1L).groupBy(List.of("k")));
    Step<List<String>> last =
        rows(
            program.materialize(
                "step", "Count.", first.groupBy(List.of(), Aggregation.count("n"))));
    List<String> printed = ProgramPrinter.print(program.build(last), run.session());
    assertThat(statements).isEmpty();

    assertThat(execute(last)).containsExactly("{1}");
    assertThat(printed.get(0)).isEqualTo("-- step: Group.\n" + statements.get(0));
    assertThat(printed.get(1))
        .isEqualTo(
            "-- step_2: Count.\n" + statements.get(1).replaceAll("FROM \\S+ t", "FROM step t"));
  }

  @Test
  void aStepGetsOnlyWhatItSaidItNeedsAndResultsAreClosed() {
    List<String> closed = new ArrayList<>();
    Step<AutoCloseable> opened =
        program.action("open", "Open.", List.of(), List.of(), inputs -> () -> closed.add("open"));
    Step<AutoCloseable> user =
        program.action("use", "Use.", List.of(), List.of(), inputs -> inputs.get(opened));

    assertThatThrownBy(() -> execute(user)).hasMessage("use did not say that it needs open");
    assertThat(closed).containsExactly("open");
  }
}
