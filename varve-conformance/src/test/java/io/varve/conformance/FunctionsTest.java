package io.varve.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Settings;
import io.varve.engine.Session;
import io.varve.engine.run.LazyEngine;
import io.varve.function.Functions;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every scalar function, operator and cast against Spark, for value, type and failure. */
class FunctionsTest {
  private static final Set<String> VOLATILE =
      Set.of("current_date", "curdate", "current_timestamp", "now", "rand", "random", "uuid");

  /** These give an interval, or depend on the session. {@link RecordedResultsTest} has them. */
  private static final Set<String> IN_RECORDED_RESULTS =
      Set.of(
          "make_interval",
          "try_make_interval",
          "make_dt_interval",
          "make_ym_interval",
          "current_timezone",
          "localtimestamp");

  @Test
  void everyCaseAgreesWithSpark() {
    String only = System.getProperty("varve.functions", ".*");
    List<FunctionCase> cases =
        FunctionCase.all().stream().filter(call -> call.function().matches(only)).toList();
    List<String> failures = new ArrayList<>();
    try (LazyEngine engine = new LazyEngine(Settings.defaults());
        Session session = engine.start().session()) {
      FunctionComparison comparison = new FunctionComparison(session);
      for (FunctionCase call : cases) {
        List<String> differences = comparison.differences(call);
        if (!differences.isEmpty()) {
          failures.add(call + ": " + differences.stream().limit(3).toList());
        }
      }
      System.out.println(cases.size() + " calls, " + comparison.values() + " values");
    }
    assertThat(String.join("\n", failures)).isEmpty();
  }

  @Test
  void everyFunctionHasACase() {
    Set<String> untested = new TreeSet<>(Functions.scalarNames());
    FunctionCase.all().forEach(call -> untested.remove(call.function()));
    assertThat(untested)
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(VOLATILE.stream(), IN_RECORDED_RESULTS.stream()).toList());
  }

  @Test
  void volatileFunctionsHaveSparksTypes() throws Exception {
    try (LazyEngine engine = new LazyEngine(Settings.defaults());
        Session session = engine.start().session()) {
      Plan row = new Plan.Values(List.of(), List.of(List.of()));
      for (String name : VOLATILE) {
        Expr.Call call = (Expr.Call) Functions.call(name, List.of());
        assertThat(call.function().isVolatile()).isTrue();
        assertThat(call.type()).isEqualTo(SparkExpression.of(name + "()", List.of()).type());
        assertThat(session.only(row.project(List.of(call.as("value")))).get(0)).isNotNull();
      }
    }
  }

  @Test
  void theReferenceListsEveryFunction() throws IOException {
    Set<String> listed = new TreeSet<>();
    for (String line : Files.readAllLines(Path.of("..", "docs", "functions.md"))) {
      if (line.startsWith("| `")) {
        String names = line.substring(0, line.indexOf("` |") + 1).replace("\\", "");
        Pattern.compile("`([^`]+)`")
            .matcher(names)
            .results()
            .forEach(name -> listed.add(name.group(1)));
      }
    }
    Set<String> names = new TreeSet<>(Functions.scalarNames());
    names.addAll(Functions.aggregateNames());
    names.addAll(Functions.higherOrderNames());
    assertThat(listed).containsExactlyInAnyOrderElementsOf(names);
  }
}
