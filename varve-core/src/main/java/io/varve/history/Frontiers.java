package io.varve.history;

import io.varve.Column;
import io.varve.Row;
import io.varve.Time;
import io.varve.Type;
import io.varve.history.Ledger.Freeze;
import io.varve.history.Ledger.Slot;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Keeps frozen history as it is. A key's frontier is the latest time processed for it at the
 * freeze: its last event, or the newest snapshot of the PER value that observed it last, which saw
 * the key or its absence. It is not {@code MAX(validfrom)}, because squashing hides observations.
 */
record Frontiers(Work work, Shape shape, Freeze freeze) {
  private static final String FRONTIER = "(frontier)";

  private boolean isReopened(Time time) {
    Time reopened = freeze.reopened();
    return reopened != null && reopened.compareTo(time) <= 0;
  }

  /**
   * The altered parts of a snapshot must come after the last frozen snapshots of their PER values.
   */
  Problems checkSnapshot(Time time, List<Ledger.Part> altered, String source) {
    if (freeze.adopts(time)) {
      return Problems.data(
          "%s lies in the adopted history of %s, which is frozen through %s"
              .formatted(source, work.name(), freeze.adopted()),
          "give it only later times: no REOPEN reaches into what was adopted");
    }
    List<Slot> passed =
        freeze.frontiers().stream()
            .filter(frontier -> !isReopened(time) && time.compareTo(frontier.time()) <= 0)
            .filter(
                frontier -> altered.stream().anyMatch(part -> part.per().equals(frontier.per())))
            .toList();
    return Problems.ofEach(
        passed,
        frontier -> {
          String per = frontier.per().isEmpty() ? "" : " for " + Slots.shown(frontier.per());
          return Problems.data(
              "%s cannot change: %s is frozen through %s%s"
                  .formatted(source, work.name(), frontier.time(), per),
              reopen(time));
        });
  }

  /**
   * The keys that the altered parts observe or delete must be past their own frontiers.
   *
   * @param rows all observations of the snapshot
   */
  Problems checkKeys(
      Time time,
      List<Ledger.Part> altered,
      String source,
      Plan rows,
      Population before,
      Population after,
      Past past) {
    if (shape.per().isEmpty()
        || isReopened(time)
        || freeze.frontiers().stream().allMatch(each -> each.time().compareTo(time) < 0)) {
      return Problems.NONE;
    }
    Plan observed = Slots.ofParts(Plan.Join.Kind.SEMI, Observed.real(rows), altered, shape);
    Plan deleted =
        Slots.ofParts(Plan.Join.Kind.SEMI, before.rows(), altered, shape)
            .joinMatching(Plan.Join.Kind.ANTI, after.rows(), shape.key())
            .joinMatching(Plan.Join.Kind.ANTI, Observed.real(rows), shape.key());
    Plan keys = Plan.union(List.of(observed.select(shape.key()), deleted.select(shape.key())));

    return check(keys.extend(shape.literal(time).as(Observed.TIME)), frontiers(past), source);
  }

  /** For each key, the frontier of the PER value whose frozen observation of it is the last. */
  private Plan frontiers(Past past) {
    Versions stored = past.versions();
    Shape old = stored.shape();
    Plan starts = stored.where(old.output().isVersion(stored.row()));
    Plan notes =
        work.state(
            past.snapshots().values().stream().flatMap(each -> each.notes().stream()).toList(),
            Observed.columns(old));
    List<String> names =
        Stream.concat(shape.key().stream(), Slots.names(shape).stream()).distinct().toList();
    Plan observed =
        Plan.union(
            List.of(
                starts.extend(starts.ref(old.output().from()).as(Observed.TIME)).select(names),
                Observed.Kind.DELETED.among(notes).select(names)));
    Plan newest = Slots.plan(freeze.frontiers(), old);
    Plan owned =
        observed.joinMatching(
            Plan.Join.Kind.INNER,
            newest.extend(newest.ref(Observed.TIME).as(FRONTIER)),
            shape.per());
    Expr time = owned.ref(Observed.TIME);
    Expr frontier = owned.ref(FRONTIER);
    Aggregation last =
        new Aggregation(
            FRONTIER,
            Aggregation.Kind.MAX_BY,
            List.of(frontier, time),
            false,
            Expr.of(true),
            frontier.type());
    List<Column> columns = new ArrayList<>(shape.columns(shape.key()));
    columns.add(new Column(FRONTIER, shape.timeType()));
    return past.fit(owned.filter(time.atMost(frontier)).groupBy(shape.key(), last), columns);
  }

  /** Changes to observations, given by key and time, must come after these frozen events. */
  Problems checkEvents(Plan altered, Plan frozen, String source) {
    return check(
        altered,
        frozen.groupBy(
            shape.key(), Aggregation.of(FRONTIER, Aggregation.Kind.MAX, frozen.ref(Observed.TIME))),
        source);
  }

  private Problems check(Plan altered, Plan frontiers, String source) {
    Plan joined =
        altered
            .select(shape.keyAnd(Observed.TIME))
            .joinMatching(Plan.Join.Kind.INNER, frontiers, shape.key());
    Expr time = joined.ref(Observed.TIME);
    Time reopened = freeze.reopened();
    Expr closed =
        reopened == null
            ? Expr.of(true)
            : time.castTo(Type.TIMESTAMP)
                .lessThan(new Expr.Literal(reopened.instant(), Type.TIMESTAMP));
    Plan.Held refused =
        work.session()
            .hold(
                joined
                    .filter(time.atMost(joined.ref(FRONTIER)).and(closed))
                    .groupBy(shape.keyAnd(Observed.TIME, FRONTIER)));
    Problems problems = Problems.NONE;
    if (refused.rows() > 0) {
      Row first =
          work.session()
              .only(
                  refused
                      .sortBy(
                          Stream.concat(Stream.of(Observed.TIME), shape.key().stream()).toList())
                      .limit(1));
      Time at = Shape.time(first.get(Observed.TIME));
      problems =
          Problems.data(
              "%s would change %s at %s, and %s is frozen through %s for that key%s"
                  .formatted(
                      source,
                      shape.keyOf(first),
                      at,
                      work.name(),
                      Shape.time(first.get(FRONTIER)),
                      refused.rows() == 1
                          ? ""
                          : " (" + Words.count(refused.rows(), "such change") + " in all)"),
              freeze.adopts(at)
                  ? "take it out of the source: no REOPEN reaches into what was adopted"
                  : reopen(at));
    }
    work.session().release(refused);
    return problems;
  }

  private String reopen(Time time) {
    return "REOPEN HISTORY "
        + work.name()
        + " FROM "
        + Slots.sql(time)
        + " to restate the past, or take the late rows out of the source";
  }
}
