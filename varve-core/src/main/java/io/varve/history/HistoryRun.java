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
  private record Resolved(Feed.Columns columns, Optional<Adoption> adoption, Shape shape) {}

  private final Catalog catalog;
  private final Pins pins;
  private final Request request;
  private final Optional<StoredHistory> stored;
  private final Batch.Started batch;
  private final Definition definition;
  private final Work work;

  /** The history that this run builds on. It is empty if the whole source is read again. */
  private final Optional<StoredHistory> kept;

  public HistoryRun(String name, Catalog catalog, Pins pins, Request request, Run run) {
    this.catalog = catalog;
    this.pins = pins;
    this.request = request;
    DeltaTable table = catalog.table(name);
    stored = table.latest().map(version -> StoredHistory.of(name, version));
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
    work =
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
    Checked<Feed> found = feed();
    Feed feed = found.get();
    found.problems().throwIfUsage();
    if (kept.isPresent()
        && feed.waiting().isEmpty()
        && !changesSettings(kept.get())
        && !request.has(RefreshOption.FULL)
        && !restores()) {
      found.problems().and(new Guards(work).checkTimes(work.ledger(), Set.of())).throwIfAny();
      return Outcome.none(RefreshProgram.nothingNew(definition), kept.get().table().version());
    }
    Program<Outcome> program = program(feed, run(columns(found, requireReadersFit)));
    try {
      return run(program);
    } catch (VarveException e) {
      if (e.kind() == VarveException.Kind.DATA && e.getCause() != null) {
        feed.explainFailure();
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
      Checked<Feed> found = feed();
      StoredHistory history = stored.orElseThrow();
      Status status = HistoryStatus.of(history, found, waiting);
      Program<Resolved> columns = columns(found, unused -> {});
      List<Step<?>> steps = new ArrayList<>(columns.steps());
      steps.addAll(program(found.get(), run(columns)).steps());
      return new Explanation(
          work.name(),
          status.stale() ? Strategy.INCREMENTAL : Strategy.NONE,
          status.reason(),
          List.of(),
          HistoryExplainer.stages(steps, history.ledger().stages(), work.session()));
    } catch (VarveException refusal) {
      if (refusal.kind() == VarveException.Kind.BUG) {
        throw refusal;
      }
      // The refresh would end in the same way, before it has a program.
      return new Explanation(
          work.name(),
          Strategy.INCREMENTAL,
          refusal.problems().get(0).fact(),
          List.of(),
          List.of());
    }
  }

  private Checked<Feed> feed() {
    return Feed.of(work, pins, request.amendment().whole(), request.admission().skipped());
  }

  private <T> T run(Program<T> program) {
    return ProgramExecutor.run(program, work::session, pins::bind);
  }

  /** Every plan depends on the history's columns, so a program of its own finds those first. */
  private Program<Resolved> columns(Checked<Feed> feed, Consumer<List<Column>> requireReadersFit) {
    stored.ifPresent(StoredHistory::requireUntouched);
    if (definition.loading().given().rejectsBadRows()) {
      new RejectsTable(catalog, work.name()).requireRoomForCopy();
    }
    ProgramBuilder program = new ProgramBuilder();
    return program.build(
        program.action(
            "columns",
            "Reads the columns of what is new, and works out those of the history.",
            List.of(),
            List.of(),
            inputs -> resolve(feed.get().columns(feed.problems()), requireReadersFit)));
  }

  private Resolved resolve(Feed.Columns columns, Consumer<List<Column>> requireReadersFit) {
    Optional<Adoption> adoption =
        Optional.ofNullable(definition.adopt())
            .filter(unused -> kept.isEmpty())
            .map(adopt -> new Adoption(work, adopt, pins, columns.offers()));
    Shape shape =
        Shapes.of(
            work,
            kept.map(StoredHistory::shape).or(() -> adoption.map(Adoption::shape)),
            columns.offers(),
            columns.timeType(),
            columns.problems());
    if (stored.filter(history -> !shape.merelyExtends(history.shape())).isPresent()) {
      requireReadersFit.accept(shape.columns());
    }
    return new Resolved(columns, adoption, shape);
  }

  private Program<Outcome> program(Feed feed, Resolved resolved) {
    Shape shape = resolved.shape();
    Supplier<Publication> begin =
        () -> new Publication(work, shape, stored, batch, request.has(RefreshOption.DRY_RUN));
    return new RefreshProgram(
            work,
            shape,
            feed,
            resolved.columns(),
            resolved.adoption(),
            whyFull(shape),
            kept.filter(this::changesSettings).isPresent())
        .build(begin, request.amendment().tableProperties());
  }

  private boolean changesSettings(StoredHistory history) {
    return !definition.equals(history.definition())
        || request.amendment().changesPropertiesOf(history);
  }

  /** Whether the run accepts a time that was skipped or retracted. */
  private boolean restores() {
    return work.ledger().withdrawnSlots().stream()
        .anyMatch(slot -> work.admission().accepted().contains(slot.time()));
  }

  private Optional<String> whyFull(Shape shape) {
    if (kept.isEmpty()) {
      return Optional.of(stored.isEmpty() ? "first load" : "read again for its new definition");
    } else if (!shape.output().equals(kept.get().shape().output())) {
      return Optional.of("rewritten with other columns of its own");
    } else if (!shape.merelyExtends(kept.get().shape())) {
      return Optional.of("restated for a change of type or of what is compared");
    }
    if (definition.keepsPrecedence()
        && PrecedenceOrder.differs(kept.get().definition(), definition)) {
      return Optional.of("restated for another order of its precedence");
    }
    return request.has(RefreshOption.FULL) ? Optional.of("rebuilt on request") : Optional.empty();
  }
}
