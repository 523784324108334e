package io.varve.history.repair;

import io.varve.Column;
import io.varve.Refresh;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.catalog.Batch;
import io.varve.catalog.Outcome;
import io.varve.engine.run.LazySession;
import io.varve.files.options.ColumnNames;
import io.varve.history.algebra.Edit;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.definition.Definition;
import io.varve.history.definition.HistorySchema;
import io.varve.history.definition.LoadSettings;
import io.varve.history.definition.RunOptions;
import io.varve.history.definition.SystemColumns;
import io.varve.history.run.HistoryTransaction;
import io.varve.history.run.RejectedRows;
import io.varve.history.run.RunContext;
import io.varve.history.state.Ledger;
import io.varve.history.state.Ledger.Snapshot;
import io.varve.history.state.StoredHistory;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.sql.lex.Lexer;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.HistoryClauses;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Gives a data column of a history another name: in its rows, in its state, and for what it reads
 * later. No version opens or closes.
 */
public final class RenameColumn {
  private final StoredHistory history;
  private final String from;
  private final String to;
  private final Definition definition;
  private final HistorySchema schema;

  public RenameColumn(StoredHistory history, String column, String name) {
    this.history = history;
    Definition old = history.definition();
    from = history.schema().dataColumn(column, history.name());
    to = old.source().hasLines() ? ColumnNames.of(name) : name;
    if (to.isEmpty()
        || Stream.of(
                history.table().columns().stream().map(Column::name),
                old.loading().controls().stream(),
                old.loading().ignored().stream())
            .flatMap(names -> names)
            .anyMatch(to::equalsIgnoreCase)) {
      throw VarveException.usage(
          history.name() + " cannot have a column named '" + name + "'",
          "choose a name that it neither has nor ignores");
    } else if (old.key().contains(from)
        && (history.schema().systemColumns().id() != null
            || !history.ledger().erased().isEmpty())) {
      throw VarveException.usage(
          "the key of "
              + history.name()
              + " cannot be renamed, since its surrogate keys or erased keys are hashes of that name",
          "give it the other name in a view");
    }
    Map<String, Type> types = new TreeMap<>();
    old.types().forEach((each, type) -> types.put(renamed(each), type));
    definition =
        new Definition(
            old.kind(),
            old.table(),
            old.paths(),
            old.controls(),
            renamed(old.key()),
            renamed(old.per()),
            new HistoryClauses.Compare(old.compare().except(), renamed(old.compare().columns())),
            types,
            renamed(old.loading()),
            old.adopt(),
            old.database(),
            old.ofCommits());
    schema =
        HistorySchema.of(
            history.schema().data().stream()
                .map(each -> new Column(renamed(each.name()), each.type()))
                .toList(),
            definition,
            history.schema().timeType(),
            history.schema().precedence());
  }

  public List<Column> columns() {
    return schema.columns();
  }

  /** A name may also be that of a field within the column. */
  private String renamed(String name) {
    return name.equals(from) || name.startsWith(from + ".")
        ? to + name.substring(from.length())
        : name;
  }

  private List<String> renamed(List<String> names) {
    return names.stream().map(this::renamed).toList();
  }

  private Plan renamed(Plan rows) {
    return rows.project(
        rows.scope().named().stream().map(each -> each.value().as(renamed(each.name()))).toList());
  }

  private LoadSettings renamed(LoadSettings old) {
    Map<String, String> renames = new TreeMap<>(old.renames());
    renames.replaceAll((header, column) -> renamed(column));
    renames.putIfAbsent(from, to);
    renames.remove(to, to);
    String condition = old.deleteWhen();
    if (condition != null) {
      StringBuilder text = new StringBuilder(condition);
      List<Token> words = Lexer.tokens(condition);
      for (int i = words.size() - 1; i >= 0; i--) {
        Token word = words.get(i);
        if (word.isName()
            && word.value().equalsIgnoreCase(from)
            && !(i + 1 < words.size() && words.get(i + 1).is("("))) {
          text.replace(word.offset(), word.end(), Lexer.quoted(to));
        }
      }
      condition = text.toString();
    }
    return new LoadSettings(
        old.asOfColumn(),
        old.version(),
        old.precedence(),
        condition,
        renames,
        old.ignored(),
        old.options(),
        old.syntax());
  }

  public Outcome run(LazySession run) {
    RunContext context =
        new RunContext(
            history.name(),
            history.table().table(),
            definition,
            RunOptions.USUAL,
            Optional.of(history),
            run);
    Plan rows = renamed(history.versions().all());
    Scope row = rows.scope();
    SystemColumns own = schema.systemColumns();
    Expr hash = new Expr.If(own.isVersion(row), schema.hashdiff(row), row.ref(own.hash()));
    Plan versions =
        rows.project(
            row.named().stream()
                .map(each -> each.name().equals(own.hash()) ? hash.as(own.hash()) : each)
                .toList());
    try (HistoryTransaction transaction =
        new HistoryTransaction(
            context,
            schema,
            Optional.of(history),
            Batch.after(Optional.of(history.table())),
            false)) {
      Ledger ledger =
          renamed(
              history.ledger(),
              (files, columns) ->
                  files.isEmpty() || !new Scope(columns, 0).has(from)
                      ? files
                      : transaction.write(renamed(context.state(files, columns))));
      return transaction.publish(
          new Edit.Overwrite(versions),
          ledger,
          Refresh.Strategy.FULL,
          "restated with " + from + " renamed to " + to);
    }
  }

  /** Takes a way to write state files of some columns anew. */
  private Ledger renamed(
      Ledger ledger, BiFunction<List<String>, List<Column>, List<String>> rewrite) {
    HistorySchema old = history.schema();
    List<Snapshot> snapshots = new ArrayList<>();
    for (Snapshot each : ledger.snapshots()) {
      Ledger.Marks marks = each.uncomparedValues();
      List<Ledger.Part> parts =
          each.parts().stream()
              .map(
                  part ->
                      part.loading() == null
                          ? part
                          : new Ledger.Part(
                              part.per(),
                              part.rows(),
                              part.files(),
                              renamed(part.loading()),
                              part.frozen()))
              .toList();
      snapshots.add(
          new Snapshot(
              each.time(),
              each.rows(),
              renamed(each.columns()),
              parts,
              new Ledger.Marks(
                  rewrite.apply(marks.files(), old.keyAndUncompared()),
                  marks.rows(),
                  marks.complete()),
              rewrite.apply(each.hiddenObservations(), ObservationColumns.columns(old)),
              each.hasRejectedKeys()));
    }
    return ledger
        .withSnapshots(snapshots)
        .withEvents(
            ledger.events().stream()
                .map(
                    run ->
                        new Ledger.Events(
                            rewrite.apply(run.files(), ObservationColumns.logged(old)),
                            run.rows(),
                            run.first(),
                            run.last(),
                            run.frozen()))
                .toList())
        .withWithdrawn(
            ledger.withdrawn().stream()
                .map(
                    each ->
                        new Ledger.Withdrawn(
                            each.slot(),
                            each.fate(),
                            rewrite.apply(each.rows(), ObservationColumns.columns(old))))
                .toList())
        .withRejects(rewrite.apply(ledger.rejects(), RejectedRows.columns(old)));
  }
}
