package io.varve.history.source;

import static java.util.Objects.requireNonNull;

import io.varve.Time;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.catalog.PinnedVersions;
import io.varve.history.definition.HistorySchema;
import io.varve.history.run.Problems;
import io.varve.history.run.RunContext;
import io.varve.history.run.StoredObservations;
import io.varve.history.source.HistorySource.Reading;
import io.varve.history.state.SourcePosition;
import io.varve.history.validate.SourceSchema;
import io.varve.history.validate.TypeHints;
import io.varve.plan.Plan;
import io.varve.plan.Types;
import io.varve.plan.Weighted;
import io.varve.program.ProgramBuilder;
import io.varve.program.Step;
import io.varve.table.change.Changes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Reads the snapshots or events that a table has gained, from its change since the last run. Where
 * that change is gone, it compares the whole table with what was admitted.
 */
final class TableSource implements HistorySource {
  /**
   * The change of the table since the last run.
   *
   * @param change empty if it is not known, and then every row counts as added
   * @param removed empty if the change only adds, or is not known
   */
  record Difference(Optional<Changes.Available> change, Plan added, Optional<Plan> removed) {
    boolean whole() {
      return change.isEmpty();
    }
  }

  private final RunContext context;
  private final PinnedTable source;
  private final PinnedVersions pins;

  /** The times that the request skips, including those that the history has settled. */
  private final Set<Time> requestedSkips;

  private final Map<String, Long> controls = new TreeMap<>();

  TableSource(
      RunContext context, PinnedTable source, PinnedVersions pins, Set<Time> requestedSkips) {
    this.requestedSkips = requestedSkips;
    this.context = context;
    this.source = source;
    this.pins = pins;
    context.definition().controls().forEach(name -> controls.put(name, pins.get(name).version()));
  }

  @Override
  public Optional<String> waiting() {
    return source
        .news()
        .or(() -> source.position().map(SourcePosition::counter).flatMap(this::waiting));
  }

  private Optional<String> waiting(SourcePosition.Counter counter) {
    if (!counter.controls().equals(controls)) {
      return Optional.of(String.join(", ", controls.keySet()) + " changed");
    }
    String through = context.runOptions().through();
    return through != null
        ? Optional.of("through " + through)
        : Optional.ofNullable(counter.heldBack())
            .map(
                version ->
                    source.name() + " has versions from " + version + " that are not admitted yet");
  }

  @Override
  public Columns columns(Problems earlier) {
    return new Columns(List.of(source.sourceSchema()), timeType(), earlier);
  }

  private Type timeType() {
    String column = requireNonNull(context.definition().loading().asOfColumn());
    Type own = SourceSchema.typeOf(column, List.of(source.sourceSchema())).orElseThrow();
    if (context.definition().timeType().isEmpty() && !Types.isTime(own)) {
      throw VarveException.usage(
          column + " gives the time, and is " + own,
          "use a DATE or TIMESTAMP column, or convert it with "
              + TypeHints.option(column, Type.DATE, context.optionSyntax()));
    }
    return context
        .definition()
        .timeType()
        .orElse(own.equals(Type.DATE) ? Type.DATE : Type.TIMESTAMP);
  }

  @Override
  public Step<Reading> addSteps(
      ProgramBuilder program,
      HistorySchema schema,
      Columns columns,
      Step<StoredObservations> past) {
    Optional<VersionWindow> versions =
        Optional.ofNullable(context.definition().loading().version())
            .map(counter -> new VersionWindow(context, source, counter));
    Step<Difference> change =
        program.action(
            "source_change",
            "Finds the change of "
                + source.name()
                + " since the last run. If that is not known, every row counts as added.",
            List.of(),
            List.of(past),
            inputs -> {
              columns.require(context, schema, inputs.get(past));
              return difference(versions);
            });
    Plan added =
        ProgramBuilder.rowsOf(
            program.action(
                "added_rows",
                "Takes the rows that were added"
                    + (versions.isEmpty() ? "." : ", and those held back last time."),
                List.of(),
                List.of(change),
                inputs -> {
                  Difference found = inputs.get(change);
                  return versions
                      .map(window -> window.candidates(found.added(), found.whole()))
                      .orElse(found.added());
                }),
            source.named(Plan.empty(source.table().columns())).columns());
    Optional<VersionWindow.Steps> window =
        versions.map(each -> each.addSteps(program, added, controls, pins));
    List<Step<?>> needs = new ArrayList<>(List.of(past, change));
    window.ifPresent(steps -> needs.add(steps.bounds()));
    return program.action(
        "read",
        "Converts these rows to observations, and checks that the source has taken back none that are not frozen.",
        List.of(window.map(VersionWindow.Steps::rows).orElse(added)),
        needs,
        inputs ->
            new TableReader(
                    context,
                    source,
                    requestedSkips,
                    schema,
                    inputs.get(past),
                    versions,
                    window.map(steps -> inputs.get(steps.bounds())))
                .read(inputs.get(change), inputs.plan(0)));
  }

  private Difference difference(Optional<VersionWindow> versions) {
    boolean sameCounter =
        versions
            .map(VersionWindow::continues)
            .orElseGet(() -> source.position().map(SourcePosition::counter).isEmpty());
    Optional<Changes.Available> change = sameCounter ? source.unreadChange() : Optional.empty();
    if (change.isEmpty()) {
      return new Difference(change, source.rows(), Optional.empty());
    }
    Weighted rows = source.rowsOf(change.get());
    if (change.get().onlyAdds()) {
      return new Difference(change, rows.withoutWeights(), Optional.empty());
    }
    Weighted net = new Weighted(context.session().materialize(rows.consolidate().plan()));
    return new Difference(
        change, PinnedTable.side(net, true), Optional.of(PinnedTable.side(net, false)));
  }
}
