package io.varve.history.merge;

import io.varve.Row;
import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.history.algebra.CountedRows;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.algebra.ObservationColumns.Kind;
import io.varve.history.algebra.SnapshotDiff;
import io.varve.history.definition.HistorySchema;
import io.varve.history.run.Checked;
import io.varve.history.run.RunContext;
import io.varve.history.state.PerValues;
import io.varve.history.validate.Duplicates;
import io.varve.plan.Aggregation;
import io.varve.plan.Plan;
import io.varve.plan.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * One step from the history's keys before a time to those after it. These are the keys observed
 * then, and those that the time says nothing about, because their PER value did not deliver or
 * their row was rejected.
 *
 * @param hiddenObservations the observations that the versions will not show
 * @param hasRejectedKeys whether a rejected row keeps some key as it was
 * @param owned if it is known already: for each delivering PER value that had keys, its columns,
 *     how many keys were {@link #OPEN}, and how many of them are {@link #DELETED}
 */
record SnapshotStep(
    CountedRows after,
    SnapshotDiff boundary,
    Optional<Plan> hiddenObservations,
    boolean hasRejectedKeys,
    Optional<List<Row>> owned) {
  static final String OPEN = "(open)";
  static final String DELETED = "(deleted)";

  private static final String COUNT = "(count)";

  /** Refuses a snapshot whose rows conflict. */
  static Checked<SnapshotStep> from(
      CountedRows before, MergedSnapshot merged, RunContext context, HistorySchema schema) {
    Session session = context.session();
    CountedRows rows = merged.rows();
    boolean complete = schema.per().isEmpty() && !rows.mixed();
    boolean ranked = context.definition().keepsPrecedence();
    if (complete) {
      // Most snapshots have no duplicates, and comparing shows that for free.
      SnapshotDiff boundary = SnapshotDiff.between(before, rows, schema, session);
      if (boundary.keysAreUnique()) {
        return Checked.of(
            new SnapshotStep(
                rows,
                boundary,
                ranked ? Optional.of(ranks(rows.rows(), schema)) : Optional.empty(),
                false,
                Optional.empty()));
      }
      boundary.changes().release(session);
    }
    return new Duplicates(context, schema, context.definition().loading())
        .resolve(rows, merged.source())
        .map(
            resolved -> {
              CountedRows after = resolved.winners();
              Plan winners = after.rows();
              Plan rejectedKeys =
                  Kind.REJECTED
                      .among(rows.rows())
                      .joinMatching(Plan.Join.Kind.ANTI, winners, schema.key());
              List<Plan> hiddenObservations = new ArrayList<>();
              if (ranked) {
                hiddenObservations.add(ranks(Kind.SEEN.among(winners), schema));
                hiddenObservations.add(resolved.losers());
              }
              if (rows.mixed()) {
                hiddenObservations.add(Kind.DELETED.among(winners));
                hiddenObservations.add(
                    ObservationColumns.distinct(
                        rejectedKeys.select(ObservationColumns.names(schema))));
              }
              if (!complete) {
                Plan.Materialized all =
                    session.materialize(
                        keysAfter(
                            before.rows().select(schema.dataNames()),
                            winners,
                            rejectedKeys,
                            merged,
                            schema));
                after =
                    new CountedRows(
                        all,
                        all.rows(),
                        Stream.concat(after.held().stream(), Stream.of(all)).toList(),
                        false);
              }
              SnapshotDiff boundary = SnapshotDiff.between(before, after, schema, session);
              if (!boundary.keysAreUnique()) {
                throw VarveException.data(
                    "the rows of " + context.name() + " do not agree with its ledger",
                    "run varve verify");
              }
              return new SnapshotStep(
                  after,
                  boundary,
                  hiddenObservations.isEmpty()
                      ? Optional.empty()
                      : Optional.of(Plan.union(hiddenObservations)),
                  rows.mixed() && session.count(rejectedKeys) > 0,
                  Optional.empty());
            });
  }

  private static Plan keysAfter(
      Plan before, Plan winners, Plan rejectedKeys, MergedSnapshot merged, HistorySchema schema) {
    Plan unmentioned =
        Plan.union(
            List.of(
                PerValues.ofParts(Plan.Join.Kind.ANTI, before, merged.parts(), schema),
                PerValues.ofParts(Plan.Join.Kind.SEMI, before, merged.parts(), schema)
                    .joinMatching(Plan.Join.Kind.SEMI, rejectedKeys, schema.key())));
    return Plan.union(
        List.of(
            Kind.SEEN.among(winners).select(schema.dataNames()),
            unmentioned.joinMatching(Plan.Join.Kind.ANTI, winners, schema.key())));
  }

  /** Stores the commonest precedence once, and lists only the keys that have another. */
  private static Plan ranks(Plan shown, HistorySchema schema) {
    List<String> value = List.of(ObservationColumns.PRECEDENCE);
    Plan counted = shown.groupBy(value, Aggregation.count(COUNT));
    List<SortKey> order =
        List.of(
            SortKey.descending(counted.ref(COUNT)),
            SortKey.ascending(counted.ref(ObservationColumns.PRECEDENCE)));
    Plan usual = new Plan.Sort(counted, order, 0, OptionalLong.of(1)).select(value);
    Plan others =
        shown
            .select(schema.keyAnd(ObservationColumns.PRECEDENCE))
            .joinMatching(Plan.Join.Kind.ANTI, usual, value);
    return Plan.union(
            List.of(
                ObservationColumns.as(Kind.USUAL_RANK, usual, schema),
                ObservationColumns.as(Kind.RANK, others, schema)))
        .conformTo(ObservationColumns.columns(schema));
  }

  void release(Session session) {
    after.release(session);
    boundary.changes().release(session);
  }
}
