package io.varve.history.run;

import static java.util.stream.Collectors.toSet;

import io.varve.Column;
import io.varve.Type;
import io.varve.engine.UnionBuilder;
import io.varve.files.Contents;
import io.varve.history.definition.HistorySchema;
import io.varve.history.state.Ledger;
import io.varve.history.state.PerValues;
import io.varve.history.state.StoredHistory;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.TextFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the values that occur only with the keys that are being erased. */
public record ErasedValues(StoredHistory history, RunContext context, Plan keys) {
  private static final String TEXT = "(text)";

  /** Shorter cells, such as flags and codes, do not identify anyone. */
  private static final long SHORTEST_TEXT = 3;

  /** Every row that the history has, in its versions or its state, with just the data columns. */
  Plan rows(boolean withRejects) {
    HistorySchema schema = history.schema();
    Ledger ledger = history.ledger();
    List<String> files = new ArrayList<>(withRejects ? ledger.rejects() : List.of());
    ledger.withdrawn().forEach(each -> files.addAll(each.rows()));
    ledger.events().forEach(events -> files.addAll(events.files()));
    for (Ledger.Snapshot snapshot : ledger.snapshots()) {
      files.addAll(snapshot.hiddenObservations());
      files.addAll(snapshot.uncomparedValues().files());
    }
    Plan state = context.state(files, schema.data());
    Plan keyed =
        state.filter(
            Expr.any(schema.key().stream().map(name -> state.ref(name).isNotNull()).toList()));
    return Plan.union(
        List.of(
            history
                .versions()
                .where(schema.systemColumns().isVersion(history.versions().row()))
                .select(schema.dataNames()),
            keyed));
  }

  /** The values of some columns that just these keys have. */
  private Plan onlyTheirs(List<String> columns) {
    List<String> key = history.schema().key();
    return rows(true)
        .joinMatching(Plan.Join.Kind.SEMI, keys, key)
        .groupBy(columns)
        .joinMatching(
            Plan.Join.Kind.ANTI, rows(true).joinMatching(Plan.Join.Kind.ANTI, keys, key), columns);
  }

  /** The values of some columns that only these keys have, as text. */
  Set<List<@Nullable String>> texts(List<String> columns) {
    return columns.isEmpty()
        ? Set.of()
        : context.session().query(onlyTheirs(columns)).toList().stream()
            .map(row -> PerValues.texts(row, columns.size()))
            .collect(toSet());
  }

  /**
   * Drops the rejected rows that have no known key, but have a text which only the erased keys
   * have. A row whose key was mistyped, or lay in another column, still shows whose it is.
   */
  public Plan withoutTheirs(Plan rejects) {
    HistorySchema schema = history.schema();
    Plan known = rejects.joinMatching(Plan.Join.Kind.SEMI, rows(false), schema.key());
    Plan.Materialized unattributed =
        context
            .session()
            .materialize(rejects.joinMatching(Plan.Join.Kind.ANTI, rows(false), schema.key()));
    if (unattributed.rows() == 0) {
      return rejects;
    }
    UnionBuilder cells =
        new UnionBuilder(List.of(new Column(TEXT, Type.STRING)), context.session());
    for (Column column : schema.data()) {
      if (column.type().equals(Type.STRING)) {
        Plan values = onlyTheirs(List.of(column.name()));
        Expr text = values.ref(column.name());
        Expr length =
            new Expr.Call(TextFunction.LENGTH, List.of(text), Type.INT).castTo(Type.BIGINT);
        cells.add(
            values
                .filter(Expr.of(SHORTEST_TEXT).atMost(length))
                .project(List.of(RejectedRows.quoted(text).as(TEXT))),
            List.of());
      }
    }
    return Plan.union(
        List.of(
            known,
            unattributed.join(
                Plan.Join.Kind.ANTI,
                context.session().materialize(cells.all()),
                (row, cell) ->
                    new Expr.Call(
                        TextFunction.CONTAINS,
                        List.of(row.ref(Contents.ROW.name()), cell.ref(TEXT)),
                        Type.BOOLEAN))));
  }
}
