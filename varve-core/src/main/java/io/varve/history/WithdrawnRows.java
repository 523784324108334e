package io.varve.history;

import io.varve.Time;
import io.varve.history.Ledger.Slot;
import io.varve.history.Ledger.Withdrawn;
import io.varve.plan.Plan;
import io.varve.sql.HistoryClauses;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Keeps what was retracted or skipped out of a file that grows, or a table whose change is gone,
 * and so is read again with the same rows. Other rows for that time are a later delivery.
 */
record WithdrawnRows(Work work, Shape shape, Past past) {
  /** Notes slots as withdrawn, with their rows if the source may bring them again. */
  void add(List<Slot> slots, Supplier<Plan> rows, Publication publication) {
    Definition definition = work.definition();
    boolean mayReturn =
        definition.table() == null
            ? definition.loading().asOfColumn() != null
                || definition.kind() == HistoryClauses.Kind.EVENTS
            : definition.loading().version() == null
                && definition.kind() != HistoryClauses.Kind.COMMITS;
    for (Slot slot : slots) {
      List<String> files =
          mayReturn
              ? publication.keep(
                  Slots.in(Plan.Join.Kind.SEMI, rows.get(), List.of(slot), shape)
                      .conformTo(Observed.columns(shape)))
              : List.of();
      work.draft().withdrawn.put(slot, new Withdrawn(slot, Withdrawn.Fate.UNTOUCHED, files));
    }
  }

  /** Gives the rows the history's new shape. */
  void restate(Publication publication) {
    work.draft()
        .withdrawn
        .replaceAll(
            (slot, each) ->
                each.rows().isEmpty() || !work.ledger().withdrawn().contains(each)
                    ? each
                    : new Withdrawn(
                        slot,
                        each.fate(),
                        publication.keep(rows(List.of(each)).conformTo(Observed.columns(shape)))));
  }

  private List<Withdrawn> standing() {
    return work.ledger().withdrawn().stream()
        .filter(
            each ->
                !each.rows().isEmpty() && !work.admission().accepted().contains(each.slot().time()))
        .toList();
  }

  private Plan rows(List<Withdrawn> withdrawn) {
    List<String> files = withdrawn.stream().flatMap(each -> each.rows().stream()).toList();
    return past.fit(
        work.state(files, Observed.columns(past.versions().shape())), Observed.located(shape));
  }

  /** These events, less the withdrawn ones among those of files that were read before. */
  Plan events(Plan events, List<String> readBefore) {
    if (standing().isEmpty() || readBefore.isEmpty()) {
      return events;
    }

    return Plan.union(
        List.of(
            Observed.ofFiles(Plan.Join.Kind.ANTI, events, readBefore),
            others(Observed.ofFiles(Plan.Join.Kind.SEMI, events, readBefore))));
  }

  /** These observations, less the withdrawn ones. */
  Plan others(Plan observed) {
    return standing().isEmpty()
        ? observed
        : Observed.sameAs(
            Plan.Join.Kind.ANTI,
            observed,
            rows(standing()),
            shape.dataAnd(Observed.TIME, Observed.KIND));
  }

  /** The parts of a snapshot that are just what was withdrawn. */
  List<Ledger.Part> unchanged(Time time, Population rows) {
    Comparison comparison = new Comparison(work.quietly(), shape, work.definition().loading());
    List<Ledger.Part> parts = new ArrayList<>();
    for (Withdrawn each : standing()) {
      List<Ledger.Part> part =
          List.of(new Ledger.Part(each.slot().per(), 0, List.of(), null, false));
      if (each.slot().time().equals(time)
          && comparison
              .keysThatDiffer(Population.of(rows(List.of(each)), 0), rows, part, "")
              .filter(keys -> keys.rows() == 0)
              .isPresent()) {
        parts.addAll(part);
      }
    }
    return parts;
  }

  boolean has(Time time) {
    return standing().stream().anyMatch(each -> each.slot().time().equals(time));
  }
}
