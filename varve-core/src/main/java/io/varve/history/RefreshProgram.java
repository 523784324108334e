package io.varve.history;

import io.varve.Refresh.Strategy;
import io.varve.catalog.Outcome;
import io.varve.history.algebra.ChangeEvents;
import io.varve.history.algebra.Edit;
import io.varve.history.algebra.Squash;
import io.varve.history.algebra.Versions;
import io.varve.history.definition.Definition;
import io.varve.history.definition.HistorySchema;
import io.varve.history.merge.EventMerger;
import io.varve.history.merge.MergeResult;
import io.varve.history.merge.SnapshotMerger;
import io.varve.history.merge.SnapshotProgram;
import io.varve.history.repair.Adopt;
import io.varve.history.run.EventLog;
import io.varve.history.run.HistoryTransaction;
import io.varve.history.run.LedgerScrub;
import io.varve.history.run.RejectedRows;
import io.varve.history.run.RunContext;
import io.varve.history.run.StateWriter;
import io.varve.history.run.StoredObservations;
import io.varve.history.source.HistorySource;
import io.varve.history.source.HistorySource.Reading;
import io.varve.history.source.ObservationReader;
import io.varve.history.state.Ledger;
import io.varve.history.state.StoredHistory;
import io.varve.history.validate.Window;
import io.varve.history.validate.WithdrawnRows;
import io.varve.plan.Plan;
import io.varve.program.Program;
import io.varve.program.ProgramBuilder;
import io.varve.program.Step;
import io.varve.text.Words;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Builds the program of one refresh: read the source, merge what is new, and commit. Building it
 * touches no row.
 *
 * @param whyFull why all versions are written anew, if they are
 * @param changesSettings whether the definition or a table property changes, which needs a commit
 */
record RefreshProgram(
    RunContext context,
    HistorySchema schema,
    HistorySource source,
    HistorySource.Columns columns,
    Optional<Adopt> adoption,
    Optional<String> whyFull,
    boolean changesSettings) {

  Program<Outcome> build(Supplier<HistoryTransaction> start, Map<String, String> tableProperties) {
    ProgramBuilder program = new ProgramBuilder();
    Step<HistoryTransaction> begin =
        program.action(
            "begin",
            "Starts the transaction.",
            List.of(),
            List.of(),
            inputs -> {
              HistoryTransaction transaction = start.get();
              tableProperties.forEach(transaction.delta()::setProperty);
              return transaction;
            });
    Step<StoredObservations> past =
        program.action(
            "history",
            adoption.isPresent()
                ? "Checks and converts the adopted versions."
                : "Takes the stored versions and the ledger.",
            List.of(),
            List.of(),
            inputs -> past());
    Step<Reading> read = source.addSteps(program, schema, columns, past);
    List<Step<?>> needs = List.of(begin, past, read);
    String purpose = "Takes what was read, and remembers the rows of the times that are skipped.";
    Step<MergeResult> merge =
        switch (context.definition().kind()) {
          case EVENTS ->
              EventMerger.add(
                  program,
                  context,
                  schema,
                  program.action(
                      "window",
                      purpose,
                      List.of(),
                      needs,
                      inputs -> events(inputs.get(read), inputs.get(past), inputs.get(begin))),
                  whyFull.isPresent());
          case SNAPSHOTS, COMMITS ->
              SnapshotProgram.add(
                  program,
                  context,
                  schema,
                  program.action(
                      "window",
                      purpose,
                      List.of(),
                      needs,
                      inputs -> snapshots(inputs.get(read), inputs.get(past), inputs.get(begin))),
                  whyFull.isPresent());
        };
    Step<Ledger> ledger =
        program.action(
            "ledger",
            "Reports all problems, or else stores the rejected rows and completes the ledger.",
            List.of(),
            List.of(begin, past, read, merge),
            inputs ->
                ledger(
                    inputs.get(merge),
                    inputs.get(read).reader(),
                    inputs.get(past),
                    inputs.get(begin)));
    return program.build(
        program.action(
            "commit",
            "Writes the versions, and commits them with the ledger, unless nothing has changed.",
            List.of(),
            List.of(begin, merge, ledger),
            inputs -> commit(inputs.get(merge), inputs.get(ledger), inputs.get(begin))));
  }

  private StoredObservations past() {
    return adoption
        .map(table -> table.start(schema, columns.problems()))
        .orElseGet(
            () ->
                new StoredObservations(
                    context,
                    context
                        .ledger()
                        .withoutColumns(
                            context.columns().stream()
                                .filter(name -> !schema.dataNames().contains(name))
                                .toList()),
                    context
                        .before()
                        .map(StoredHistory::versions)
                        .orElseGet(() -> Versions.of(schema, Plan.empty(schema.columns()))),
                    schema));
  }

  // A source gives the kind of window that the definition names.
  private SnapshotMerger.Input snapshots(
      Reading reading, StoredObservations past, StateWriter writer) {
    return new SnapshotMerger.Input(
        past,
        advanced(reading, past, writer),
        ((Window.Snapshots) reading.window()).byTime(),
        writer,
        reading.problems());
  }

  private EventMerger.Input events(Reading reading, StoredObservations past, StateWriter writer) {
    Ledger ledger = advanced(reading, past, writer);
    Window.Events window = (Window.Events) reading.window();
    EventLog stored = EventLog.of(context, schema, past, writer.unless(reading.problems()));
    EventLog log =
        adoption.isEmpty()
            ? stored
            : stored.append(Squash.events(past.versions().all(), schema), true);
    List<Ledger.Slot> replaced =
        window.replaced().stream().flatMap(time -> log.slots(time).stream()).toList();
    Plan arrived =
        context.definition().loading().given().isDebezium()
            ? new ChangeEvents(schema, context.session())
                .withTruncatedKeys(window.rows(), log.rows(run -> true))
            : window.rows();
    return new EventMerger.Input(
        past, ledger, log, arrived, replaced, window.source(), reading.problems());
  }

  /** The ledger with the source's new position, and with the rows that are skipped. */
  private Ledger advanced(Reading reading, StoredObservations past, StateWriter writer) {
    reading.problems().throwIfUsage();
    Ledger ledger = reading.progress().applyTo(past.ledger());
    for (HistorySource.Skipped skipped : reading.skipped()) {
      ledger =
          new WithdrawnRows(context, schema, past)
              .add(ledger, skipped.slots(), skipped::rows, writer.unless(reading.problems()));
    }
    return ledger;
  }

  private Ledger ledger(
      MergeResult merged, ObservationReader reader, StoredObservations past, StateWriter writer) {
    Ledger ledger = source.finish(merged.ledger(), schema, merged.problems());
    if (reader.keptOut() > 0) {
      context
          .listener()
          .note(
              context.name()
                  + " kept out "
                  + Words.count(reader.keptOut(), "row")
                  + " of erased keys");
      ledger = LedgerScrub.ofLoad(context, schema, past, reader.origins()).applyTo(ledger);
    }
    HistorySchema old = past.versions().schema();
    if (!schema.onlyAddsColumnsTo(old)) {
      ledger = new WithdrawnRows(context, schema, past).convert(ledger, writer);
    }
    return RejectedRows.keep(ledger, context, old, schema, reader.rejects(), writer);
  }

  private Outcome commit(MergeResult merged, Ledger ledger, HistoryTransaction transaction) {
    Ledger old = context.ledger();
    String news =
        merged.admitted() == 0
            ? nothingNew(context.definition())
            : Words.count(merged.admitted(), noun(context.definition()));
    boolean advanced =
        !(merged.edit() instanceof Edit.None) || !Objects.equals(ledger.position(), old.position());
    if (whyFull.isEmpty() && !changesSettings && source.foundNothing(ledger)) {
      return Outcome.none("no row changed", context.before().orElseThrow().table().version());
    } else if (whyFull.isEmpty()
        && !advanced
        && !changesSettings
        && ledger.withStages(old.stages()).equals(old)) {
      return Outcome.none(news, context.before().orElseThrow().table().version());
    }
    return transaction.publish(
        merged.edit(),
        ledger,
        whyFull.isPresent() ? Strategy.FULL : advanced ? Strategy.INCREMENTAL : Strategy.NONE,
        whyFull.map(why -> why + ", " + news).orElse(news));
  }

  static String nothingNew(Definition definition) {
    return "no new " + noun(definition);
  }

  private static String noun(Definition definition) {
    return switch (definition.kind()) {
      case SNAPSHOTS -> "snapshot";
      case EVENTS -> "event";
      case COMMITS -> "commit";
    };
  }
}
