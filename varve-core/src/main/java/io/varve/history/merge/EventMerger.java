package io.varve.history.merge;

import io.varve.Column;
import io.varve.Time;
import io.varve.history.algebra.ChangeEvents;
import io.varve.history.algebra.CountedRows;
import io.varve.history.algebra.Edit;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.algebra.Squash;
import io.varve.history.algebra.VersionIntervals;
import io.varve.history.definition.HistorySchema;
import io.varve.history.run.Checked;
import io.varve.history.run.EventLog;
import io.varve.history.run.Problems;
import io.varve.history.run.RunContext;
import io.varve.history.run.StoredObservations;
import io.varve.history.state.Ledger;
import io.varve.history.state.Ledger.Events;
import io.varve.history.state.Ledger.Slot;
import io.varve.history.state.PerValues;
import io.varve.history.validate.Duplicates;
import io.varve.history.validate.Frontiers;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.Weighted;
import io.varve.program.ProgramBuilder;
import io.varve.program.Step;
import io.varve.program.StepInputs;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The steps that merge events into a history. For each key that gains or loses an event, the events
 * from the earliest such time on are put after the version that was valid just before it. They are
 * then squashed, and mapped into intervals.
 */
public final class EventMerger {
  /**
   * What is to be merged.
   *
   * @param ledger the ledger so far, whose events give way to those of {@code log}
   * @param withdrawn the slots whose logged events are taken away
   * @param source what messages call the events
   * @param problems those that the run has found so far
   */
  public record Input(
      StoredObservations past,
      Ledger ledger,
      EventLog log,
      Plan arrived,
      List<Slot> withdrawn,
      String source,
      Problems problems) {
    private boolean loses(Events run) {
      return withdrawn.stream().anyMatch(slot -> run.covers(slot.time()));
    }
  }

  /**
   * The events that count.
   *
   * @param standing one event for each key and time; empty if nothing changes, or the events are
   *     refused
   * @param fresh the distinct events that the log does not have
   */
  private record Resolved(Optional<Plan> standing, Plan fresh, Problems problems) {}

  private final ProgramBuilder program;
  private final RunContext context;
  private final HistorySchema schema;
  private final Step<Input> input;
  private final boolean restate;

  private EventMerger(
      ProgramBuilder program,
      RunContext context,
      HistorySchema schema,
      Step<Input> input,
      boolean restate) {
    this.program = program;
    this.context = context;
    this.schema = schema;
    this.input = input;
    this.restate = restate;
  }

  /**
   * Adds the steps.
   *
   * @param restate whether to replay the whole log, and write all versions anew
   */
  public static Step<MergeResult> add(
      ProgramBuilder program,
      RunContext context,
      HistorySchema schema,
      Step<Input> input,
      boolean restate) {
    return new EventMerger(program, context, schema, input, restate).add();
  }

  private Step<MergeResult> add() {
    Plan arrived =
        rows(
            "arrived",
            "Takes the rows that were read.",
            ObservationColumns.located(schema),
            List.of(input),
            inputs -> inputs.get(input).arrived());
    Plan incoming =
        program.materialize(
            "incoming",
            "Keeps the observations and deletions among them.",
            ObservationColumns.real(arrived));
    Plan slots =
        rows(
            "withdrawn_times",
            "Takes the times that are replaced or retracted, if there are any.",
            PerValues.plan(List.of(), schema).columns(),
            List.of(input),
            inputs -> PerValues.plan(inputs.get(input).withdrawn(), schema));
    Plan leaving =
        rows(
            "withdrawn_events",
            "Takes the logged events of those times.",
            ObservationColumns.logged(schema),
            List.of(input),
            inputs -> {
              Input given = inputs.get(input);
              return PerValues.in(
                  Plan.Join.Kind.SEMI, given.log().rows(given::loses), given.withdrawn(), schema);
            });
    List<String> place = schema.keyAnd(ObservationColumns.TIME);
    Plan moving = Plan.union(List.of(incoming.select(place), leaving.select(place)));
    Step<Optional<Time>> first =
        program.action(
            "first_time",
            "Finds the earliest time at which an event comes or goes.",
            List.of(
                moving.groupBy(
                    List.of(),
                    Aggregation.of(
                        "(first)", Aggregation.Kind.MIN, moving.ref(ObservationColumns.TIME)))),
            List.of(),
            inputs ->
                Optional.ofNullable(inputs.session().only(inputs.plan(0)).get(0))
                    .map(HistorySchema::time));
    Plan known = known(first, moving);
    Plan staying = known.joinMatching(Plan.Join.Kind.ANTI, slots, PerValues.names(schema));
    Plan fresh =
        program.materialize(
            "fresh", "Drops the events that were sent before.", unknown(incoming, staying));
    Step<Resolved> resolved =
        program.action(
            "resolve",
            "Leaves one event for each key and time, checks that frozen history stays as it is, and counts the distinct new events.",
            List.of(
                Plan.union(List.of(located(fresh), located(staying))),
                ObservationColumns.distinct(fresh.select(ObservationColumns.names(schema)))),
            List.of(input, first),
            inputs -> resolve(inputs, inputs.get(first), known, moving));
    Plan touched = restate ? Plan.empty(schema.columns()) : touched(first, resolved, moving);
    Plan boundary =
        rows(
            "boundary",
            restate
                ? "Takes no stored version, since all events are replayed."
                : "Takes the touched versions that began before the earliest time.",
            schema.columns(),
            List.of(first),
            inputs -> {
              Plan rows = inputs.bind(touched);
              return Plans.isEmpty(rows)
                  ? rows
                  : rows.filter(
                      rows.ref(schema.systemColumns().from())
                          .lessThan(schema.literal(inputs.get(first).orElseThrow())));
            });
    Plan standing =
        rows(
            "standing",
            "Takes the events that count.",
            ObservationColumns.logged(schema),
            List.of(resolved),
            inputs ->
                inputs
                    .get(resolved)
                    .standing()
                    .orElse(Plan.empty(ObservationColumns.logged(schema))));
    Plan points =
        program.materialize(
            "transitions",
            "Keeps the events that change their key's state.",
            Squash.points(boundary, standing, schema));
    Plan versions = new VersionIntervals(schema).versions(points);
    return program.action(
        "intervals",
        restate
            ? "Logs the new events, and makes all versions from the transitions."
            : "Logs the new events, and makes the change to the versions.",
        List.of(restate ? versions : Weighted.of(versions).minus(Weighted.of(touched)).plan()),
        List.of(input, resolved),
        inputs ->
            merged(
                inputs,
                inputs.get(resolved),
                () ->
                    new Ledger.Stages(
                        count(inputs, incoming),
                        count(inputs, boundary),
                        count(inputs, points),
                        0)));
  }

  private Plan known(Step<Optional<Time>> first, Plan moving) {
    Plan logged =
        rows(
            "logged",
            restate ? "Takes all logged events." : "Takes the logged events from that time on.",
            ObservationColumns.logged(schema),
            List.of(input, first),
            inputs -> {
              EventLog log = inputs.get(input).log();
              return restate
                  ? log.rows(run -> true)
                  : inputs
                      .get(first)
                      .map(time -> log.since(time, run -> true))
                      .orElse(Plan.empty(ObservationColumns.logged(schema)));
            });
    return restate
        ? program.materialize("known", "Reads them.", logged)
        : program.materialize(
            "known",
            "Keeps those of the keys that gain or lose an event.",
            logged.joinMatching(Plan.Join.Kind.SEMI, moving, schema.key()));
  }

  private Plan touched(Step<Optional<Time>> first, Step<Resolved> resolved, Plan moving) {
    Plan stored =
        rows(
            "stored_versions",
            "Takes the versions that reach the earliest time.",
            schema.columns(),
            List.of(input, first, resolved),
            inputs ->
                inputs.get(resolved).standing().isEmpty()
                    ? Plan.empty(schema.columns())
                    : inputs
                        .get(input)
                        .past()
                        .versions()
                        .reaching(inputs.get(first).orElseThrow())
                        .conformTo(schema.columns()));
    return program.materialize(
        "touched",
        "Keeps those of the keys that gain or lose an event.",
        stored.joinMatching(Plan.Join.Kind.SEMI, moving, schema.key()));
  }

  private Resolved resolve(StepInputs inputs, Optional<Time> first, Plan known, Plan moving) {
    Input given = inputs.get(input);
    Plan none = Plan.empty(ObservationColumns.columns(schema));
    if (first.isEmpty() && !restate) {
      return new Resolved(Optional.empty(), none, Problems.NONE);
    }
    Checked<Plan> standing = standing(inputs.plan(0), given, first);
    Problems problems =
        standing.value().isEmpty() || first.isEmpty()
            ? standing.problems()
            : checkFrozen(
                given, inputs.bind(known), standing.get(), first.get(), inputs.bind(moving));
    if (!problems.isEmpty()) {
      return new Resolved(Optional.empty(), none, problems);
    }
    Plan.Materialized fresh = inputs.session().materialize(inputs.plan(1));
    boolean changes = fresh.rows() > 0 || !given.withdrawn().isEmpty() || restate;
    return new Resolved(standing.value().filter(unused -> changes), fresh, problems);
  }

  private MergeResult merged(StepInputs inputs, Resolved resolved, Supplier<Ledger.Stages> stages) {
    Input given = inputs.get(input);
    if (resolved.standing().isEmpty()) {
      return new MergeResult(
          new Edit.None(),
          given.ledger().withEvents(given.log().events()),
          0,
          given.problems().and(resolved.problems()));
    }
    EventLog log =
        given
            .log()
            .filter(
                given::loses,
                rows -> PerValues.in(Plan.Join.Kind.ANTI, rows, given.withdrawn(), schema))
            .append(resolved.fresh(), false);
    return new MergeResult(
        restate
            ? new Edit.Overwrite(inputs.plan(0))
            : new Edit.Change(new Weighted(inputs.plan(0)), false),
        given.ledger().withEvents(log.events()).withStages(stages.get()),
        inputs.session().count(resolved.fresh()),
        given.problems());
  }

  private static long count(StepInputs inputs, Plan rows) {
    Plan bound = inputs.bind(rows);
    return Plans.isEmpty(bound) ? 0 : inputs.session().count(bound);
  }

  private Plan rows(
      String name,
      String purpose,
      List<Column> columns,
      List<Step<?>> needs,
      Function<StepInputs, Plan> rows) {
    return ProgramBuilder.rowsOf(program.action(name, purpose, List.of(), needs, rows), columns);
  }

  /**
   * An event that is sent again changes nothing, and nor does one that an adopted version stands
   * for.
   */
  private Plan unknown(Plan incoming, Plan known) {
    Plan adopted = known.filter(known.ref(ObservationColumns.ADOPTED).isNotNull());
    return ObservationColumns.sameAs(
        Plan.Join.Kind.ANTI,
        ObservationColumns.sameAs(
            Plan.Join.Kind.ANTI, incoming, known, ObservationColumns.names(schema)),
        adopted,
        stated());
  }

  /** The columns that say what an event states, without its precedence. */
  private List<String> stated() {
    return schema.dataAnd(ObservationColumns.TIME, ObservationColumns.KIND);
  }

  private Plan located(Plan events) {
    return events.conformTo(
        Stream.concat(
                ObservationColumns.logged(schema).stream(),
                ObservationColumns.located(schema).stream())
            .distinct()
            .toList());
  }

  /** The one event that counts for each key and time. It refuses events that conflict. */
  private Checked<Plan> standing(Plan given, Input from, Optional<Time> first) {
    Plan events = given;
    if (context.definition().loading().given().isDebezium()) {
      Plan log = from.log().rows(run -> !restate);
      events =
          new ChangeEvents(schema, context.session())
              .withValues(
                  given,
                  log.filter(
                      first
                          .map(
                              time ->
                                  log.ref(ObservationColumns.TIME).lessThan(schema.literal(time)))
                          .orElse(Expr.of(false))));
    }
    return new Duplicates(context, schema, context.definition().loading())
        .resolve(CountedRows.of(events, 0), from.source())
        .map(resolved -> resolved.winners().rows());
  }

  private Problems checkFrozen(Input given, Plan known, Plan standing, Time first, Plan keys) {
    if (given.log().events().stream()
        .noneMatch(run -> run.frozen() && run.last().compareTo(first) >= 0)) {
      return Problems.NONE;
    }
    Plan before = standing(located(known), given, Optional.of(first)).value().orElse(known);
    Plan altered =
        Weighted.of(standing.select(stated()))
            .minus(Weighted.of(before.select(stated())))
            .consolidate()
            .plan();
    Plan frozen =
        given
            .log()
            .since(first, Events::frozen)
            .joinMatching(Plan.Join.Kind.SEMI, keys, schema.key());
    return new Frontiers(context, schema, given.ledger().freeze())
        .checkEvents(altered, frozen, given.source());
  }
}
