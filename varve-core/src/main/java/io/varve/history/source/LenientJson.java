package io.varve.history.source;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.Row;
import io.varve.Type;
import io.varve.engine.Session;
import io.varve.engine.UnionBuilder;
import io.varve.files.text.NestedJson;
import io.varve.history.algebra.CountedRows;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.definition.HistorySchema;
import io.varve.history.run.RunContext;
import io.varve.history.run.StoredObservations;
import io.varve.history.state.StoredHistory;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.SortKey;
import io.varve.plan.TextFunction;
import io.varve.plan.WindowCall;
import io.varve.sql.syntax.HistoryClauses;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the nested JSON that {@link Delivery#isLenient lenient} loads stored with its keys as they
 * were written. A value that comes again, now with its keys sorted, takes its stored text, and so
 * is no change.
 */
final class LenientJson {
  private static final Column STORED = new Column("(stored)", Type.STRING);
  private static final Column SORTED = new Column("(sorted)", Type.STRING);
  private static final String SINCE = "(since)";
  private static final String NUMBER = "(number)";
  private static final long PAGE_ROWS = 50_000;

  private final RunContext context;

  /** By column: the key, {@link #SINCE}, {@link #STORED} and {@link #SORTED}. */
  private @Nullable Map<String, Plan> spellings;

  LenientJson(RunContext context) {
    this.context = context;
  }

  CountedRows restoreText(CountedRows observations, HistorySchema schema) {
    Plan rows = observations.rows();
    if (spellings == null) {
      spellings =
          context
              .before()
              .filter(
                  history ->
                      history
                          .ledger()
                          .files()
                          .anyMatch(file -> file.isLenient() && file.holdsJson()))
              .map(history -> find(history, schema))
              .orElse(Map.of());
    }
    List<String> key =
        schema.key().stream().filter(name -> !requireNonNull(spellings).containsKey(name)).toList();
    for (Map.Entry<String, Plan> each : spellings.entrySet()) {
      rows = restoreText(rows, each.getKey(), each.getValue(), key);
    }
    return new CountedRows(rows, observations.count(), observations.held(), observations.mixed());
  }

  /** Prefers the text that was valid at a row's time. */
  private static Plan restoreText(Plan rows, String column, Plan known, List<String> key) {
    List<String> place =
        Stream.concat(key.stream(), Stream.of(ObservationColumns.TIME, column)).toList();
    Plan pairs =
        rows.groupBy(place)
            .join(
                Plan.Join.Kind.INNER,
                known,
                (l, r) ->
                    Expr.all(key.stream().map(name -> l.ref(name).matches(r.ref(name))).toList())
                        .and(l.ref(column).equalTo(r.ref(SORTED.name()))));
    Expr since = pairs.ref(SINCE);
    Plan ranked =
        pairs.window(
            place,
            List.of(
                SortKey.descending(since.atMost(pairs.ref(ObservationColumns.TIME))),
                SortKey.descending(since),
                SortKey.ascending(pairs.ref(STORED.name()))),
            WindowCall.rowNumber(NUMBER));
    Plan joined =
        rows.joinMatching(
            Plan.Join.Kind.LEFT, ranked.filter(ranked.ref(NUMBER).equalTo(Expr.of(1))), place);
    return joined.project(
        rows.scope().named().stream()
            .map(
                each ->
                    each.name().equals(column)
                        ? joined.ref(STORED.name()).orElse(each.value()).as(column)
                        : each)
            .toList());
  }

  private Map<String, Plan> find(StoredHistory history, HistorySchema schema) {
    HistorySchema old = history.schema();
    StoredObservations past =
        new StoredObservations(context, history.ledger(), history.versions(), schema);
    Plan versions = history.versions().all();
    Plan stored =
        context.definition().kind() == HistoryClauses.Kind.EVENTS
            ? past.events(history.ledger().events())
            : past.fit(
                versions.extend(
                    versions.ref(old.systemColumns().from()).as(ObservationColumns.TIME)),
                ObservationColumns.columns(schema));
    List<String> texts =
        schema.data().stream()
            .filter(column -> column.type().equals(Type.STRING))
            .map(Column::name)
            .toList();
    Map<String, Plan> found = new LinkedHashMap<>();
    for (String column : texts) {
      Expr text = stored.ref(column);
      Plan nested =
          stored.filter(
              Expr.any(
                  Stream.of("{", "[")
                      .map(
                          start ->
                              new Expr.Call(
                                  TextFunction.STARTS_WITH,
                                  List.of(text, Expr.of(start)),
                                  Type.BOOLEAN))
                      .toList()));
      unsorted(nested.groupBy(List.of(column)))
          .ifPresent(
              sorted -> {
                Plan joined =
                    nested.join(
                        Plan.Join.Kind.LEFT,
                        sorted,
                        (l, r) -> l.ref(column).equalTo(r.ref(STORED.name())));
                List<Named> outputs = new ArrayList<>(joined.scope().named(schema.key()));
                outputs.addAll(
                    List.of(
                        joined.ref(ObservationColumns.TIME).as(SINCE),
                        text.as(STORED.name()),
                        joined.ref(SORTED.name()).orElse(text).as(SORTED.name())));
                found.put(column, context.session().materialize(joined.project(outputs)));
              });
    }
    return found;
  }

  /** The texts that sorting the keys changes, each with its sorted form. */
  private Optional<Plan> unsorted(Plan texts) {
    Session session = context.session();
    Plan.Materialized numbered =
        session.materialize(texts.window(List.of(), List.of(), WindowCall.rowNumber(NUMBER)));
    Expr number = numbered.ref(NUMBER);
    UnionBuilder all = new UnionBuilder(List.of(STORED, SORTED), session);
    // A session cannot load while it streams.
    for (long done = 0; done < numbered.rows(); done += PAGE_ROWS) {
      List<Object[]> pairs = new ArrayList<>();
      for (Row row :
          session
              .query(
                  numbered.filter(
                      Expr.of(done).lessThan(number).and(number.atMost(Expr.of(done + PAGE_ROWS)))))
              .toList()) {
        String text = requireNonNull(row.text(0));
        NestedJson.sorted(text)
            .filter(sorted -> !sorted.equals(text))
            .ifPresent(sorted -> pairs.add(new Object[] {text, sorted}));
      }
      if (!pairs.isEmpty()) {
        Plan.Materialized page =
            session.load(List.of(STORED, SORTED), sink -> pairs.forEach(sink::add));
        all.add(page, List.of(page));
      }
    }
    session.release(numbered);
    return all.isEmpty() ? Optional.empty() : Optional.of(all.all());
  }
}
