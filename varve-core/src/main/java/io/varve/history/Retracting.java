package io.varve.history;

import static java.util.Objects.requireNonNull;

import io.varve.Refresh;
import io.varve.Time;
import io.varve.VarveException;
import io.varve.catalog.Outcome;
import io.varve.engine.Run;
import io.varve.history.Ledger.Part;
import io.varve.history.Ledger.Passed;
import io.varve.history.Ledger.Slot;
import io.varve.history.Ledger.Standing;
import io.varve.plan.Plan;
import io.varve.sql.HistoryClauses;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** RETRACT: withdraws what was observed at one time, from the ledger alone. */
public final class Retracting {
  private final Work work;
  private final Shape shape;
  private final Time time;
  private final Optional<List<@Nullable String>> per;

  private Retracting(Work work, Shape shape, Time time, List<@Nullable String> given) {
    this.work = work;
    this.shape = shape;
    this.time = time;
    if (!given.isEmpty() && given.size() != shape.per().size()) {
      throw VarveException.usage(
          work.name()
              + (shape.per().isEmpty()
                  ? " has no PER columns"
                  : " is PER (" + String.join(", ", shape.per()) + ")"),
          shape.per().isEmpty() ? "leave FOR out" : "give FOR a value for each");
    }
    per =
        given.isEmpty()
            ? Optional.empty()
            : Optional.of(
                Slots.texts(
                    work.session().only(Slots.values(shape.columns(shape.per()), List.of(given))),
                    given.size()));
  }

  /**
   * Withdraws a time.
   *
   * @param per the values of the PER columns, as text; none for all
   */
  public static Outcome retract(
      StoredHistory history, Time time, List<@Nullable String> per, Run run) {
    Work work = Work.on(history, run);
    Retracting retracting = new Retracting(work, history.shape(), time, per);
    Past past = new Past(work, history.versions(), history.shape());
    try (Publication publication = Publication.on(history, work)) {
      Edit edit =
          history.definition().kind() == HistoryClauses.Kind.EVENTS
              ? retracting.events(past, publication)
              : retracting.snapshot(past, publication);
      return publication.publish(edit, Refresh.Strategy.INCREMENTAL, "retracted " + time);
    }
  }

  private Edit events(Past past, Publication publication) {
    Replay replay = new Replay(work, shape, past, publication);
    List<Slot> slots = replay.slots(time).stream().filter(slot -> isNamed(slot.per())).toList();
    withdraw(slots, () -> replay.log().rows(run -> true), past, publication);
    return replay.admit(Plan.empty(Observed.located(shape)), slots, "retracting " + time, false);
  }

  private Edit snapshot(Past past, Publication publication) {
    List<Part> parts =
        Stream.ofNullable(past.snapshots().get(time))
            .flatMap(snapshot -> snapshot.parts().stream())
            .filter(part -> isNamed(part.per()))
            .toList();
    withdraw(
        parts.stream().map(part -> new Slot(time, part.per())).toList(),
        () -> past.observed(requireNonNull(past.snapshots().get(time))).rows(),
        past,
        publication);
    Draft draft = work.draft();
    parts.forEach(
        part ->
            part.files()
                .forEach(file -> draft.passed.add(new Passed(time, file, Standing.SKIPPED))));
    Position position = draft.position;
    if (position != null && position.clock() != null && past.snapshots().higherKey(time) == null) {
      draft.position =
          new Position(
              position.id(),
              position.version(),
              null,
              new Position.Clock(position.clock().time(), false),
              position.readOtherwise());
    }
    return new Timeline(work, shape, past, publication)
        .admit(new TreeMap<>(Map.of(time, new Arrival.Retraction(time, parts))), false);
  }

  private boolean isNamed(List<@Nullable String> values) {
    return per.map(values::equals).orElse(true);
  }

  private void withdraw(List<Slot> slots, Supplier<Plan> rows, Past past, Publication publication) {
    if (slots.isEmpty()) {
      throw VarveException.usage(
          work.name()
              + " has observed nothing at "
              + time
              + per.map(values -> " for " + Slots.shown(values)).orElse(""),
          "SHOW SNAPSHOTS " + work.name() + " lists the times");
    }
    new WithdrawnRows(work, shape, past).add(slots, rows, publication);
  }
}
