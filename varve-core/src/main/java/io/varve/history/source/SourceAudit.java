package io.varve.history.source;

import io.varve.Row;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.definition.HistorySchema;
import io.varve.history.run.Problems;
import io.varve.history.run.RunContext;
import io.varve.history.state.Ledger.Slot;
import io.varve.history.state.PerValues;
import io.varve.plan.Plan;
import io.varve.text.Words;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * Refuses a source table that has lost admitted rows, or has gained rows for a version that was
 * complete.
 */
public record SourceAudit(
    RunContext context,
    HistorySchema schema,
    PinnedTable source,
    ObservationReader rereader,
    LoadedObservations admitted) {
  private Plan observe(Plan rows) {
    return rereader.observe(rows, source.name()).get().rows();
  }

  /** Removing these rows must not take away the last row of an unfrozen observation. */
  Problems checkRemoved(Plan removed) {
    return admitted
        .unfrozenAmong(observe(removed))
        .map(this::checkStillThere)
        .orElse(Problems.NONE);
  }

  /** Every unfrozen observation must still have a row. */
  public Problems checkAll() {
    return admitted.unfrozen().map(this::checkStillThere).orElse(Problems.NONE);
  }

  private Problems checkStillThere(Plan observations) {
    Plan.Materialized suspects = context.session().materialize(observations);
    if (suspects.rows() == 0) {
      return Problems.NONE;
    }
    Plan.Materialized lost =
        context
            .session()
            .materialize(admitted.alike(Plan.Join.Kind.ANTI, suspects, observe(source.rows())));
    if (lost.rows() == 0) {
      return Problems.NONE;
    }
    Row first = first(lost);
    Slot slot =
        new Slot(
            HistorySchema.time(first.get(ObservationColumns.TIME)),
            PerValues.texts(
                context.session().only(earliest(lost).select(PerValues.names(schema))),
                schema.per().size()));
    return Problems.data(
        "%s no longer has %s that %s has not frozen, such as %s at %s"
            .formatted(
                source.name(),
                Words.count(lost.rows(), "row"),
                context.name(),
                schema.keyOf(first),
                slot.time()),
        "FREEZE HISTORY %s to keep the history, or ALTER HISTORY %s RETRACT %s to restate it"
            .formatted(context.name(), context.name(), PerValues.sql(slot)));
  }

  /**
   * Rows whose version has been processed must have been admitted.
   *
   * @param excused the slots whose rows need not have been
   * @param old whether they are all the table has, rather than what it has gained
   */
  public Problems checkLateRows(
      Plan processed, Collection<Slot> excused, boolean old, String fact, String next) {
    Plan.Materialized rows =
        context
            .session()
            .materialize(
                PerValues.in(
                    Plan.Join.Kind.ANTI, ObservationColumns.real(processed), excused, schema));
    Plan.Materialized late =
        rows.rows() == 0 ? rows : context.session().materialize(admitted.lacking(rows, old));
    if (late.rows() == 0) {
      return Problems.NONE;
    }
    Row first = first(late);
    return Problems.data(
        "%s has %s %s, such as %s at %s"
            .formatted(
                source.name(),
                Words.count(late.rows(), "row"),
                fact,
                schema.keyOf(first),
                HistorySchema.time(first.get(ObservationColumns.TIME))),
        next);
  }

  private Row first(Plan rows) {
    return context.session().only(earliest(rows));
  }

  private Plan earliest(Plan rows) {
    return rows.sortBy(
            Stream.of(List.of(ObservationColumns.TIME), schema.key(), schema.per())
                .flatMap(List::stream)
                .toList())
        .limit(1);
  }
}
