package io.varve.history;

import static java.util.Objects.requireNonNull;

import io.varve.Row;
import io.varve.Time;
import io.varve.engine.Session;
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
record Population(Plan rows, long count, List<Plan.Held> held, boolean mixed) {
  static Population of(Plan rows, long count) {
    return new Population(rows, count, List.of(), false);
  }

  static Population of(Plan.Held rows, boolean mixed) {
    return new Population(rows, rows.rows(), List.of(rows), mixed);
  }

  static Population union(List<Population> parts) {
    return new Population(
        Plan.union(parts.stream().map(Population::rows).toList()),
        parts.stream().mapToLong(Population::count).sum(),
        parts.stream().flatMap(part -> part.held().stream()).toList(),
        parts.stream().anyMatch(Population::mixed));
  }

  /** Splits the observations by time. The results last as long as the session. */
  NavigableMap<Time, Population> byTime(Session session) {
    NavigableMap<Time, Population> byTime = byTime(rows, mixed, session);
    if (byTime.size() > 1) {
      // They read from a sorted copy.
      release(session);
    }
    return byTime;
  }

  /** Splits observations that have not been counted by time. */
  static NavigableMap<Time, Population> byTime(Plan rows, boolean mixed, Session session) {
    List<String> time = List.of(Observed.TIME);
    List<Row> groups = session.query(rows.groupBy(time, Aggregation.count("(rows)"))).toList();
    // Sorted, so that the engine finds each time's rows without reading the others.
    Plan all = groups.size() > 1 ? session.hold(rows.sortBy(time)) : rows;
    Expr.Ref column = all.ref(Observed.TIME);
    NavigableMap<Time, Population> byTime = new TreeMap<>();
    for (Row group : groups) {
      Plan its = all.filter(column.equalTo(new Expr.Literal(group.get(0), column.type())));
      byTime.put(
          Shape.time(group.get(0)),
          new Population(its, (Long) requireNonNull(group.get(1)), List.of(), mixed));
    }
    return byTime;
  }

  void release(Session session) {
    held.forEach(session::release);
  }
}
