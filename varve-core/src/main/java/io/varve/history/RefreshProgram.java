package io.varve.history;

import io.varve.Refresh.Strategy;
import io.varve.catalog.Outcome;
import io.varve.history.Feed.Reading;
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
    Work context,
    Shape schema,
    Feed source,
    Feed.Columns columns,
    Optional<Adoption> adoption,
    Optional<String> whyFull,
    boolean changesSettings) {

  Program<Outcome> build(Supplier<Publication> start, Map<String, String> tableProperties) {
    ProgramBuilder program = new ProgramBuilder();
    Step<Publication> begin =
        program.action(
            "begin",
            "Starts the transaction.",
            List.of(),
            List.of(),
            inputs -> {
              Publication transaction = start.get();
              tableProperties.forEach(transaction.delta()::setProperty);
              return transaction;
            });
    Step<Past> past =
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
    Step<Merged> merge =
        switch (context.definition().kind()) {
          case EVENTS ->
              Replay.add(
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

  private Past past() {
    return adoption
        .map(table -> table.start(schema, columns.problems()))
        .orElseGet(
            () ->
                new Past(
                    context,
                    context.ledger(),
                    context
                        .before()
                        .map(StoredHistory::versions)
                        .orElseGet(() -> Versions.of(schema, Plan.empty(schema.columns()))),
                    schema));
  }

  // A source gives the kind of window that the definition names.
  private Timeline.Input snapshots(Reading reading, Past past, StateWriter writer) {
    return new Timeline.Input(
        past,
        advanced(reading, past, writer),
        ((Window.Snapshots) reading.window()).byTime(),
        writer,
        reading.problems());
  }

  private Replay.Input events(Reading reading, Past past, StateWriter writer) {
    Ledger ledger = advanced(reading, past, writer);
    Window.Events window = (Window.Events) reading.window();
    EventLog stored = EventLog.of(context, schema, past, writer.unless(reading.problems()));
    EventLog log =
        adoption.isEmpty()
            ? stored
            : stored.append(Adoption.events(past.versions().all(), schema), true);
    List<Ledger.Slot> replaced =
        window.replaced().stream().flatMap(time -> log.slots(time).stream()).toList();
    return new Replay.Input(
        past, ledger, log, window.rows(), replaced, window.source(), reading.problems());
  }

  /** The ledger with the source's new position, and with the rows that are skipped. */
  private Ledger advanced(Reading reading, Past past, StateWriter writer) {
    reading.problems().throwIfUsage();
    Ledger ledger = reading.progress().applyTo(past.ledger());
    for (Feed.Skipped skipped : reading.skipped()) {
      ledger =
          new WithdrawnRows(context, schema, past)
              .add(ledger, skipped.slots(), skipped::rows, writer.unless(reading.problems()));
    }
    return ledger;
  }

  private Ledger ledger(Merged merged, Intake reader, Past past, StateWriter writer) {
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
    Shape old = past.versions().schema();
    if (!schema.onlyAddsColumnsTo(old)) {
      ledger = new WithdrawnRows(context, schema, past).convert(ledger, writer);
    }
    return Rejects.keep(ledger, context, old, schema, reader.rejects(), writer);
  }

  private Outcome commit(Merged merged, Ledger ledger, Publication transaction) {
    Ledger old = context.ledger();
    String news =
        merged.admitted() == 0
            ? nothingNew(context.definition())
            : Words.count(merged.admitted(), noun(context.definition()));
    boolean advanced =
        !(merged.edit() instanceof Edit.None) || !Objects.equals(ledger.position(), old.position());
    if (whyFull.isEmpty()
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
