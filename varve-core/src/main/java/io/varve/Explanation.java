package io.varve;

import java.util.List;

/**
 * What the next refresh of a view or history would do.
 *
 * @param sql for a view, the statements of a refresh in the engine's dialect, with names in place
 *     of files
 */
public record Explanation(String name, Refresh.Strategy strategy, String reason, List<String> sql) {
  public Explanation {
    sql = List.copyOf(sql);
  }
}
