package io.varve.history.source;

import io.varve.Time;
import io.varve.engine.UnionBuilder;
import io.varve.history.algebra.CountedRows;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.definition.HistorySchema;
import io.varve.history.run.RunContext;
import io.varve.history.run.StoredObservations;
import io.varve.history.state.Ledger.Events;
import io.varve.history.state.Ledger.Part;
import io.varve.history.state.Ledger.Snapshot;
import io.varve.history.state.PerValues;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The observations that earlier runs admitted, for comparing with what a source table has. */
public record LoadedObservations(
    RunContext context, HistorySchema schema, StoredObservations past) {
  /**
   * Returns the given rows that were not admitted before.
   *
   * @param old whether they are old rows that are read again
   */
  Plan lacking(Plan rows, boolean old) {
    return during(rows, false)
        .map(
            known ->
                old
                    ? alike(Plan.Join.Kind.ANTI, rows, known)
                    : ObservationColumns.sameAs(
                        Plan.Join.Kind.ANTI, rows, known, ObservationColumns.names(schema)))
        .orElse(rows);
  }

  /** The admitted observations that are not frozen and match one of these old rows. */
  Optional<Plan> unfrozenAmong(Plan rows) {
    return during(rows, true)
        .map(known -> alike(Plan.Join.Kind.SEMI, ObservationColumns.real(known), rows));
  }

  /**
   * Joins on all values. Rows that were read under an earlier definition match on key and time
   * alone.
   */
  Plan alike(Plan.Join.Kind kind, Plan rows, Plan others) {
    Optional<Time> earlier = context.readOtherwise();
    if (earlier.isEmpty()) {
      return ObservationColumns.sameAs(kind, rows, others, ObservationColumns.names(schema));
    }
    Expr old = rows.ref(ObservationColumns.TIME).atMost(schema.literal(earlier.get()));
    return Plan.union(
        List.of(
            ObservationColumns.sameAs(
                kind, rows.filter(old), others, schema.keyAnd(ObservationColumns.TIME)),
            ObservationColumns.sameAs(
                kind, rows.filter(old.not()), others, ObservationColumns.names(schema))));
  }

  Optional<Plan> unfrozen() {
    return of(past.snapshots().values(), context.ledger().events(), true)
        .map(ObservationColumns::real);
  }

  /** The admitted observations of at least the times that these rows have. */
  private Optional<Plan> during(Plan rows, boolean unfrozen) {
    if (past.snapshots().isEmpty() && context.ledger().events().isEmpty()) {
      return Optional.empty();
    }
    Plan times =
        past.snapshots().isEmpty()
            ? rows.groupBy(
                List.of(),
                Aggregation.of("(first)", Aggregation.Kind.MIN, rows.ref(ObservationColumns.TIME)))
            : rows.groupBy(List.of(ObservationColumns.TIME));
    List<Time> found =
        context.session().query(times).toList().stream()
            .flatMap(row -> Stream.ofNullable(row.get(0)))
            .map(HistorySchema::time)
            .toList();
    return of(
        found.stream().flatMap(time -> Stream.ofNullable(past.snapshots().get(time))).toList(),
        context.ledger().events().stream()
            .filter(run -> !found.isEmpty() && run.last().compareTo(found.get(0)) >= 0)
            .toList(),
        unfrozen);
  }

  private Optional<Plan> of(Collection<Snapshot> snapshots, List<Events> events, boolean unfrozen) {
    UnionBuilder all = new UnionBuilder(ObservationColumns.columns(schema), context.session());
    List<Events> runs = events.stream().filter(run -> !(unfrozen && run.frozen())).toList();
    if (!runs.isEmpty()) {
      all.add(past.events(runs), List.of());
    }
    for (Snapshot snapshot : snapshots) {
      List<Part> frozen =
          snapshot.parts().stream().filter(part -> unfrozen && part.frozen()).toList();
      if (frozen.size() < snapshot.parts().size()) {
        CountedRows rows = past.observed(snapshot);
        all.add(PerValues.ofParts(Plan.Join.Kind.ANTI, rows.rows(), frozen, schema), rows.held());
      }
    }
    return all.isEmpty() ? Optional.empty() : Optional.of(all.all());
  }
}
