package io.varve.history.validate;

import io.varve.history.algebra.CountedRows;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.algebra.ObservationColumns.Kind;
import io.varve.history.definition.HistorySchema;
import io.varve.history.definition.LoadSettings;
import io.varve.history.run.Checked;
import io.varve.history.run.RunContext;
import io.varve.history.state.Ledger;
import io.varve.history.state.PerValues;
import io.varve.plan.Plan;
import io.varve.plan.Weighted;
import java.util.ArrayList;
import java.util.List;

/** Compares two deliveries of one time by what they say of each key. */
public record DeliveryComparison(RunContext context, HistorySchema schema, LoadSettings loading) {
  /** Compares only the given parts. It refuses a delivery that has conflicts. */
  public Checked<Plan.Materialized> keysThatDiffer(
      CountedRows a, CountedRows b, List<Ledger.Part> parts, String source) {
    // Nearly always they are the same row for row, and then nothing needs resolving.
    Plan.Materialized unlike = keysOf(delivered(a, parts).minus(delivered(b, parts)));
    if (unlike.rows() == 0) {
      return Checked.of(unlike);
    }
    context.session().release(unlike);
    List<Plan.Materialized> held = new ArrayList<>();
    Checked<Plan.Materialized> keys =
        stated(a, parts, source, held)
            .flatMap(first -> stated(b, parts, source, held).map(first::minus))
            .map(this::keysOf);
    held.forEach(context.session()::release);
    return keys;
  }

  private Plan.Materialized keysOf(Weighted difference) {
    return context.session().materialize(difference.consolidate().plan().groupBy(schema.key()));
  }

  private Weighted delivered(CountedRows delivery, List<Ledger.Part> parts) {
    return Weighted.of(
        PerValues.ofParts(Plan.Join.Kind.SEMI, delivery.rows(), parts, schema)
            .conformTo(ObservationColumns.columns(schema)));
  }

  private Checked<Weighted> stated(
      CountedRows delivery, List<Ledger.Part> parts, String source, List<Plan.Materialized> held) {
    Plan rows = PerValues.ofParts(Plan.Join.Kind.SEMI, delivery.rows(), parts, schema);
    return new Duplicates(context, schema, loading)
        .resolve(new CountedRows(rows, 0, List.of(), true), source)
        .map(
            resolved -> {
              held.addAll(resolved.winners().held());
              Plan winners = resolved.winners().rows();
              Plan rejectedKeys =
                  Kind.REJECTED
                      .among(rows)
                      .joinMatching(Plan.Join.Kind.ANTI, winners, schema.key())
                      .groupBy(schema.keyAnd(ObservationColumns.KIND));
              Plan stated = winners.select(schema.dataAnd(ObservationColumns.KIND));
              return Weighted.of(
                  Plan.union(List.of(stated, rejectedKeys.conformTo(stated.columns()))));
            });
  }
}
