package io.varve.engine;

import io.varve.Column;
import io.varve.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A union of any number of plans, kept well within what an engine will parse. */
public final class UnionBuilder {
  private static final int MOST_PARTS = 64;

  private final List<Column> columns;
  private final Session session;
  private final List<Plan> recent = new ArrayList<>();
  private final List<Plan.Materialized> behindRecent = new ArrayList<>();

  /** The union of the earlier parts, which the engine holds in groups. */
  private @Nullable UnionBuilder earlier;

  public UnionBuilder(List<Column> columns, Session session) {
    this.columns = columns;
    this.session = session;
  }

  /** Adds rows, and takes over what the engine holds for their sake. */
  public void add(Plan rows, List<Plan.Materialized> held) {
    recent.add(rows.conformTo(columns));
    behindRecent.addAll(held);
    if (recent.size() == MOST_PARTS) {
      Plan.Materialized group = session.materialize(Plan.union(recent));
      behindRecent.forEach(session::release);
      behindRecent.clear();
      recent.clear();
      earlier = earlier == null ? new UnionBuilder(columns, session) : earlier;
      earlier.add(group, List.of(group));
    }
  }

  public boolean isEmpty() {
    return earlier == null && recent.isEmpty();
  }

  public Plan all() {
    return isEmpty()
        ? Plan.empty(columns)
        : Plan.union(levels().flatMap(level -> level.recent.stream()).toList());
  }

  /** What {@link #all} reads from. */
  public List<Plan.Materialized> materialized() {
    return levels().flatMap(level -> level.behindRecent.stream()).toList();
  }

  private Stream<UnionBuilder> levels() {
    return earlier == null ? Stream.of(this) : Stream.concat(earlier.levels(), Stream.of(this));
  }
}
