package io.varve.history.source;

import static java.util.Objects.requireNonNull;

import io.varve.history.algebra.ObservationColumns;
import io.varve.history.definition.HistorySchema;
import io.varve.history.run.Problems;
import io.varve.history.run.RunContext;
import io.varve.history.state.Ledger.Slot;
import io.varve.history.state.Ledger.Withdrawn;
import io.varve.history.state.Ledger.Withdrawn.Fate;
import io.varve.history.state.PerValues;
import io.varve.history.validate.Guards;
import io.varve.plan.Plan;
import io.varve.plan.Weighted;
import io.varve.sql.syntax.HistoryClauses;
import io.varve.table.TableKind;
import io.varve.table.change.Changes;
import io.varve.table.format.CommitInfo;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Decides what a table delivers for a time that was retracted or skipped. Rows that are only
 * appended are the whole delivery. Where the time is rewritten, the rows that stayed the same
 * cancel out of the change, and belong to the delivery all the same.
 *
 * @param observe turns the table's rows into observations, leaving out those beyond the window
 * @param processed keeps the rows whose version had been processed
 */
record Redeliveries(
    RunContext context,
    HistorySchema schema,
    PinnedTable source,
    UnaryOperator<Plan> observe,
    UnaryOperator<Plan> processed) {
  /**
   * What is delivered again.
   *
   * @param rows the old rows that count together with the new ones
   * @param fates what has become of each withdrawn slot that was awaited
   */
  record Found(Set<Slot> slots, Plan rows, List<Withdrawn> fates, Problems problems) {}

  /**
   * Finds what is delivered again.
   *
   * @param change since the last run, unless that is gone
   * @param arrived the new observations
   */
  Found find(Optional<Changes.Available> change, Plan arrived) {
    Map<Slot, Withdrawn> withdrawn = new LinkedHashMap<>();
    context.ledger().withdrawn().forEach(each -> withdrawn.put(each.slot(), each));
    List<Slot> awaited =
        withdrawn.values().stream()
            .filter(each -> each.fate() != Fate.DELIVERED)
            .map(Withdrawn::slot)
            .toList();
    Set<Slot> whole = new LinkedHashSet<>();
    if (awaited.isEmpty()) {
      return new Found(whole, Plan.empty(arrived.columns()), List.of(), Problems.NONE);
    }
    Set<Slot> lost = new HashSet<>();
    awaited.stream()
        .filter(slot -> requireNonNull(withdrawn.get(slot)).fate() == Fate.THINNED)
        .forEach(lost::add);
    Set<Slot> gained = new LinkedHashSet<>(among(arrived, awaited));
    Set<Slot> sameVersion = new HashSet<>();
    change.ifPresent(found -> follow(found, awaited, lost, gained, sameVersion));

    boolean counted = context.definition().loading().version() != null;
    boolean view = TableKind.of(source.table()) != TableKind.TABLE;
    Supplier<Plan> left =
        () ->
            observe
                .apply(source.rows())
                .joinMatching(Plan.Join.Kind.ANTI, arrived, schema.keyAnd(ObservationColumns.TIME));
    List<Withdrawn> fates = new ArrayList<>();
    Problems problems = Problems.NONE;
    for (Slot slot : awaited) {
      boolean accepted = context.runOptions().accepted().contains(slot.time());
      boolean rewritten = lost.contains(slot) && (!counted || sameVersion.contains(slot));
      // A new version of some rows, or a view's net change, may or may not be all of it.
      boolean unclear = !rewritten && (lost.contains(slot) || (view && !counted));
      if (gained.contains(slot) ? rewritten || (unclear && accepted) : accepted) {
        whole.add(slot);
      } else if (gained.contains(slot)
          && unclear
          && context.definition().kind() == HistoryClauses.Kind.SNAPSHOTS) {
        problems = problems.and(checkNoneLeft(slot, left.get()));
      }
      Fate fate =
          gained.contains(slot) || accepted
              ? Fate.DELIVERED
              : lost.contains(slot) ? Fate.THINNED : Fate.UNTOUCHED;
      fates.add(
          new Withdrawn(
              slot, fate, accepted ? List.of() : requireNonNull(withdrawn.get(slot)).rows()));
    }
    return new Found(
        whole,
        whole.isEmpty()
            ? Plan.empty(arrived.columns())
            : PerValues.in(Plan.Join.Kind.SEMI, left.get(), whole, schema),
        fates,
        problems);
  }

  /**
   * Rows that are removed and added again cancel out over several commits, so each commit is read
   * apart.
   */
  private void follow(
      Changes.Available change,
      List<Slot> awaited,
      Set<Slot> lost,
      Set<Slot> gained,
      Set<Slot> sameVersion) {
    if (change.onlyAdds()
        || slots(PinnedTable.side(source.rowsOf(change), false), awaited).isEmpty()) {
      sameVersion.addAll(
          slots(processed.apply(PinnedTable.side(source.rowsOf(change), true)), awaited));
      gained.addAll(sameVersion);
      return;
    }
    for (long version = source.position().orElseThrow().version() + 1;
        version <= source.table().version();
        version++) {
      Weighted all = source.rowsOf(source.changeOf(version).orElse(change));
      Weighted net = all.consolidate();
      List<Slot> added = slots(PinnedTable.side(net, true), awaited);
      gained.addAll(added);
      sameVersion.addAll(slots(processed.apply(PinnedTable.side(net, true)), awaited));
      lost.addAll(slots(PinnedTable.side(net, false), awaited));
      if (!added.isEmpty()
          && source.table().table().facts(version).filter(CommitInfo::replacesRows).isPresent()) {
        lost.addAll(slots(PinnedTable.side(all, false), added));
      }
    }
  }

  private List<Slot> slots(Plan sourceRows, List<Slot> wanted) {
    return among(observe.apply(sourceRows), wanted);
  }

  private List<Slot> among(Plan observations, List<Slot> wanted) {
    return PerValues.of(
        PerValues.in(Plan.Join.Kind.SEMI, observations, wanted, schema), schema, context.session());
  }

  private Problems checkNoneLeft(Slot slot, Plan left) {
    Guards guards = new Guards(context);
    return context
        .first(
            PerValues.in(Plan.Join.Kind.SEMI, ObservationColumns.real(left), List.of(slot), schema))
        .map(
            row ->
                Problems.data(
                    "%s has new rows for %s, which was withdrawn, and still has old ones of other keys, such as %s"
                        .formatted(source.name(), slot.time(), schema.keyOf(row)),
                    "delete the old rows if they are wrong, or give "
                        + guards.option("accept", slot.time())
                        + " if they belong to the snapshot"
                        + guards.where()))
        .orElse(Problems.NONE);
  }
}
