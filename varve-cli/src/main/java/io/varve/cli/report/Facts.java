package io.varve.cli.report;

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
   * @param batches the latest, oldest first
   */
  record Table(
      String name,
      String kind,
      long version,
      boolean stale,
      String reason,
      List<String> sources,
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

  record Rejects(long rows, List<Reject> first) {}

  record Reject(@Nullable String file, @Nullable String line, @Nullable String reason) {}

  /**
   * What a history holds.
   *
   * @param turnover the latest, oldest first
   * @param whole whether {@code turnover} reaches back to the start
   */
  record Past(
      List<String> paths,
      List<String> key,
      List<String> columns,
      List<Turnover> turnover,
      boolean whole,
      List<Version> sample) {}

  record Turnover(String time, long added, long changed, long deleted) {}

  /** A value for each data column, and the times between which they held. */
  record Version(List<@Nullable String> values, String from, @Nullable String to) {}
}
