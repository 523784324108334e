package io.varve.history.run;

import io.varve.Column;
import io.varve.Type;
import io.varve.catalog.Catalog;
import io.varve.catalog.PinnedVersions;
import io.varve.catalog.RejectsTable;
import io.varve.engine.run.LazySession;
import io.varve.files.Contents;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.definition.HistorySchema;
import io.varve.history.state.Ledger;
import io.varve.history.state.StoredHistory;
import io.varve.plan.Expr;
import io.varve.plan.Operator;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.plan.TextFunction;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The rows that a history set aside. Its state has them, so that they land with the rest of their
 * batch; the {@link RejectsTable} is a copy, which any run brings up to date.
 */
public final class RejectedRows {

  private RejectedRows() {}

  /**
   * The columns of a rejected row in a state file. It has its key and PER values where those were
   * readable.
   */
  public static List<Column> columns(HistorySchema schema) {
    List<Column> columns = new ArrayList<>(schema.columns(schema.keyAndPer()));
    columns.add(new Column(ObservationColumns.TIME, schema.timeType()));
    columns.add(new Column(ObservationColumns.FILE, Type.STRING));
    columns.addAll(List.of(Contents.LINE, Contents.REASON, Contents.ROW));
    return columns;
  }

  /**
   * A row's data as a JSON object of texts, like that of a row which the reading of a file rejects.
   */
  public static Expr json(Scope row, HistorySchema schema) {
    List<Expr> members = new ArrayList<>(List.of(Expr.of(",")));
    for (Column column : schema.data()) {
      members.add(
          concat(
              quoted(Expr.of(column.name())),
              Expr.of(":"),
              quoted(new Expr.Cast(row.ref(column.name()), Type.STRING, true))));
    }
    return concat(
        Expr.of("{"), new Expr.Call(TextFunction.CONCAT_WS, members, Type.STRING), Expr.of("}"));
  }

  /** A text as it stands in such an object. */
  static Expr quoted(Expr text) {
    return new Expr.Call(Operator.JSON_STRING, List.of(text), Type.STRING);
  }

  private static Expr concat(Expr... parts) {
    return new Expr.Call(TextFunction.CONCAT, List.of(parts), Type.STRING);
  }

  /**
   * The ledger with a run's rejected rows, and with the earlier ones converted to the new schema.
   */
  public static Ledger keep(
      Ledger ledger,
      RunContext context,
      HistorySchema old,
      HistorySchema schema,
      Optional<Plan> rejected,
      StateWriter writer) {
    List<String> files = new ArrayList<>(ledger.rejects());
    if (!files.isEmpty() && !columns(old).equals(columns(schema))) {
      Plan rows = context.state(ledger.rejects(), columns(old));
      files.clear();
      files.addAll(
          writer.write(
              rows.project(
                  columns(schema).stream()
                      .map(
                          column ->
                              new Expr.Cast(rows.ref(column.name()), column.type(), true)
                                  .as(column.name()))
                      .toList())));
    }
    long count = rejected.map(context.session()::count).orElse(0L);
    if (count > 0) {
      files.addAll(writer.write(rejected.orElseThrow()));
      context
          .listener()
          .warning(
              Words.count(count, "bad row")
                  + " set aside in "
                  + RejectsTable.nameOf(context.name()));
    }
    return ledger.withRejects(List.copyOf(files));
  }

  /** Brings the copy up to date, and pins it. */
  public static void copy(
      StoredHistory history, Catalog catalog, PinnedVersions pins, LazySession run) {
    RejectsTable copy = new RejectsTable(catalog, history.name());
    if (!history.ledger().rejects().isEmpty()
        || history.definition().loading().given().rejectsBadRows()
        || copy.findCopy().isPresent()) {
      copy.replace(
              () ->
                  history
                      .table()
                      .table()
                      .latest()
                      .filter(found -> found.id().equals(history.table().id()))
                      .map(found -> listed(StoredHistory.of(history.name(), found), run)),
              run)
          .ifPresent(version -> pins.pin(copy.name(), version));
    }
  }

  private static RejectsTable.Copy listed(StoredHistory history, LazySession run) {
    List<String> files = history.ledger().rejects();
    Plan kept = RunContext.on(history, run).state(files, columns(history.schema()));
    // A source that had to be read again gives its bad rows again.
    return new RejectsTable.Copy(
        files,
        history.table(),
        ObservationColumns.distinct(
            RejectsTable.listed(kept, kept.ref(ObservationColumns.TIME).as("as_of"))));
  }
}
