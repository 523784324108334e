package io.varve;

import java.util.Map;

/**
 * A folder of definitions, for {@link Lake#deploy}.
 *
 * @param variables the text for each {@code ${name}} in its files
 * @param prune whether to drop the views that it does not define
 */
public record Deployment(
    Location folder, Map<String, String> variables, boolean prune, boolean dryRun) {
  public Deployment {
    variables = Map.copyOf(variables);
  }

  /** What happens to one table or view, and why. */
  public record Step(String name, String kind, Action action, String reason) {}

  public enum Action {
    CREATE,
    /** A view or a table from files is computed again. */
    REBUILD,
    /** A history takes a new definition, and keeps its past. */
    RESTATE,
    /** A table gains columns, or a link or a plain view is given its new meaning. */
    ALTER,
    KEEP,
    DROP
  }
}
