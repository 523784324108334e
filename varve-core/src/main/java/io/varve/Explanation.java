package io.varve;

import java.util.List;

/**
 * What the next refresh of a view or history would do.
 *
 * @param sql for a view, each step of the refresh: a comment that says what it does, and then its
 *     SQL, if it has any, in the engine's dialect and with names in place of files
 * @param stages for a history: window, boundary, transitions and intervals
 */
public record Explanation(
    String name, Refresh.Strategy strategy, String reason, List<String> sql, List<Stage> stages) {
  public Explanation {
    sql = List.copyOf(sql);
    stages = List.copyOf(stages);
  }

  /**
   * One stage of a history's refresh.
   *
   * @param rows how many it had in the last one
   */
  public record Stage(String name, long rows, String sql) {}
}
