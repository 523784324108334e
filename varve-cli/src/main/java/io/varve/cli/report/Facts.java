package io.varve.cli.report;

import io.varve.Problem;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the page shows. Its script reads these records as JSON, by the names of their components.
 * Times are text that sorts as they do.
 */
record Facts(String madeAt, List<Table> tables, Lineage lineage) {
  /**
   * A table, view or history.
   *
   * @param reason why it is stale, or how far it has come
   * @param state current, stale, overdue or failed
   * @param warnings the constraints that keep the rows which break them
   * @param batches the latest, oldest first
   */
  record Table(
      String name,
      String kind,
      boolean maintained,
      long version,
      String state,
      String reason,
      List<Problem> failure,
      List<String> sources,
      List<String> paths,
      List<String> warnings,
      List<Batch> batches,
      @Nullable Rejects rejects,
      @Nullable Past history) {}

  record Batch(
      long id,
      String startedAt,
      String status,
      @Nullable String strategy,
      @Nullable String reason,
      long added,
      long removed,
      double seconds,
      Map<String, Long> violations) {}

  /**
   * @param files those of the newest rows, and any others of the same names
   */
  record Rejects(long rows, List<Reject> newest, List<String> files) {}

  record Reject(String file, @Nullable String line, @Nullable String reason) {}

  /**
   * What a history holds.
   *
   * @param turnover the latest, oldest first
   * @param whole whether {@code turnover} reaches back to the start
   */
  record Past(
      List<String> key,
      List<String> columns,
      List<Turnover> turnover,
      boolean whole,
      List<Version> sample) {}

  record Turnover(String time, long added, long changed, long deleted) {}

  /** A value for each data column, and the times between which they held. */
  record Version(List<@Nullable String> values, String from, @Nullable String to) {}
}
