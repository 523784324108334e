package io.varve.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Explanation;
import io.varve.Lake;
import io.varve.Location;
import io.varve.Settings;
import io.varve.engine.Engine;
import io.varve.engine.EngineProvider;
import io.varve.engine.Session;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.storage.Storage;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.ServiceLoader;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What {@code explain} prints for a history is what the next refresh runs. */
class RefreshProgramTest extends LakeFixture {
  private static final String ROWS =
      "INSERT INTO s VALUES (7, '%s', %d, DATE '%s'), (8, 'tan', %2$d, DATE '%3$s')";

  /** The plans that the engine was asked to print, and those that it was asked to evaluate. */
  private final List<Plan> printed = new ArrayList<>();

  private final List<Plan> evaluated = new ArrayList<>();

  @BeforeEach
  void watchTheEngine() {
    lake.close();
    Location root = Location.of(folder.resolve("lake"));
    EngineProvider engine = ServiceLoader.load(EngineProvider.class).findFirst().orElseThrow();
    lake =
        Lake.open(
            root, Settings.defaults(), watching(EngineProvider.class, engine), Storage.of(root));
    lake.sql("CREATE TABLE s (id INT, colour STRING, ver INT, seen DATE)");
  }

  private <T> T watching(Class<T> type, T real) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (arguments != null
              && arguments[0] instanceof Plan plan
              && !method.getName().equals("release")) {
            (method.getReturnType() == String.class ? printed : evaluated).add(plan);
          }
          try {
            Object result = method.invoke(real, arguments);
            return result instanceof Engine engine
                ? watching(Engine.class, engine)
                : result instanceof Session session ? watching(Session.class, session) : result;
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  @Test
  void eventsRunEveryPrintedQueryInOrder() throws IOException {
    lake.sql(
        ROWS.formatted("red", 1, "2026-01-31") + "; " + ROWS.formatted("ash", 1, "2026-03-31"));
    lake.sql("CREATE HISTORY h FROM EVENTS s KEY (id) AS OF seen VERSION ver");
    lake.sql(ROWS.formatted("sky", 2, "2026-02-28"));
    assertThat(explainThenRefresh())
        .containsExactly(
            "complete_through",
            "position",
            "position",
            "read",
            "incoming",
            "first_time",
            "known",
            "fresh",
            "resolve",
            "resolve",
            "touched",
            "transitions",
            "intervals");
    assertThat(versions()).hasSize(4);
  }

  @Test
  void aLaterSnapshotRunsTheSecondQueryOfEachPairAndALateOneTheFirst() throws IOException {
    csv("2026-01-31.csv", "id,colour", "7,red", "8,tan");
    lake.track(first());
    csv("2026-03-31.csv", "id,colour", "7,ash", "8,tan");
    assertThat(explainThenRefresh())
        .containsExactly(
            "not boundary",
            "boundary",
            "not boundary",
            "not touched",
            "not intervals",
            "intervals");
    csv("2026-02-28.csv", "id,colour", "7,sky", "8,tan");
    assertThat(explainThenRefresh())
        .containsExactly(
            "boundary", "not boundary", "not boundary", "touched", "intervals", "not intervals");
    assertThat(versions()).hasSize(4);
  }

  @Test
  void oneCommitClosesTheOpenVersionsAndSeveralRunTheGeneralQueries() throws IOException {
    lake.sql(ROWS.formatted("red", 1, "2026-01-31"));
    lake.sql("CREATE HISTORY h FROM COMMITS s KEY (id); UPDATE s SET colour = 'ash' WHERE id = 7");
    assertThat(explainThenRefresh())
        .containsExactly(
            "not boundary",
            "not boundary",
            "not boundary",
            "boundary",
            "not touched",
            "not intervals",
            "intervals");
    lake.sql("UPDATE s SET colour = 'sky' WHERE id = 7; DELETE FROM s WHERE id = 8");
    assertThat(explainThenRefresh())
        .containsExactly(
            "not boundary",
            "not boundary",
            "boundary",
            "not boundary",
            "touched",
            "intervals",
            "not intervals");
  }

  @Test
  void aNewColumnIsInThePrintedSqlBeforeItIsLoaded() throws IOException {
    csv("2026-01-31.csv", "id,colour", "7,red");
    lake.track(first());
    csv("2026-02-28.csv", "id,colour,shade", "7,red,dark");
    List<Explanation.Stage> stages = lake.explain("h").stages();
    assertThat(stages.get(0).sql()).contains("1 new file: 2026-02-28.csv");
    assertThat(stages.get(3).sql()).contains("shade", "It needs the result of boundary");
  }

  @Test
  void aRefreshThatWouldBeRefusedAtOnceHasNoSteps() {
    lake.sql(
        "CREATE HISTORY g FROM COMMITS s KEY (id) OPTIONS (bad_rows = 'reject'); DROP TABLE g_rejects; CREATE TABLE g_rejects (n INT)");
    Explanation explanation = lake.explain("g");
    assertThat(explanation.reason()).contains("g_rejects exists");
    assertThat(explanation.stages()).isEmpty();
  }

  /**
   * For each printed query the name of its step, after "not" if the refresh did not run it next.
   */
  private List<String> explainThenRefresh() throws IOException {
    List<Path> files = tableFiles();
    printed.clear();
    evaluated.clear();
    List<String> steps = new ArrayList<>();
    for (Explanation.Stage stage : lake.explain("h").stages()) {
      for (String step : stage.sql().split("\\n\\n(?=-- )", -1)) {
        String sql = step.replaceAll("(?m)^--.*\\n?", "");
        steps.addAll(
            Collections.nCopies(
                sql.isEmpty() ? 0 : sql.split(";\\n").length,
                step.substring(3, step.indexOf(':'))));
      }
    }
    assertThat(evaluated).isEmpty();
    assertThat(tableFiles()).isEqualTo(files);
    assertThat(printed).hasSameSizeAs(steps);

    lake.refresh();
    int position = 0;
    for (int i = 0; i < steps.size(); i++) {
      Plan query = printed.get(i);
      OptionalInt found =
          IntStream.range(position, evaluated.size())
              .filter(
                  at ->
                      Plans.nodes(evaluated.get(at)).stream()
                          .anyMatch(node -> isRunAs(query, node)))
              .findFirst();
      position = found.orElse(position);
      steps.set(i, (found.isPresent() ? "" : "not ") + steps.get(i));
    }
    return steps;
  }

  /** A name stands for any rows, and the executor drops the parts that read none. */
  private static boolean isRunAs(Plan query, Plan run) {
    List<Plan> inputs = Plans.inputs(query);
    List<Plan> theirs = Plans.inputs(run);
    if (query instanceof Plan.Placeholder) {
      return true;
    } else if (query.tag() == run.tag()
        && Plans.expressions(query).equals(Plans.expressions(run))
        && inputs.size() == theirs.size()
        && IntStream.range(0, inputs.size()).allMatch(i -> isRunAs(inputs.get(i), theirs.get(i)))) {
      return true;
    }
    return query instanceof Plan.Join join
        ? join.kind() == Plan.Join.Kind.ANTI && isRunAs(join.left(), run)
        : query instanceof Plan.Union && inputs.stream().anyMatch(input -> isRunAs(input, run));
  }
}
