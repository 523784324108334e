package io.varve.conformance;

import java.util.Map;
import java.util.Properties;
import org.junit.platform.suite.api.AfterSuite;
import org.junit.platform.suite.api.BeforeSuite;
import org.junit.platform.suite.api.SelectClasses;
import org.junit.platform.suite.api.Suite;

/**
 * The embedded engine's contract and property tests, on Spark. {@code -Dseeds} and {@code
 * -Dqueries} run more of them.
 */
@Suite
@SelectClasses(
    names = {
      "io.varve.engine.SessionTest",
      "io.varve.view.RandomViewsTest",
      "io.varve.history.HistoryPropertyTest"
    })
final class SparkEngineTest {
  private static final Map<String, String> PROPERTIES =
      Map.of("varve.engine", "spark", "seeds", "1", "queries", "6");
  private static Properties before;

  private SparkEngineTest() {}

  @BeforeSuite
  static void switchToSpark() {
    Object unused = Spark.session();
    before = (Properties) System.getProperties().clone();
    PROPERTIES.forEach(System.getProperties()::putIfAbsent);
  }

  @AfterSuite
  static void switchBack() {
    PROPERTIES.keySet().stream()
        .filter(key -> !before.containsKey(key))
        .forEach(System::clearProperty);
  }
}
