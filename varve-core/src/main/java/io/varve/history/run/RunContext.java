package io.varve.history.run;

import io.varve.Column;
import io.varve.Listener;
import io.varve.Row;
import io.varve.Time;
import io.varve.engine.Session;
import io.varve.engine.run.LazySession;
import io.varve.files.options.OptionSyntax;
import io.varve.history.definition.Definition;
import io.varve.history.definition.DefinitionRules;
import io.varve.history.definition.RunOptions;
import io.varve.history.state.Ledger;
import io.varve.history.state.SourcePosition;
import io.varve.history.state.StoredHistory;
import io.varve.plan.Plan;
import io.varve.table.DeltaTable;
import java.util.List;
import java.util.Optional;

/**
 * What one run starts from. None of it changes during the run.
 *
 * @param before the history that the run builds on, if there is one
 */
public record RunContext(
    String name,
    DeltaTable table,
    Definition definition,
    RunOptions runOptions,
    Optional<StoredHistory> before,
    LazySession run) {
  /** The context for work that admits nothing, on a history as it is defined. */
  public static RunContext on(StoredHistory history, LazySession run) {
    return new RunContext(
        history.name(),
        history.table().table(),
        history.definition(),
        RunOptions.USUAL,
        Optional.of(history),
        run);
  }

  /** The ledger that the run starts from. */
  public Ledger ledger() {
    return before.map(StoredHistory::ledger).orElse(Ledger.EMPTY);
  }

  /** The names of the data columns that the history has so far. */
  public List<String> columns() {
    return before.map(history -> history.schema().dataNames()).orElse(List.of());
  }

  /** Whether this run reads the source's rows in another way than the last did. */
  public boolean readsDifferently() {
    return before
        .filter(history -> DefinitionRules.readsDifferently(history.definition(), definition))
        .isPresent();
  }

  /** The last time whose admitted rows may differ from what the source's give now. */
  public Optional<Time> readOtherwise() {
    return readsDifferently()
        ? ledger().last()
        : Optional.ofNullable(ledger().position()).map(SourcePosition::readOtherwise);
  }

  public Session session() {
    return run.session();
  }

  public Listener listener() {
    return run.listener();
  }

  public OptionSyntax optionSyntax() {
    return definition.loading().syntax();
  }

  /** The command that gives the history these options, which are in its syntax already. */
  public String command(List<String> options) {
    return optionSyntax() == OptionSyntax.COMMAND_LINE
        ? "varve track " + name + " " + String.join(" ", options)
        : "ALTER HISTORY " + name + " SET OPTIONS (" + String.join(", ", options) + ")";
  }

  /** The rows of state files. */
  public Plan state(List<String> files, List<Column> columns) {
    return table.scanState(files, columns);
  }

  /** The first of some rows by their key, for a message. */
  public Optional<Row> first(Plan rows) {
    return session().query(rows.sortBy(definition.key()).limit(1)).toList().stream().findFirst();
  }

  /**
   * Whether the user admits what came for a time. A database cannot be read for the same time
   * again, so there it goes for the next read.
   */
  public boolean accepts(Time time) {
    return runOptions.accepted().contains(time)
        || (definition.database() != null
            && runOptions.accepted().stream()
                .anyMatch(
                    given -> ledger().last().filter(last -> given.compareTo(last) <= 0).isEmpty()));
  }
}
