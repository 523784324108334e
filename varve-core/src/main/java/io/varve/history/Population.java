package io.varve.history;

import io.varve.engine.Session;
import io.varve.plan.Plan;
import java.util.List;

/**
 * The rows of one time.
 *
 * @param held what the engine keeps for the plan's sake
 */
record Population(Plan rows, long count, List<Plan.Held> held) {
  static Population of(Plan rows, long count) {
    return new Population(rows, count, List.of());
  }

  static Population union(List<Population> parts) {
    return new Population(
        Plan.union(parts.stream().map(Population::rows).toList()),
        parts.stream().mapToLong(Population::count).sum(),
        parts.stream().flatMap(part -> part.held().stream()).toList());
  }

  void release(Session session) {
    held.forEach(session::release);
  }
}
