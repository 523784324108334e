package io.varve.history;

import io.varve.Column;
import io.varve.engine.Session;
import io.varve.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A union of any number of plans, kept well within what an engine will parse. */
final class Gathering {
  private static final int MOST_PARTS = 64;

  private final List<Column> columns;
  private final Session session;
  private final List<Plan> gathered = new ArrayList<>();
  private final List<Plan> recent = new ArrayList<>();
  private final List<Plan.Held> behindRecent = new ArrayList<>();

  Gathering(List<Column> columns, Session session) {
    this.columns = columns;
    this.session = session;
  }

  /** Adds rows, and takes over what the engine holds for their sake. */
  void add(Plan rows, List<Plan.Held> held) {
    recent.add(rows.conformTo(columns));
    behindRecent.addAll(held);
    if (recent.size() == MOST_PARTS) {
      gathered.add(session.hold(Plan.union(recent)));
      behindRecent.forEach(session::release);
      behindRecent.clear();
      recent.clear();
    }
  }

  boolean isEmpty() {
    return gathered.isEmpty() && recent.isEmpty();
  }

  Plan all() {
    return isEmpty()
        ? Plan.empty(columns)
        : Plan.union(Stream.concat(gathered.stream(), recent.stream()).toList());
  }
}
