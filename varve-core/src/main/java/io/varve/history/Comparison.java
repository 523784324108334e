package io.varve.history;

import io.varve.history.Observed.Kind;
import io.varve.plan.Plan;
import io.varve.plan.Weighted;
import java.util.ArrayList;
import java.util.List;

/** Compares two deliveries of one time by what they say of each key. */
record Comparison(Work work, Shape shape, Loading loading) {
  /** Compares only the given parts. It refuses a delivery that has conflicts. */
  Checked<Plan.Held> keysThatDiffer(
      Population a, Population b, List<Ledger.Part> parts, String source) {
    // Nearly always they are the same row for row, and then nothing needs resolving.
    Plan.Held unlike = keysOf(delivered(a, parts).minus(delivered(b, parts)));
    if (unlike.rows() == 0) {
      return Checked.of(unlike);
    }
    work.session().release(unlike);
    List<Plan.Held> held = new ArrayList<>();
    Checked<Plan.Held> keys =
        said(a, parts, source, held)
            .flatMap(first -> said(b, parts, source, held).map(first::minus))
            .map(this::keysOf);
    held.forEach(work.session()::release);
    return keys;
  }

  private Plan.Held keysOf(Weighted difference) {
    return work.session().hold(difference.consolidate().plan().groupBy(shape.key()));
  }

  private Weighted delivered(Population delivery, List<Ledger.Part> parts) {
    return Weighted.of(
        Slots.ofParts(Plan.Join.Kind.SEMI, delivery.rows(), parts, shape)
            .conformTo(Observed.columns(shape)));
  }

  private Checked<Weighted> said(
      Population delivery, List<Ledger.Part> parts, String source, List<Plan.Held> held) {
    Plan rows = Slots.ofParts(Plan.Join.Kind.SEMI, delivery.rows(), parts, shape);
    return new Duplicates(work, shape, loading)
        .resolve(new Population(rows, 0, List.of(), true), source)
        .map(
            resolved -> {
              held.addAll(resolved.winners().held());
              Plan winners = resolved.winners().rows();
              Plan spared =
                  Kind.REJECTED
                      .among(rows)
                      .joinMatching(Plan.Join.Kind.ANTI, winners, shape.key())
                      .groupBy(shape.keyAnd(Observed.KIND));
              Plan said = winners.select(shape.dataAnd(Observed.KIND));
              return Weighted.of(Plan.union(List.of(said, spared.conformTo(said.columns()))));
            });
  }
}
