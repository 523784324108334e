package io.varve.history;

import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.history.Observed.Kind;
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
 */
record SnapshotStep(
    Population after,
    Boundary boundary,
    Optional<Plan> hiddenObservations,
    boolean hasRejectedKeys) {
  private static final String COUNT = "(count)";

  /** Refuses a snapshot whose rows conflict. */
  static Checked<SnapshotStep> from(Population before, Census merged, Work context, Shape schema) {
    Session session = context.session();
    Population rows = merged.rows();
    boolean complete = schema.per().isEmpty() && !rows.mixed();
    boolean ranked = context.definition().keepsPrecedence();
    if (complete) {
      // Most snapshots have no duplicates, and comparing shows that for free.
      Boundary boundary = Boundary.between(before, rows, schema, session);
      if (boundary.keysAreUnique()) {
        return Checked.of(
            new SnapshotStep(
                rows,
                boundary,
                ranked ? Optional.of(ranks(rows.rows(), schema)) : Optional.empty(),
                false));
      }
      session.release(boundary.changes());
    }
    return new Duplicates(context, schema, context.definition().loading())
        .resolve(rows, merged.source())
        .map(
            resolved -> {
              Population after = resolved.winners();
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
                    Observed.distinct(rejectedKeys.select(Observed.names(schema))));
              }
              if (!complete) {
                Plan.Held all =
                    session.hold(
                        keysAfter(
                            before.rows().select(schema.dataNames()),
                            winners,
                            rejectedKeys,
                            merged,
                            schema));
                after =
                    new Population(
                        all,
                        all.rows(),
                        Stream.concat(after.held().stream(), Stream.of(all)).toList(),
                        false);
              }
              Boundary boundary = Boundary.between(before, after, schema, session);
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
                  rows.mixed() && session.count(rejectedKeys) > 0);
            });
  }

  private static Plan keysAfter(
      Plan before, Plan winners, Plan rejectedKeys, Census merged, Shape schema) {
    Plan unmentioned =
        Plan.union(
            List.of(
                Slots.ofParts(Plan.Join.Kind.ANTI, before, merged.parts(), schema),
                Slots.ofParts(Plan.Join.Kind.SEMI, before, merged.parts(), schema)
                    .joinMatching(Plan.Join.Kind.SEMI, rejectedKeys, schema.key())));
    return Plan.union(
        List.of(
            Kind.SEEN.among(winners).select(schema.dataNames()),
            unmentioned.joinMatching(Plan.Join.Kind.ANTI, winners, schema.key())));
  }

  /** Stores the commonest precedence once, and lists only the keys that have another. */
  private static Plan ranks(Plan shown, Shape schema) {
    List<String> value = List.of(Observed.PRECEDENCE);
    Plan counted = shown.groupBy(value, Aggregation.count(COUNT));
    List<SortKey> order =
        List.of(
            SortKey.descending(counted.ref(COUNT)),
            SortKey.ascending(counted.ref(Observed.PRECEDENCE)));
    Plan usual = new Plan.Sort(counted, order, 0, OptionalLong.of(1)).select(value);
    Plan others =
        shown
            .select(schema.keyAnd(Observed.PRECEDENCE))
            .joinMatching(Plan.Join.Kind.ANTI, usual, value);
    return Plan.union(
            List.of(
                Observed.as(Kind.USUAL_RANK, usual, schema),
                Observed.as(Kind.RANK, others, schema)))
        .conformTo(Observed.columns(schema));
  }

  void release(Session session) {
    after.release(session);
    session.release(boundary.changes());
  }
}
