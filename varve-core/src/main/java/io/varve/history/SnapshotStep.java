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
 * @param notes the observations that the versions will not show
 * @param spares whether a rejected row keeps some key as it was
 */
record SnapshotStep(Population after, Boundary boundary, Optional<Plan> notes, boolean spares) {
  private static final String COUNT = "(count)";

  /** Refuses a snapshot whose rows conflict. */
  static Checked<SnapshotStep> from(Population before, Census census, Work work, Shape shape) {
    Session session = work.session();
    Population rows = census.rows();
    boolean complete = shape.per().isEmpty() && !rows.mixed();
    boolean ranked = work.definition().keepsPrecedence();
    if (complete) {
      // Most snapshots have no duplicates, and comparing shows that for free.
      Boundary boundary = Boundary.between(before, rows, shape, session);
      if (boundary.keysAreUnique()) {
        return Checked.of(
            new SnapshotStep(
                rows,
                boundary,
                ranked ? Optional.of(ranks(rows.rows(), shape)) : Optional.empty(),
                false));
      }
      session.release(boundary.changes());
    }
    return new Duplicates(work, shape, work.definition().loading())
        .resolve(rows, census.source())
        .map(
            resolved -> {
              Population after = resolved.winners();
              Plan winners = after.rows();
              Plan spared =
                  Kind.REJECTED
                      .among(rows.rows())
                      .joinMatching(Plan.Join.Kind.ANTI, winners, shape.key());
              List<Plan> notes = new ArrayList<>();
              if (ranked) {
                notes.add(ranks(Kind.SEEN.among(winners), shape));
                notes.add(resolved.losers());
              }
              if (rows.mixed()) {
                notes.add(Kind.DELETED.among(winners));
                notes.add(Observed.distinct(spared.select(Observed.names(shape))));
              }
              if (!complete) {
                Plan.Held all =
                    session.hold(
                        population(
                            before.rows().select(shape.dataNames()),
                            winners,
                            spared,
                            census,
                            shape));
                after =
                    new Population(
                        all,
                        all.rows(),
                        Stream.concat(after.held().stream(), Stream.of(all)).toList(),
                        false);
              }
              Boundary boundary = Boundary.between(before, after, shape, session);
              if (!boundary.keysAreUnique()) {
                throw VarveException.data(
                    "the rows of " + work.name() + " do not agree with its ledger",
                    "run varve verify");
              }
              return new SnapshotStep(
                  after,
                  boundary,
                  notes.isEmpty() ? Optional.empty() : Optional.of(Plan.union(notes)),
                  rows.mixed() && session.count(spared) > 0);
            });
  }

  private static Plan population(
      Plan before, Plan winners, Plan spared, Census census, Shape shape) {
    Plan unmentioned =
        Plan.union(
            List.of(
                Slots.ofParts(Plan.Join.Kind.ANTI, before, census.parts(), shape),
                Slots.ofParts(Plan.Join.Kind.SEMI, before, census.parts(), shape)
                    .joinMatching(Plan.Join.Kind.SEMI, spared, shape.key())));
    return Plan.union(
        List.of(
            Kind.SEEN.among(winners).select(shape.dataNames()),
            unmentioned.joinMatching(Plan.Join.Kind.ANTI, winners, shape.key())));
  }

  /** Stores the commonest precedence once, and lists only the keys that have another. */
  private static Plan ranks(Plan shown, Shape shape) {
    List<String> value = List.of(Observed.PRECEDENCE);
    Plan counted = shown.groupBy(value, Aggregation.count(COUNT));
    List<SortKey> order =
        List.of(
            SortKey.descending(counted.ref(COUNT)),
            SortKey.ascending(counted.ref(Observed.PRECEDENCE)));
    Plan usual = new Plan.Sort(counted, order, 0, OptionalLong.of(1)).select(value);
    Plan others =
        shown
            .select(shape.keyAnd(Observed.PRECEDENCE))
            .joinMatching(Plan.Join.Kind.ANTI, usual, value);
    return Plan.union(
            List.of(
                Observed.as(Kind.USUAL_RANK, usual, shape), Observed.as(Kind.RANK, others, shape)))
        .conformTo(Observed.columns(shape));
  }

  void release(Session session) {
    after.release(session);
    session.release(boundary.changes());
  }
}
