package io.varve.history.algebra;

import io.varve.Column;
import io.varve.Row;
import io.varve.Type;
import io.varve.engine.Session;
import io.varve.files.text.DebeziumEvents;
import io.varve.history.algebra.ObservationColumns.Kind;
import io.varve.history.definition.HistorySchema;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Frame;
import io.varve.plan.NestedFunction;
import io.varve.plan.Plan;
import io.varve.plan.SortKey;
import io.varve.plan.WindowCall;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What Debezium's events say beyond their own row. Both rules look at all of a key's events, so the
 * order in which those arrive makes no difference.
 */
public record ChangeEvents(HistorySchema schema, Session session) {
  private static final String POSITION = ObservationColumns.PRECEDENCE;
  private static final String TIME = ObservationColumns.TIME;

  /** A truncate is logged as a deletion without a key. */
  public Plan ofTruncations(List<DebeziumEvents.Truncation> truncations) {
    List<Column> columns =
        List.of(new Column(TIME, Type.TIMESTAMP), new Column(POSITION, Type.STRING));
    return ObservationColumns.as(
        Kind.DELETED,
        Plan.Values.of(
            columns,
            truncations.stream()
                .map(each -> Row.of(columns, each.time(), each.position()))
                .toList()),
        schema);
  }

  /**
   * The new events, and a deletion for each truncate of each key that has an event no later than
   * it.
   */
  public Plan withTruncatedKeys(Plan arrived, Plan logged) {
    Plan fresh =
        session.materialize(arrived.filter(isKeyless(arrived)).select(List.of(TIME, POSITION)));
    Plan.Materialized all =
        session.materialize(
            Plan.union(
                List.of(fresh, logged.filter(isKeyless(logged)).select(List.of(TIME, POSITION)))));
    return all.rows() == 0
        ? arrived
        : Plan.union(
            List.of(
                arrived,
                deletions(ObservationColumns.real(arrived), all),
                deletions(logged, fresh)));
  }

  private Expr isKeyless(Plan events) {
    return Kind.DELETED
        .of(events.scope())
        .and(Expr.all(schema.key().stream().map(name -> events.ref(name).isNull()).toList()));
  }

  private Plan deletions(Plan events, Plan truncates) {
    Plan keys =
        events.groupBy(
            schema.keyAndPer(), Aggregation.of("(first)", Aggregation.Kind.MIN, events.ref(TIME)));
    return ObservationColumns.as(
        Kind.DELETED,
        keys.join(
            Plan.Join.Kind.INNER,
            truncates,
            (key, truncate) -> key.ref("(first)").atMost(truncate.ref(TIME))),
        schema);
  }

  /**
   * The events with each unavailable value replaced by its key's value before. One that has none
   * before it stays.
   *
   * @param earlier the events before all of these
   */
  public Plan withValues(Plan events, Plan earlier) {
    Expr placeholder = Expr.of(DebeziumEvents.UNAVAILABLE);
    List<String> texts =
        schema.data().stream()
            .filter(column -> column.type().equals(Type.STRING))
            .map(Column::name)
            .toList();
    Plan.Materialized keys =
        session.materialize(
            events
                .filter(
                    Expr.any(
                        texts.stream().map(name -> events.ref(name).equalTo(placeholder)).toList()))
                .groupBy(schema.key()));
    if (keys.rows() == 0) {
      return events;
    }
    Plan all =
        Plan.union(
            List.of(
                events.extend(Expr.of(true).as("(wanted)")),
                earlier
                    .joinMatching(Plan.Join.Kind.SEMI, keys, schema.key())
                    .conformTo(events.columns())
                    .extend(Expr.of(false).as("(wanted)"))));
    // In an array, a value that is NULL can be told from one that is not known.
    Type known = new Type.ArrayOf(Type.STRING);
    WindowCall[] latest =
        texts.stream()
            .map(
                name ->
                    new WindowCall(
                        "(last) " + name,
                        WindowCall.Kind.LAST_VALUE,
                        List.of(
                            new Expr.If(
                                Kind.SEEN
                                    .of(all.scope())
                                    .and(all.ref(name).matches(placeholder).not()),
                                new Expr.Call(NestedFunction.ARRAY, List.of(all.ref(name)), known),
                                Expr.nullOf(known))),
                        known,
                        Frame.DEFAULT,
                        true,
                        Optional.empty()))
            .toArray(WindowCall[]::new);
    Plan filled =
        all.window(
            schema.key(),
            Stream.of(TIME, POSITION).map(name -> SortKey.ascending(all.ref(name))).toList(),
            latest);
    return session.materialize(
        filled
            .filter(filled.ref("(wanted)"))
            .project(
                events.scope().names().stream()
                    .map(
                        name ->
                            !texts.contains(name)
                                ? filled.ref(name).as(name)
                                : new Expr.If(
                                        filled
                                            .ref(name)
                                            .equalTo(placeholder)
                                            .and(filled.ref("(last) " + name).isNotNull()),
                                        new Expr.Call(
                                            NestedFunction.GET,
                                            List.of(
                                                filled.ref("(last) " + name),
                                                new Expr.Literal(0, Type.INT)),
                                            Type.STRING),
                                        filled.ref(name))
                                    .as(name))
                    .toList()));
  }
}
