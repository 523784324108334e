package io.varve.history;

import io.varve.Column;
import io.varve.Listener;
import io.varve.Row;
import io.varve.engine.Run;
import io.varve.engine.Session;
import io.varve.files.Spelling;
import io.varve.plan.Plan;
import io.varve.table.DeltaTable;
import java.util.List;
import java.util.Optional;

/**
 * What the parts of one run share.
 *
 * @param ledger the one that the run starts from
 */
record Work(
    String name,
    DeltaTable table,
    Definition definition,
    Admission admission,
    Ledger ledger,
    Draft draft,
    Problems problems,
    Run run) {

  static Work of(
      String name,
      DeltaTable table,
      Definition definition,
      Admission admission,
      Ledger ledger,
      Run run) {
    return new Work(
        name, table, definition, admission, ledger, new Draft(ledger), new Problems(), run);
  }

  /** For work on a history as it is defined, that admits nothing. */
  static Work on(StoredHistory history, Run run) {
    return of(
        history.name(),
        history.table().table(),
        history.definition(),
        Admission.USUAL,
        history.ledger(),
        run);
  }

  /** The same work, with problems that nobody reports. */
  Work quietly() {
    return new Work(name, table, definition, admission, ledger, draft, new Problems(), run);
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

  /** The command that gives the history these options, which are already spelled. */
  String command(List<String> options) {
    return spelling() == Spelling.COMMAND_LINE
        ? "varve track " + name + " " + String.join(" ", options)
        : "ALTER HISTORY " + name + " SET OPTIONS (" + String.join(", ", options) + ")";
  }

  /** The rows of state files. */
  Plan state(List<String> files, List<Column> columns) {
    return Plan.Scan.of(files.stream().map(table::stateFile).toList(), columns);
  }

  /** The first of some rows by their key, for a message. */
  Optional<Row> first(Plan rows) {
    return session().query(rows.sortBy(definition.key()).limit(1)).toList().stream().findFirst();
  }
}
