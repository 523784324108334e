package io.varve.history;

import io.varve.Column;
import io.varve.Listener;
import io.varve.Row;
import io.varve.Time;
import io.varve.engine.Run;
import io.varve.engine.Session;
import io.varve.files.Spelling;
import io.varve.plan.Plan;
import io.varve.table.DeltaTable;
import java.util.List;
import java.util.Optional;

/**
 * What one run starts from. None of it changes during the run.
 *
 * @param before the history that the run builds on, if there is one
 */
record Work(
    String name,
    DeltaTable table,
    Definition definition,
    Admission admission,
    Optional<StoredHistory> before,
    Run run) {
  /** The context for work that admits nothing, on a history as it is defined. */
  static Work on(StoredHistory history, Run run) {
    return new Work(
        history.name(),
        history.table().table(),
        history.definition(),
        Admission.USUAL,
        Optional.of(history),
        run);
  }

  /** The ledger that the run starts from. */
  Ledger ledger() {
    return before.map(StoredHistory::ledger).orElse(Ledger.EMPTY);
  }

  /** The names of the data columns that the history has so far. */
  List<String> columns() {
    return before.map(history -> history.schema().dataNames()).orElse(List.of());
  }

  /** Whether this run reads the source's rows in another way than the last did. */
  boolean readsDifferently() {
    return before
        .filter(history -> DefinitionRules.readsDifferently(history.definition(), definition))
        .isPresent();
  }

  /** The last time whose admitted rows may differ from what the source's give now. */
  Optional<Time> readOtherwise() {
    return readsDifferently()
        ? ledger().last()
        : Optional.ofNullable(ledger().position()).map(Position::readOtherwise);
  }

  Session session() {
    return run.session();
  }

  Listener listener() {
    return run.listener();
  }

  Spelling spelling() {
    return definition.loading().spelling();
  }

  /** The command that gives the history these options, which are in its syntax already. */
  String command(List<String> options) {
    return spelling() == Spelling.COMMAND_LINE
        ? "varve track " + name + " " + String.join(" ", options)
        : "ALTER HISTORY " + name + " SET OPTIONS (" + String.join(", ", options) + ")";
  }

  /** The rows of state files. */
  Plan state(List<String> files, List<Column> columns) {
    return table.scanState(files, columns);
  }

  /** The first of some rows by their key, for a message. */
  Optional<Row> first(Plan rows) {
    return session().query(rows.sortBy(definition.key()).limit(1)).toList().stream().findFirst();
  }
}
