package io.varve.history;

import io.varve.Column;
import io.varve.Explanation;
import io.varve.Refresh.Strategy;
import io.varve.RefreshOption;
import io.varve.Status;
import io.varve.VarveException;
import io.varve.catalog.Batch;
import io.varve.catalog.Catalog;
import io.varve.catalog.Outcome;
import io.varve.catalog.Pins;
import io.varve.catalog.RejectsTable;
import io.varve.engine.Run;
import io.varve.program.Program;
import io.varve.program.ProgramBuilder;
import io.varve.program.ProgramExecutor;
import io.varve.program.Step;
import io.varve.table.DeltaTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One run of a history, from finding what is new to the one commit that has it all. */
public final class HistoryRun {
  /** The columns of what is new, and the schema that the history takes with them. */
  private record Resolved(Feed.Columns columns, Optional<Adoption> adoption, Shape schema) {}

  private final Catalog catalog;
  private final Pins pins;
  private final Request request;
  private final Optional<StoredHistory> stored;
  private final Batch.Started batch;
  private final Definition definition;
  private final Work context;

  /** The history that this run builds on. It is empty if the whole source is read again. */
  private final Optional<StoredHistory> kept;

  public HistoryRun(String name, Catalog catalog, Pins pins, Request request, Run run) {
    this.catalog = catalog;
    this.pins = pins;
    this.request = request;
    DeltaTable table = catalog.table(name);
    stored = table.latestWhenListed().map(version -> StoredHistory.of(name, version));
    batch = Batch.after(stored.map(StoredHistory::table));
    Admission admission = request.admission();
    definition = request.amendment().applyTo(stored, admission.lasting(), pins);
    if (stored.isEmpty()
        && (definition.key().isEmpty()
            || (definition.source() instanceof SourceDefinition.Files
                && admission.paths().isEmpty()))) {
      throw VarveException.usage(
          "there is no history " + name + " yet, so it needs files and a key",
          "varve track " + name + " PATH --key COLUMNS");
    }
    DefinitionRules.check(name, definition, admission);
    kept =
        stored.filter(history -> !new Redefinition(history, definition, pins, run).startsAfresh());
    context =
        new Work(
            name,
            table,
            definition,
            kept.filter(unused -> request.amendment().whole())
                .map(request::unsettledIn)
                .orElse(admission),
            kept,
            run);
  }

  /**
   * Admits what is new.
   *
   * @param requireReadersFit refuses columns that would break what reads the history
   */
  public Outcome execute(Consumer<List<Column>> requireReadersFit) {
    Checked<Feed> found = source();
    Feed source = found.get();
    found.problems().throwIfUsage();
    if (kept.isPresent()
        && source.waiting().isEmpty()
        && !changesSettings(kept.get())
        && !request.has(RefreshOption.FULL)
        && !restores()) {
      found.problems().and(new Guards(context).checkTimes(context.ledger(), Set.of())).throwIfAny();
      return Outcome.none(RefreshProgram.nothingNew(definition), kept.get().table().version());
    }
    Program<Outcome> program = program(source, run(columns(found, requireReadersFit)));
    try {
      return run(program);
    } catch (VarveException e) {
      if (e.kind() == VarveException.Kind.DATA && e.getCause() != null) {
        source.explainFailure();
      }
      throw e;
    }
  }

  /**
   * Says what the next refresh would do. It reads the columns of what is new, as a refresh does,
   * and prints the program that a refresh builds from them.
   *
   * @param waiting the views and histories behind it that are themselves stale
   */
  public Explanation explain(Set<String> waiting) {
    try {
      Checked<Feed> found = source();
      StoredHistory history = stored.orElseThrow();
      Status status = HistoryStatus.of(history, found, waiting);
      Program<Resolved> columns = columns(found, unused -> {});
      List<Step<?>> steps = new ArrayList<>(columns.steps());
      steps.addAll(program(found.get(), run(columns)).steps());
      return new Explanation(
          context.name(),
          status.stale() ? Strategy.INCREMENTAL : Strategy.NONE,
          status.reason(),
          List.of(),
          HistoryExplainer.stages(steps, history.ledger().stages(), context.session()));
    } catch (VarveException refusal) {
      if (refusal.kind() == VarveException.Kind.BUG) {
        throw refusal;
      }
      // The refresh would end in the same way, before it has a program.
      return new Explanation(
          context.name(),
          Strategy.INCREMENTAL,
          refusal.problems().get(0).fact(),
          List.of(),
          List.of());
    }
  }

  private Checked<Feed> source() {
    return Feed.of(context, pins, request.amendment().whole(), request.admission().skipped());
  }

  private <T> T run(Program<T> program) {
    return ProgramExecutor.run(program, context::session, pins::bind);
  }

  /** Every plan depends on the history's columns, so a program of its own finds those first. */
  private Program<Resolved> columns(
      Checked<Feed> source, Consumer<List<Column>> requireReadersFit) {
    stored.ifPresent(StoredHistory::requireUntouched);
    if (definition.loading().given().rejectsBadRows()) {
      new RejectsTable(catalog, context.name()).requireRoomForCopy();
    }
    ProgramBuilder program = new ProgramBuilder();
    return program.build(
        program.action(
            "columns",
            "Reads the columns of what is new, and works out those of the history.",
            List.of(),
            List.of(),
            inputs -> resolve(source.get().columns(source.problems()), requireReadersFit)));
  }

  private Resolved resolve(Feed.Columns columns, Consumer<List<Column>> requireReadersFit) {
    Optional<Adoption> adoption =
        Optional.ofNullable(definition.adopt())
            .filter(unused -> kept.isEmpty())
            .map(adopt -> new Adoption(context, adopt, pins, columns.sourceSchemas()));
    Shape schema =
        Shapes.of(
            context,
            kept.map(StoredHistory::schema).or(() -> adoption.map(Adoption::schema)),
            columns.sourceSchemas(),
            columns.timeType(),
            columns.problems());
    if (stored.filter(history -> !schema.onlyAddsColumnsTo(history.schema())).isPresent()) {
      requireReadersFit.accept(schema.columns());
    }
    return new Resolved(columns, adoption, schema);
  }

  private Program<Outcome> program(Feed source, Resolved resolved) {
    Shape schema = resolved.schema();
    Supplier<Publication> begin =
        () -> new Publication(context, schema, stored, batch, request.has(RefreshOption.DRY_RUN));
    return new RefreshProgram(
            context,
            schema,
            source,
            resolved.columns(),
            resolved.adoption(),
            whyFull(schema),
            kept.filter(this::changesSettings).isPresent())
        .build(begin, request.amendment().tableProperties());
  }

  private boolean changesSettings(StoredHistory history) {
    return !definition.equals(history.definition())
        || request.amendment().changesPropertiesOf(history);
  }

  /** Whether the run accepts a time that was skipped or retracted. */
  private boolean restores() {
    return context.ledger().withdrawnSlots().stream()
        .anyMatch(slot -> context.admission().accepted().contains(slot.time()));
  }

  private Optional<String> whyFull(Shape schema) {
    if (kept.isEmpty()) {
      return Optional.of(stored.isEmpty() ? "first load" : "read again for its new definition");
    } else if (!schema.systemColumns().equals(kept.get().schema().systemColumns())) {
      return Optional.of("rewritten with other columns of its own");
    } else if (!schema.onlyAddsColumnsTo(kept.get().schema())) {
      return Optional.of("restated for a change of type or of what is compared");
    }
    if (definition.keepsPrecedence()
        && PrecedenceOrder.differs(kept.get().definition(), definition)) {
      return Optional.of("restated for another order of its precedence");
    }
    return request.has(RefreshOption.FULL) ? Optional.of("rebuilt on request") : Optional.empty();
  }
}
