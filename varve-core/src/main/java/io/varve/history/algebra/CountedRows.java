package io.varve.history.algebra;

import static java.util.Objects.requireNonNull;

import io.varve.Row;
import io.varve.Time;
import io.varve.engine.Session;
import io.varve.history.definition.HistorySchema;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * A plan with its row count, usually for the rows of one time.
 *
 * @param held the materialized rows that the plan reads, which are released with it
 * @param mixed whether some may be observations of another kind than {@code SEEN}
 */
public record CountedRows(Plan rows, long count, List<Plan.Materialized> held, boolean mixed) {
  public static CountedRows of(Plan rows, long count) {
    return new CountedRows(rows, count, List.of(), false);
  }

  public static CountedRows of(Plan.Materialized rows, boolean mixed) {
    return new CountedRows(rows, rows.rows(), List.of(rows), mixed);
  }

  public static CountedRows union(List<CountedRows> parts) {
    return new CountedRows(
        Plan.union(parts.stream().map(CountedRows::rows).toList()),
        parts.stream().mapToLong(CountedRows::count).sum(),
        parts.stream().flatMap(part -> part.held().stream()).toList(),
        parts.stream().anyMatch(CountedRows::mixed));
  }

  /** Splits the observations by time. The results last as long as the session. */
  public NavigableMap<Time, CountedRows> byTime(Session session) {
    NavigableMap<Time, CountedRows> byTime = byTime(rows, mixed, session);
    if (byTime.size() > 1) {
      // They read from a sorted copy.
      release(session);
    }
    return byTime;
  }

  /** Splits observations that have not been counted by time. */
  public static NavigableMap<Time, CountedRows> byTime(Plan rows, boolean mixed, Session session) {
    List<String> time = List.of(ObservationColumns.TIME);
    List<Row> groups = session.query(rows.groupBy(time, Aggregation.count("(rows)"))).toList();
    // Sorted, so that the engine finds each time's rows without reading the others.
    Plan all = groups.size() > 1 ? session.materialize(rows.sortBy(time)) : rows;
    Expr.Ref column = all.ref(ObservationColumns.TIME);
    NavigableMap<Time, CountedRows> byTime = new TreeMap<>();
    for (Row group : groups) {
      Plan its = all.filter(column.equalTo(new Expr.Literal(group.get(0), column.type())));
      byTime.put(
          HistorySchema.time(group.get(0)),
          new CountedRows(its, (Long) requireNonNull(group.get(1)), List.of(), mixed));
    }
    return byTime;
  }

  public void release(Session session) {
    held.forEach(session::release);
  }
}
