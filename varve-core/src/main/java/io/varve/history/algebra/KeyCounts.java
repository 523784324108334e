package io.varve.history.algebra;

import static java.util.Objects.requireNonNull;

import io.varve.Row;
import io.varve.Time;
import io.varve.engine.Session;
import io.varve.history.definition.HistorySchema;
import io.varve.history.definition.SystemColumns;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** How many keys a history has over time. */
public final class KeyCounts {
  private KeyCounts() {}

  /**
   * Counts the keys that the chosen versions have at each time at which one of them starts or ends.
   */
  public static NavigableMap<Time, Long> of(
      Versions versions, UnaryOperator<Plan> choice, Session session) {
    SystemColumns systemColumns = versions.schema().systemColumns();
    Plan rows = choice.apply(versions.where(systemColumns.isVersion(versions.row())));
    NavigableMap<Time, Long> keys = new TreeMap<>();
    for (String bound : List.of(systemColumns.from(), systemColumns.to())) {
      boolean starts = bound.equals(systemColumns.from());
      Expr counts =
          rows.ref(bound)
              .isNotNull()
              .and(starts ? Expr.of(true) : rows.ref(systemColumns.active()).not());
      for (Row group :
          session
              .query(rows.filter(counts).groupBy(List.of(bound), Aggregation.count("(rows)")))
              .toList()) {
        long count = (Long) requireNonNull(group.get(1));
        keys.merge(HistorySchema.time(group.get(0)), starts ? count : -count, Long::sum);
      }
    }
    long total = 0;
    for (Map.Entry<Time, Long> each : keys.entrySet()) {
      total += each.getValue();
      each.setValue(total);
    }
    return keys;
  }

  public static long keysAt(NavigableMap<Time, Long> keyCounts, Time time) {
    return Optional.ofNullable(keyCounts.floorEntry(time)).map(Map.Entry::getValue).orElse(0L);
  }
}
