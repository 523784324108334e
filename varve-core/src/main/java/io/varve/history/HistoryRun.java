package io.varve.history;

import io.varve.Column;
import io.varve.Explanation;
import io.varve.Refresh.Strategy;
import io.varve.RefreshOption;
import io.varve.Status;
import io.varve.VarveException;
import io.varve.catalog.Batch;
import io.varve.catalog.Catalog;
import io.varve.catalog.HistoryShapes;
import io.varve.catalog.Outcome;
import io.varve.catalog.PinnedVersions;
import io.varve.catalog.RejectsTable;
import io.varve.engine.run.LazySession;
import io.varve.history.definition.Definition;
import io.varve.history.definition.DefinitionRules;
import io.varve.history.definition.HistorySchema;
import io.varve.history.definition.RunOptions;
import io.varve.history.definition.SourceDefinition;
import io.varve.history.inspect.HistoryExplainer;
import io.varve.history.inspect.HistoryStatus;
import io.varve.history.repair.Adopt;
import io.varve.history.repair.Redefine;
import io.varve.history.run.Checked;
import io.varve.history.run.HistoryTransaction;
import io.varve.history.run.RunContext;
import io.varve.history.source.HistorySource;
import io.varve.history.state.StoredHistory;
import io.varve.history.validate.Guards;
import io.varve.history.validate.PrecedenceOrder;
import io.varve.history.validate.SchemaResolver;
import io.varve.program.Program;
import io.varve.program.ProgramBuilder;
import io.varve.program.ProgramExecutor;
import io.varve.program.Step;
import io.varve.sql.resolve.HistoryShape;
import io.varve.table.DeltaTable;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One run of a history, from finding what is new to the one commit that has it all. */
public final class HistoryRun {
  /** The columns of what is new, and the schema that the history takes with them. */
  private record Resolved(
      HistorySource.Columns columns, Optional<Adopt> adoption, HistorySchema schema) {}

  private final Catalog catalog;
  private final PinnedVersions pins;
  private final Request request;
  private final Optional<StoredHistory> stored;
  private final Batch.Started batch;
  private final Definition definition;
  private final RunContext context;

  /** The history that this run builds on. It is empty if the whole source is read again. */
  private final Optional<StoredHistory> kept;

  public HistoryRun(
      String name, Catalog catalog, PinnedVersions pins, Request request, LazySession run) {
    this.catalog = catalog;
    this.pins = pins;
    this.request = request;
    DeltaTable table = catalog.table(name);
    stored = table.latestWhenListed().map(version -> StoredHistory.of(name, version));
    batch = Batch.after(stored.map(StoredHistory::table));
    RunOptions runOptions = request.runOptions();
    definition = request.change().applyTo(stored, runOptions.lasting(), pins);
    if (stored.isEmpty()
        && (definition.key().isEmpty()
            || (definition.source() instanceof SourceDefinition.Files
                && runOptions.paths().isEmpty()))) {
      throw VarveException.usage(
          "there is no history " + name + " yet, so it needs files and a key",
          "varve track " + name + " PATH --key COLUMNS");
    }
    DefinitionRules.check(name, definition, runOptions);
    kept = stored.filter(history -> !new Redefine(history, definition, pins, run).startsAfresh());
    context =
        new RunContext(
            name,
            table,
            definition,
            kept.filter(unused -> request.change().whole())
                .map(request::unsettledIn)
                .orElse(runOptions),
            kept,
            run);
  }

  /**
   * Admits what is new.
   *
   * @param requireReadersFit refuses columns that would break what reads the history
   */
  public Outcome execute(Consumer<List<Column>> requireReadersFit, BooleanSupplier hasReaders) {
    Checked<HistorySource> found = source();
    HistorySource source = found.get();
    found.problems().throwIfUsage();
    if (kept.isPresent()
        && source.waiting().isEmpty()
        && !source.isPolled()
        && !changesSettings(kept.get())
        && !request.has(RefreshOption.FULL)
        && !restores()) {
      found.problems().and(new Guards(context).checkTimes(context.ledger(), Set.of())).throwIfAny();
      return Outcome.none(RefreshProgram.nothingNew(definition), kept.get().table().version());
    }
    Program<Outcome> program = program(source, run(columns(found, requireReadersFit)), hasReaders);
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
      Checked<HistorySource> found = source();
      StoredHistory history = stored.orElseThrow();
      Status status = HistoryStatus.of(history, found, waiting);
      Program<Resolved> columns = columns(found, unused -> {});
      List<Step<?>> steps = new ArrayList<>(columns.steps());
      steps.addAll(program(found.get(), run(columns), () -> false).steps());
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

  /** The columns that the history would have after this run. No row is read. */
  public List<Column> columns() {
    Checked<HistorySource> found = source();
    found.problems().throwIfUsage();
    return run(columns(found, unused -> {})).schema().columns();
  }

  public HistoryShape shape() {
    return HistoryShapes.of(definition.key(), definition.loading().options());
  }

  private Checked<HistorySource> source() {
    return HistorySource.of(
        context,
        pins,
        request.change().whole(),
        request.runOptions().skipped(),
        context.run()::expectWork);
  }

  private <T> T run(Program<T> program) {
    return ProgramExecutor.run(program, context::session, pins);
  }

  /** Every plan depends on the history's columns, so a program of its own finds those first. */
  private Program<Resolved> columns(
      Checked<HistorySource> source, Consumer<List<Column>> requireReadersFit) {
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

  private Resolved resolve(
      HistorySource.Columns columns, Consumer<List<Column>> requireReadersFit) {
    Optional<Adopt> adoption =
        Optional.ofNullable(definition.adopt())
            .filter(unused -> kept.isEmpty())
            .map(adopt -> new Adopt(context, adopt, pins, columns.sourceSchemas()));
    HistorySchema schema =
        SchemaResolver.of(
            context,
            kept.map(history -> history.schema().without(request.change().dropped()))
                .or(() -> adoption.map(Adopt::schema)),
            columns.sourceSchemas(),
            columns.timeType(),
            columns.problems());
    if (stored.filter(history -> !schema.onlyAddsColumnsTo(history.schema())).isPresent()) {
      requireReadersFit.accept(schema.columns());
    }
    return new Resolved(columns, adoption, schema);
  }

  private Program<Outcome> program(
      HistorySource source, Resolved resolved, BooleanSupplier hasReaders) {
    HistorySchema schema = resolved.schema();
    Supplier<HistoryTransaction> begin =
        () -> {
          HistoryTransaction transaction =
              new HistoryTransaction(
                  context, schema, stored, batch, request.has(RefreshOption.DRY_RUN));
          transaction.delta().keepChangeIf(hasReaders);
          return transaction;
        };
    return new RefreshProgram(
            context,
            schema,
            source,
            resolved.columns(),
            resolved.adoption(),
            whyFull(schema),
            kept.filter(this::changesSettings).isPresent())
        .build(begin, request.change().tableProperties());
  }

  private boolean changesSettings(StoredHistory history) {
    return !definition.equals(history.definition())
        || request.change().changesPropertiesOf(history);
  }

  /** Whether the run accepts a time that was skipped or retracted. */
  private boolean restores() {
    return context.ledger().withdrawnSlots().stream()
        .anyMatch(slot -> context.runOptions().accepted().contains(slot.time()));
  }

  private Optional<String> whyFull(HistorySchema schema) {
    if (kept.isEmpty()) {
      return Optional.of(stored.isEmpty() ? "first load" : "read again for its new definition");
    } else if (!schema.systemColumns().equals(kept.get().schema().systemColumns())) {
      return Optional.of("rewritten with other columns of its own");
    } else if (!schema.onlyAddsColumnsTo(kept.get().schema())) {
      return Optional.of(
          request.change().dropped().isEmpty()
              ? "restated for a change of type or of what is compared"
              : "restated without " + Words.some(request.change().dropped()));
    }
    if (definition.keepsPrecedence()
        && PrecedenceOrder.differs(kept.get().definition(), definition)) {
      return Optional.of("restated for another order of its precedence");
    }
    return request.has(RefreshOption.FULL) ? Optional.of("rebuilt on request") : Optional.empty();
  }
}
