package io.varve.history.run;

import io.varve.Row;
import io.varve.Time;
import io.varve.Type;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.definition.HistorySchema;
import io.varve.history.state.Ledger.Events;
import io.varve.history.state.Ledger.Slot;
import io.varve.history.state.PerValues;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.table.log.Tiers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Every distinct event that was admitted, in a few runs of state files. Events that come in order
 * read none of them. Each change writes its files and returns a new log.
 */
public record EventLog(
    RunContext context, HistorySchema schema, StateWriter writer, List<Run> runs) {
  private static final Tiers TIERS = new Tiers(2, 0);

  /**
   * One run of the log.
   *
   * @param written its rows if this refresh made it, since a dry run has no files to read them from
   */
  record Run(Events events, Optional<Plan> written) {}

  /** The stored log, written anew if the history's columns need converting. */
  public static EventLog of(
      RunContext context, HistorySchema schema, StoredObservations past, StateWriter writer) {
    EventLog log =
        new EventLog(
            context,
            schema,
            writer,
            past.ledger().events().stream()
                .map(events -> new Run(events, Optional.empty()))
                .toList());
    return schema.onlyAddsColumnsTo(past.versions().schema())
        ? log
        : log.replace(events -> true, run -> past.events(List.of(run.events())));
  }

  /** What the ledger keeps of it. */
  public List<Events> events() {
    return runs.stream().map(Run::events).toList();
  }

  public Plan rows(Predicate<Events> wanted) {
    List<Plan> parts = new ArrayList<>(List.of(Plan.empty(ObservationColumns.logged(schema))));
    runs.stream().filter(run -> wanted.test(run.events())).forEach(run -> parts.add(rows(run)));
    return Plan.union(parts);
  }

  private Plan rows(Run run) {
    return run.written()
        .orElseGet(() -> context.state(run.events().files(), ObservationColumns.logged(schema)));
  }

  /** The events from a time on, of the runs that are wanted. */
  public Plan since(Time time, Predicate<Events> wanted) {
    Plan rows = rows(wanted.and(run -> run.last().compareTo(time) >= 0));
    return rows.filter(schema.literal(time).atMost(rows.ref(ObservationColumns.TIME)));
  }

  /** The PER values that have events at a time. */
  public List<Slot> slots(Time time) {
    Plan rows = rows(run -> run.covers(time));
    Expr at = new Expr.Literal(time.instant(), Type.TIMESTAMP);
    return PerValues.of(
        rows.filter(rows.ref(ObservationColumns.TIME).castTo(Type.TIMESTAMP).equalTo(at)),
        schema,
        context.session());
  }

  /** Adds a run, and merges the small ones. A frozen run is merged only with frozen ones. */
  public EventLog append(Plan events, boolean frozen) {
    List<Run> all = new ArrayList<>(runs);
    write(events, frozen).ifPresent(all::add);
    for (int end = all.size(); end > 1; ) {
      Events newest = all.get(end - 1).events();
      int start =
          TIERS.kept(
              all.subList(0, end - 1),
              run ->
                  run.events().frozen() == newest.frozen() ? run.events().rows() : Long.MAX_VALUE,
              newest.rows());
      List<Run> group = all.subList(start, end);
      if (group.size() > 1) {
        Run merged =
            write(Plan.union(group.stream().map(this::rows).toList()), newest.frozen())
                .orElseThrow();
        group.clear();
        group.add(merged);
      }
      end = start;
    }
    return new EventLog(context, schema, writer, List.copyOf(all));
  }

  /** Leaves some runs with just the rows that the filter keeps. */
  public EventLog filter(Predicate<Events> affected, UnaryOperator<Plan> filter) {
    return replace(affected, run -> filter.apply(rows(run)));
  }

  private EventLog replace(Predicate<Events> affected, Function<Run, Plan> rows) {
    return new EventLog(
        context,
        schema,
        writer,
        runs.stream()
            .flatMap(
                run ->
                    affected.test(run.events())
                        ? write(rows.apply(run), run.events().frozen()).stream()
                        : Stream.of(run))
            .toList());
  }

  private Optional<Run> write(Plan events, boolean frozen) {
    Plan.Materialized rows =
        context.session().materialize(events.conformTo(ObservationColumns.logged(schema)));
    if (rows.rows() == 0) {
      return Optional.empty();
    }
    Expr time = rows.ref(ObservationColumns.TIME);
    Row span =
        context
            .session()
            .only(
                rows.groupBy(
                    List.of(),
                    Aggregation.of("(first)", Aggregation.Kind.MIN, time),
                    Aggregation.of("(last)", Aggregation.Kind.MAX, time)));
    List<String> files = writer.write(rows.sortBy(schema.keyAnd(ObservationColumns.TIME)));
    return Optional.of(
        new Run(
            new Events(
                files,
                rows.rows(),
                HistorySchema.time(span.get(0)),
                HistorySchema.time(span.get(1)),
                frozen),
            Optional.of(rows)));
  }
}
