package io.varve.history;

import io.varve.history.Observed.Kind;
import io.varve.plan.Plan;
import io.varve.plan.Weighted;
import java.util.ArrayList;
import java.util.List;

/** Compares two deliveries of one time by what they say of each key. */
record Comparison(Work context, Shape schema, Loading loading) {
  /** Compares only the given parts. It refuses a delivery that has conflicts. */
  Checked<Plan.Held> keysThatDiffer(
      Population a, Population b, List<Ledger.Part> parts, String source) {
    // Nearly always they are the same row for row, and then nothing needs resolving.
    Plan.Held unlike = keysOf(delivered(a, parts).minus(delivered(b, parts)));
    if (unlike.rows() == 0) {
      return Checked.of(unlike);
    }
    context.session().release(unlike);
    List<Plan.Held> held = new ArrayList<>();
    Checked<Plan.Held> keys =
        stated(a, parts, source, held)
            .flatMap(first -> stated(b, parts, source, held).map(first::minus))
            .map(this::keysOf);
    held.forEach(context.session()::release);
    return keys;
  }

  private Plan.Held keysOf(Weighted difference) {
    return context.session().hold(difference.consolidate().plan().groupBy(schema.key()));
  }

  private Weighted delivered(Population delivery, List<Ledger.Part> parts) {
    return Weighted.of(
        Slots.ofParts(Plan.Join.Kind.SEMI, delivery.rows(), parts, schema)
            .conformTo(Observed.columns(schema)));
  }

  private Checked<Weighted> stated(
      Population delivery, List<Ledger.Part> parts, String source, List<Plan.Held> held) {
    Plan rows = Slots.ofParts(Plan.Join.Kind.SEMI, delivery.rows(), parts, schema);
    return new Duplicates(context, schema, loading)
        .resolve(new Population(rows, 0, List.of(), true), source)
        .map(
            resolved -> {
              held.addAll(resolved.winners().held());
              Plan winners = resolved.winners().rows();
              Plan rejectedKeys =
                  Kind.REJECTED
                      .among(rows)
                      .joinMatching(Plan.Join.Kind.ANTI, winners, schema.key())
                      .groupBy(schema.keyAnd(Observed.KIND));
              Plan stated = winners.select(schema.dataAnd(Observed.KIND));
              return Weighted.of(
                  Plan.union(List.of(stated, rejectedKeys.conformTo(stated.columns()))));
            });
  }
}
