package io.varve.history.validate;

import io.varve.Time;
import io.varve.history.algebra.CountedRows;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.definition.Definition;
import io.varve.history.definition.HistorySchema;
import io.varve.history.run.RunContext;
import io.varve.history.run.StateWriter;
import io.varve.history.run.StoredObservations;
import io.varve.history.state.Ledger;
import io.varve.history.state.Ledger.Slot;
import io.varve.history.state.Ledger.Withdrawn;
import io.varve.history.state.PerValues;
import io.varve.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Keeps retracted or skipped rows out when they are read again, from a file that grows or a table
 * whose change is gone. Other rows for that time count as a later delivery.
 */
public record WithdrawnRows(RunContext context, HistorySchema schema, StoredObservations past) {
  /**
   * The ledger with these slots withdrawn. It keeps their rows if the source may bring them again.
   */
  public Ledger add(Ledger ledger, List<Slot> slots, Supplier<Plan> rows, StateWriter writer) {
    Definition definition = context.definition();
    List<Withdrawn> added = new ArrayList<>();
    for (Slot slot : slots) {
      List<String> files =
          definition.source().repeatsRows(definition)
              ? writer.write(
                  PerValues.in(Plan.Join.Kind.SEMI, rows.get(), List.of(slot), schema)
                      .conformTo(ObservationColumns.columns(schema)))
              : List.of();
      added.add(new Withdrawn(slot, Withdrawn.Fate.UNTOUCHED, files));
    }
    return ledger.withdrawing(added);
  }

  /** The ledger with the rows that earlier runs withdrew converted to the new schema. */
  public Ledger convert(Ledger ledger, StateWriter writer) {
    return ledger.withWithdrawn(
        ledger.withdrawn().stream()
            .map(
                each ->
                    each.rows().isEmpty() || !context.ledger().withdrawn().contains(each)
                        ? each
                        : new Withdrawn(
                            each.slot(),
                            each.fate(),
                            writer.write(
                                rows(List.of(each)).conformTo(ObservationColumns.columns(schema)))))
            .toList());
  }

  private List<Withdrawn> standing() {
    return context.ledger().withdrawn().stream()
        .filter(
            each ->
                !each.rows().isEmpty()
                    && !context.runOptions().accepted().contains(each.slot().time()))
        .toList();
  }

  private Plan rows(List<Withdrawn> withdrawn) {
    List<String> files = withdrawn.stream().flatMap(each -> each.rows().stream()).toList();
    return past.fit(
        context.state(files, ObservationColumns.columns(past.versions().schema())),
        ObservationColumns.located(schema));
  }

  /** These events, less the withdrawn ones among those of files that were read before. */
  public Plan events(Plan events, List<String> readBefore) {
    if (standing().isEmpty() || readBefore.isEmpty()) {
      return events;
    }

    return Plan.union(
        List.of(
            ObservationColumns.ofFiles(Plan.Join.Kind.ANTI, events, readBefore),
            others(ObservationColumns.ofFiles(Plan.Join.Kind.SEMI, events, readBefore))));
  }

  /** These observations, less the withdrawn ones. */
  public Plan others(Plan observed) {
    return standing().isEmpty()
        ? observed
        : ObservationColumns.sameAs(
            Plan.Join.Kind.ANTI,
            observed,
            rows(standing()),
            schema.dataAnd(ObservationColumns.TIME, ObservationColumns.KIND));
  }

  /** The parts of a snapshot whose rows are exactly those that were withdrawn. */
  public List<Ledger.Part> unchanged(Time time, CountedRows rows) {
    DeliveryComparison comparison =
        new DeliveryComparison(context, schema, context.definition().loading());
    List<Ledger.Part> parts = new ArrayList<>();
    for (Withdrawn each : standing()) {
      List<Ledger.Part> part =
          List.of(new Ledger.Part(each.slot().per(), 0, List.of(), null, false));
      if (each.slot().time().equals(time)
          && comparison
              .keysThatDiffer(CountedRows.of(rows(List.of(each)), 0), rows, part, "")
              .value()
              .filter(keys -> keys.rows() == 0)
              .isPresent()) {
        parts.addAll(part);
      }
    }
    return parts;
  }

  public boolean has(Time time) {
    return standing().stream().anyMatch(each -> each.slot().time().equals(time));
  }
}
