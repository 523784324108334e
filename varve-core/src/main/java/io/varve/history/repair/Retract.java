package io.varve.history.repair;

import static java.util.Objects.requireNonNull;

import io.varve.Refresh;
import io.varve.Time;
import io.varve.VarveException;
import io.varve.catalog.Outcome;
import io.varve.engine.run.LazySession;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.definition.HistorySchema;
import io.varve.history.merge.EventMerger;
import io.varve.history.merge.MergeResult;
import io.varve.history.merge.SnapshotMerger;
import io.varve.history.merge.SnapshotProgram;
import io.varve.history.run.EventLog;
import io.varve.history.run.HistoryTransaction;
import io.varve.history.run.Problems;
import io.varve.history.run.RunContext;
import io.varve.history.run.StateWriter;
import io.varve.history.run.StoredObservations;
import io.varve.history.state.Ledger;
import io.varve.history.state.Ledger.Part;
import io.varve.history.state.Ledger.Passed;
import io.varve.history.state.Ledger.Slot;
import io.varve.history.state.Ledger.Standing;
import io.varve.history.state.PerValues;
import io.varve.history.state.SourcePosition;
import io.varve.history.state.StoredHistory;
import io.varve.history.validate.Arrival;
import io.varve.history.validate.WithdrawnRows;
import io.varve.plan.Plan;
import io.varve.program.BoundTables;
import io.varve.program.ProgramBuilder;
import io.varve.program.ProgramExecutor;
import io.varve.program.Step;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** RETRACT: withdraws what was observed at one time, from the ledger alone. */
public final class Retract {
  private final RunContext context;
  private final HistorySchema schema;
  private final Time time;
  private final Optional<List<@Nullable String>> per;

  private Retract(
      RunContext context, HistorySchema schema, Time time, List<@Nullable String> given) {
    this.context = context;
    this.schema = schema;
    this.time = time;
    if (!given.isEmpty() && given.size() != schema.per().size()) {
      throw VarveException.usage(
          context.name()
              + (schema.per().isEmpty()
                  ? " has no PER columns"
                  : " is PER (" + String.join(", ", schema.per()) + ")"),
          schema.per().isEmpty() ? "leave FOR out" : "give FOR a value for each");
    }
    per =
        given.isEmpty()
            ? Optional.empty()
            : Optional.of(
                PerValues.texts(
                    context
                        .session()
                        .only(PerValues.values(schema.columns(schema.per()), List.of(given))),
                    given.size()));
  }

  /**
   * Withdraws a time.
   *
   * @param per the values of the PER columns, as text; none for all
   */
  public static Outcome retract(
      StoredHistory history, Time time, List<@Nullable String> per, LazySession run) {
    RunContext context = RunContext.on(history, run);
    Retract retracting = new Retract(context, history.schema(), time, per);
    HistorySchema schema = history.schema();
    StoredObservations past = StoredObservations.of(history, context);
    try (HistoryTransaction transaction = HistoryTransaction.on(history, context)) {
      ProgramBuilder program = new ProgramBuilder();
      String purpose = "Withdraws what was observed at " + time + ".";
      Step<MergeResult> merge =
          switch (history.definition().kind()) {
            case EVENTS ->
                EventMerger.add(
                    program,
                    context,
                    schema,
                    program.action(
                        "window",
                        purpose,
                        List.of(),
                        List.of(),
                        inputs -> retracting.events(past, transaction)),
                    false);
            case SNAPSHOTS, COMMITS ->
                SnapshotProgram.add(
                    program,
                    context,
                    schema,
                    program.action(
                        "window",
                        purpose,
                        List.of(),
                        List.of(),
                        inputs -> retracting.snapshot(past, transaction)),
                    false);
          };
      MergeResult merged =
          ProgramExecutor.run(program.build(merge), run::session, BoundTables.NONE);
      merged.problems().throwIfAny();
      return transaction.publish(
          merged.edit(), merged.ledger(), Refresh.Strategy.INCREMENTAL, "retracted " + time);
    }
  }

  private EventMerger.Input events(StoredObservations past, StateWriter writer) {
    EventLog log = EventLog.of(context, schema, past, writer);
    List<Slot> slots = log.slots(time).stream().filter(slot -> isNamed(slot.per())).toList();
    Ledger ledger = withdraw(slots, () -> log.rows(run -> true), past, writer);
    return new EventMerger.Input(
        past,
        ledger,
        log,
        Plan.empty(ObservationColumns.located(schema)),
        slots,
        "retracting " + time,
        Problems.NONE);
  }

  private SnapshotMerger.Input snapshot(StoredObservations past, StateWriter writer) {
    List<Part> parts =
        Stream.ofNullable(past.snapshots().get(time))
            .flatMap(snapshot -> snapshot.parts().stream())
            .filter(part -> isNamed(part.per()))
            .toList();
    Ledger ledger =
        withdraw(
                parts.stream().map(part -> new Slot(time, part.per())).toList(),
                () -> past.observed(requireNonNull(past.snapshots().get(time))).rows(),
                past,
                writer)
            .passing(
                parts.stream()
                    .flatMap(part -> part.files().stream())
                    .map(file -> new Passed(time, file, Standing.SKIPPED))
                    .toList());
    SourcePosition position = ledger.position();
    if (position != null && position.clock() != null && past.snapshots().higherKey(time) == null) {
      ledger =
          ledger.withPosition(
              new SourcePosition(
                  position.id(),
                  position.version(),
                  null,
                  new SourcePosition.Clock(position.clock().time(), false),
                  position.readOtherwise()));
    }
    return new SnapshotMerger.Input(
        past,
        ledger,
        new TreeMap<>(Map.of(time, new Arrival.Retraction(time, parts))),
        writer,
        Problems.NONE);
  }

  private boolean isNamed(List<@Nullable String> values) {
    return per.map(values::equals).orElse(true);
  }

  private Ledger withdraw(
      List<Slot> slots, Supplier<Plan> rows, StoredObservations past, StateWriter writer) {
    if (slots.isEmpty()) {
      throw VarveException.usage(
          context.name()
              + " has observed nothing at "
              + time
              + per.map(values -> " for " + PerValues.shown(values)).orElse(""),
          "SHOW SNAPSHOTS " + context.name() + " lists the times");
    }
    return new WithdrawnRows(context, schema, past).add(past.ledger(), slots, rows, writer);
  }
}
