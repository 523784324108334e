package io.varve.history.validate;

import io.varve.Column;
import io.varve.Row;
import io.varve.Time;
import io.varve.Type;
import io.varve.history.algebra.CountedRows;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.algebra.Versions;
import io.varve.history.definition.HistorySchema;
import io.varve.history.run.Problems;
import io.varve.history.run.RunContext;
import io.varve.history.run.StoredObservations;
import io.varve.history.state.Ledger;
import io.varve.history.state.Ledger.FreezeState;
import io.varve.history.state.Ledger.Slot;
import io.varve.history.state.PerValues;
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
public record Frontiers(RunContext context, HistorySchema schema, FreezeState freeze) {
  private static final String FRONTIER = "(frontier)";

  private boolean isReopened(Time time) {
    Time reopened = freeze.reopened();
    return reopened != null && reopened.compareTo(time) <= 0;
  }

  /**
   * The altered parts of a snapshot must come after the last frozen snapshots of their PER values.
   */
  public Problems checkSnapshot(Time time, List<Ledger.Part> altered, String source) {
    if (freeze.adopts(time)) {
      return Problems.data(
          "%s lies in the adopted history of %s, which is frozen through %s"
              .formatted(source, context.name(), freeze.adopted()),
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
          String per = frontier.per().isEmpty() ? "" : " for " + PerValues.shown(frontier.per());
          return Problems.data(
              "%s cannot change: %s is frozen through %s%s"
                  .formatted(source, context.name(), frontier.time(), per),
              reopen(time));
        });
  }

  /**
   * The keys that the altered parts observe or delete must be past their own frontiers.
   *
   * @param rows all observations of the snapshot
   */
  public Problems checkKeys(
      Time time,
      List<Ledger.Part> altered,
      String source,
      Plan rows,
      CountedRows before,
      CountedRows after,
      StoredObservations past) {
    if (schema.per().isEmpty()
        || isReopened(time)
        || freeze.frontiers().stream().allMatch(each -> each.time().compareTo(time) < 0)) {
      return Problems.NONE;
    }
    Plan observed =
        PerValues.ofParts(Plan.Join.Kind.SEMI, ObservationColumns.real(rows), altered, schema);
    Plan deleted =
        PerValues.ofParts(Plan.Join.Kind.SEMI, before.rows(), altered, schema)
            .joinMatching(Plan.Join.Kind.ANTI, after.rows(), schema.key())
            .joinMatching(Plan.Join.Kind.ANTI, ObservationColumns.real(rows), schema.key());
    Plan keys = Plan.union(List.of(observed.select(schema.key()), deleted.select(schema.key())));

    return check(
        keys.extend(schema.literal(time).as(ObservationColumns.TIME)), frontiers(past), source);
  }

  /** For each key, the frontier of the PER value whose frozen observation of it is the last. */
  private Plan frontiers(StoredObservations past) {
    Versions stored = past.versions();
    HistorySchema old = stored.schema();
    Plan starts = stored.where(old.systemColumns().isVersion(stored.row()));
    Plan hiddenObservations =
        context.state(
            past.snapshots().values().stream()
                .flatMap(each -> each.hiddenObservations().stream())
                .toList(),
            ObservationColumns.columns(old));
    List<String> names =
        Stream.concat(schema.key().stream(), PerValues.names(schema).stream()).distinct().toList();
    Plan observed =
        Plan.union(
            List.of(
                starts
                    .extend(starts.ref(old.systemColumns().from()).as(ObservationColumns.TIME))
                    .select(names),
                ObservationColumns.Kind.DELETED.among(hiddenObservations).select(names)));
    Plan newest = PerValues.plan(freeze.frontiers(), old);
    Plan owned =
        observed.joinMatching(
            Plan.Join.Kind.INNER,
            newest.extend(newest.ref(ObservationColumns.TIME).as(FRONTIER)),
            schema.per());
    Expr time = owned.ref(ObservationColumns.TIME);
    Expr frontier = owned.ref(FRONTIER);
    Aggregation last =
        new Aggregation(
            FRONTIER,
            Aggregation.Kind.MAX_BY,
            List.of(frontier, time),
            false,
            Expr.of(true),
            frontier.type());
    List<Column> columns = new ArrayList<>(schema.columns(schema.key()));
    columns.add(new Column(FRONTIER, schema.timeType()));
    return past.fit(owned.filter(time.atMost(frontier)).groupBy(schema.key(), last), columns);
  }

  /** Changes to observations, given by key and time, must come after these frozen events. */
  public Problems checkEvents(Plan altered, Plan frozen, String source) {
    return check(
        altered,
        frozen.groupBy(
            schema.key(),
            Aggregation.of(FRONTIER, Aggregation.Kind.MAX, frozen.ref(ObservationColumns.TIME))),
        source);
  }

  private Problems check(Plan altered, Plan frontiers, String source) {
    Plan joined =
        altered
            .select(schema.keyAnd(ObservationColumns.TIME))
            .joinMatching(Plan.Join.Kind.INNER, frontiers, schema.key());
    Expr time = joined.ref(ObservationColumns.TIME);
    Time reopened = freeze.reopened();
    Expr closed =
        reopened == null
            ? Expr.of(true)
            : time.castTo(Type.TIMESTAMP)
                .lessThan(new Expr.Literal(reopened.instant(), Type.TIMESTAMP));
    Plan.Materialized refused =
        context
            .session()
            .materialize(
                joined
                    .filter(time.atMost(joined.ref(FRONTIER)).and(closed))
                    .groupBy(schema.keyAnd(ObservationColumns.TIME, FRONTIER)));
    Problems problems = Problems.NONE;
    if (refused.rows() > 0) {
      Row first =
          context
              .session()
              .only(
                  refused
                      .sortBy(
                          Stream.concat(Stream.of(ObservationColumns.TIME), schema.key().stream())
                              .toList())
                      .limit(1));
      Time at = HistorySchema.time(first.get(ObservationColumns.TIME));
      problems =
          Problems.data(
              "%s would change %s at %s, and %s is frozen through %s for that key%s"
                  .formatted(
                      source,
                      schema.keyOf(first),
                      at,
                      context.name(),
                      HistorySchema.time(first.get(FRONTIER)),
                      refused.rows() == 1
                          ? ""
                          : " (" + Words.count(refused.rows(), "such change") + " in all)"),
              freeze.adopts(at)
                  ? "take it out of the source: no REOPEN reaches into what was adopted"
                  : reopen(at));
    }
    context.session().release(refused);
    return problems;
  }

  private String reopen(Time time) {
    return "REOPEN HISTORY "
        + context.name()
        + " FROM "
        + PerValues.sql(time)
        + " to restate the past, or take the late rows out of the source";
  }
}
