package io.varve.conformance;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Makes Spark the default engine for a class of tests, with few seeds. {@code -Dseeds}, {@code
 * -Druns} and {@code -Dqueries} run more.
 */
public final class OnSpark implements BeforeAllCallback, AfterAllCallback {
  private static final Map<String, String> PROPERTIES =
      Map.of("varve.engine", "spark", "seeds", "1", "runs", "3", "queries", "3");

  private final List<String> set = new ArrayList<>();

  @Override
  public void beforeAll(ExtensionContext context) {
    Object unused = Spark.session();
    PROPERTIES.forEach(
        (key, value) -> {
          if (System.getProperties().putIfAbsent(key, value) == null) {
            set.add(key);
          }
        });
  }

  @Override
  public void afterAll(ExtensionContext context) {
    set.forEach(System::clearProperty);
  }
}
