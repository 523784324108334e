package io.varve.history;

import io.varve.Column;
import io.varve.Row;
import io.varve.Type;
import io.varve.history.Ledger.Events;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Every distinct event admitted, in runs of state files. A run that has grown to half of the one
 * before it is merged into it, so there are few; events that come in order read none of them.
 */
final class EventLog {
  /** Whether the event is the start or the end of an adopted version, which is never squashed. */
  static final String ADOPTED = "(adopted)";

  private final Work work;
  private final Shape shape;
  private final Publication publication;
  private final List<Events> runs;

  /** The rows of the runs that this run wrote, or in a dry run would have. */
  private final IdentityHashMap<Events, Plan> written = new IdentityHashMap<>();

  EventLog(Work work, Shape shape, Publication publication) {
    this.work = work;
    this.shape = shape;
    this.publication = publication;
    runs = work.draft().events;
  }

  static List<Column> columns(Shape shape) {
    List<Column> columns = Observed.columns(shape);
    columns.add(new Column(Intervals.ID, Type.STRING));
    columns.add(new Column(ADOPTED, Type.BOOLEAN));
    return columns;
  }

  Plan rows(Predicate<Events> wanted) {
    List<Plan> parts = new ArrayList<>(List.of(Plan.empty(columns(shape))));
    runs.stream().filter(wanted).forEach(run -> parts.add(rows(run)));
    return Plan.union(parts);
  }

  private Plan rows(Events run) {
    return written.getOrDefault(run, work.state(run.files(), columns(shape)));
  }

  void append(Plan events, boolean frozen) {
    write(events, frozen).ifPresent(runs::add);
    for (int i = runs.size() - 1; i > 0; i--) {
      Events earlier = runs.get(i - 1);
      Events later = runs.get(i);
      if (earlier.frozen() == later.frozen() && earlier.rows() <= 2 * later.rows()) {
        runs.remove(i);
        runs.set(
            i - 1,
            write(Plan.union(List.of(rows(earlier), rows(later))), later.frozen()).orElseThrow());
      }
    }
  }

  /** Leaves some runs with just the rows that the filter keeps. */
  void filter(Predicate<Events> affected, UnaryOperator<Plan> filter) {
    replace(affected, run -> filter.apply(rows(run)));
  }

  void replace(Predicate<Events> affected, Function<Events, Plan> rows) {
    List<Events> next =
        runs.stream()
            .flatMap(
                run ->
                    affected.test(run)
                        ? write(rows.apply(run), run.frozen()).stream()
                        : Stream.of(run))
            .toList();
    runs.clear();
    runs.addAll(next);
  }

  private Optional<Events> write(Plan events, boolean frozen) {
    Plan.Held rows = work.session().hold(events.conformTo(columns(shape)));
    if (rows.rows() == 0) {
      return Optional.empty();
    }
    Expr time = rows.ref(Observed.TIME);
    Row span =
        work.session()
            .only(
                rows.groupBy(
                    List.of(),
                    Aggregation.of("(first)", Aggregation.Kind.MIN, time),
                    Aggregation.of("(last)", Aggregation.Kind.MAX, time)));
    Events run =
        new Events(
            publication.keep(rows.sortBy(shape.keyAnd(Observed.TIME))),
            rows.rows(),
            Shape.time(span.get(0)),
            Shape.time(span.get(1)),
            frozen);
    written.put(run, rows);
    return Optional.of(run);
  }
}
