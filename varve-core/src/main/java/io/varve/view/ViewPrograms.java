package io.varve.view;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.varve.Listener;
import io.varve.Refresh.Strategy;
import io.varve.catalog.Batch;
import io.varve.catalog.Layouts;
import io.varve.catalog.Outcome;
import io.varve.catalog.PinnedVersions;
import io.varve.derive.Change;
import io.varve.derive.Derivation;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.Weighted;
import io.varve.program.Program;
import io.varve.program.ProgramBuilder;
import io.varve.program.Step;
import io.varve.table.DeltaTable;
import io.varve.table.TableVersion;
import io.varve.table.write.Erasures;
import io.varve.table.write.Layout;
import io.varve.table.write.RowCounts;
import io.varve.table.write.Transaction;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;

/**
 * Builds the program of each way to refresh a view. Each ends in one commit of the view's rows, its
 * state and its progress.
 */
record ViewPrograms(
    DeltaTable table,
    PinnedVersions pins,
    Listener listener,
    BooleanSupplier hasReaders,
    Batch.Started batch) {

  Program<Outcome> nothing(StoredView stored, String reason) {
    ProgramBuilder program = new ProgramBuilder();
    return program.build(
        program.action(
            "report",
            "Leave the view as it is.",
            List.of(),
            List.of(),
            inputs -> Outcome.none(reason, stored.table().version())));
  }

  /** Fills a view that is new, or has a new definition. */
  Program<Outcome> define(CompiledView view, Optional<TableVersion> base) {
    Optional<StoredView> old = base.map(existing -> StoredView.of(view.name(), existing));
    Set<String> former =
        new TreeSet<>(
            old.map(found -> StoredView.erasable(found.erasureSources(), pins)).orElse(Set.of()));
    if (!former.isEmpty()) {
      former.removeAll(StoredView.erasable(view.sources(), pins));
    }
    // An erasure may be on its way through the views that this one no longer reads.
    Optional<TableVersion> erased =
        old.filter(
                found ->
                    found.progress().isBehindErasure(pins)
                        || former.stream().anyMatch(name -> Erasures.of(pins.get(name)) > 0))
            .map(StoredView::table);
    ViewCommit steps =
        new ViewCommit(
            this,
            view,
            former,
            erased,
            () -> {
              Transaction commit =
                  Layouts.define(
                      table, base, view.columns(), view.definition().storage(), listener);
              view.definition()
                  .columns()
                  .forEach(
                      column ->
                          commit.comment(column.name(), requireNonNullElse(column.comment(), "")));
              return commit;
            });
    return fill(steps, base.isEmpty() ? "first build" : "its definition changed", Optional.empty());
  }

  Program<Outcome> full(CompiledView view, String reason, StoredView stored) {
    TableVersion base = stored.table();
    Optional<TableVersion> erased =
        Optional.of(base).filter(unused -> stored.progress().isBehindErasure(pins));
    // Readers get an exact change at the price of working it out once. Nobody else needs one.
    boolean exact =
        stored.isRead(hasReaders) && base.columns().equals(view.columns()) && erased.isEmpty();
    return fill(
        next(view, stored, erased), reason, exact ? Optional.of(base.scan()) : Optional.empty());
  }

  private ViewCommit next(CompiledView view, StoredView stored, Optional<TableVersion> erased) {
    return new ViewCommit(
        this,
        view,
        stored.progress().former().keySet(),
        erased,
        () -> Transaction.on(stored.table(), listener));
  }

  /** Each stored operator is computed once: it is written, and what is above it reads that. */
  private Program<Outcome> fill(ViewCommit steps, String reason, Optional<Plan> current) {
    CompiledView view = steps.view();
    List<Step<List<ViewState.Run>>> state = new ArrayList<>();
    IdentityHashMap<Plan, Plan> computed = new IdentityHashMap<>();
    for (Plan node : Plans.nodes(view.plan().plan())) {
      Plan rows = Plans.mapInputs(node, input -> requireNonNull(computed.get(input)));
      if (view.alwaysFull().isEmpty() && view.plan().indexOfStored(node).isPresent()) {
        int index = state.size();
        Step<List<ViewState.Run>> written =
            steps.writeState(
                index,
                "Write these rows as state_" + index + ".",
                Weighted.of(rows),
                (store, all) -> List.of(store.write(all)));
        state.add(written);
        rows =
            ProgramBuilder.rowsOf(
                steps
                    .program()
                    .action(
                        "state_" + index,
                        "The rows that were just written.",
                        List.of(),
                        List.of(written),
                        inputs ->
                            ViewState.read(node, table, inputs.get(written).get(0))
                                .withoutWeights()),
                node.columns());
      }
      computed.put(node, rows);
    }
    Plan rows = requireNonNull(computed.get(view.plan().plan()));
    if (!view.constraints().isEmpty()) {
      rows = steps.program().materialize("result", "Compute the query.", rows);
    }
    Optional<Step<Map<String, Long>>> violations = steps.check(Weighted.of(rows), Optional.empty());
    Plan kept = rows.filter(view.constraints().kept());
    Step<RowCounts> applied =
        current.isPresent()
            ? steps.write(
                "Add this change to "
                    + view.name()
                    + ", so that its readers see only what differs.",
                Weighted.of(kept)
                    .minus(
                        Weighted.of(
                            steps
                                .program()
                                .input(
                                    "old_rows", "The rows that the view has now.", current.get())))
                    .consolidate()
                    .plan(),
                (commit, inputs) ->
                    commit.applyConsolidated(
                        inputs.session(),
                        new Weighted(inputs.plan(0)),
                        new Layout(List.of(), view.layout().sortBy(), Optional.empty())))
            : steps.write(
                "Replace the rows of " + view.name() + " with these.",
                kept,
                (commit, inputs) ->
                    commit.overwrite(inputs.session(), inputs.plan(0), view.layout()));
    return steps.commit(
        Strategy.FULL,
        reason,
        applied,
        violations,
        List.copyOf(state),
        inputs -> state.stream().map(inputs::get).toList());
  }

  Program<Outcome> incremental(RefreshDecision.Incremental decision, StoredView stored) {
    CompiledView view = decision.view();
    ViewCommit steps = next(view, stored, Optional.empty());
    Derivation.Derived derived =
        Derivation.of(view.plan(), new RefreshContext(steps.program(), decision, stored, pins));
    Weighted change =
        derived.rows().map(Change::rows).orElse(Weighted.of(Plan.empty(view.columns())));
    Optional<Step<Map<String, Long>>> violations = steps.check(change, Optional.of(stored.table()));
    Step<RowCounts> applied =
        steps.write(
            "These rows are added to "
                + view.name()
                + ", or removed where their weight is negative.",
            change.filter(view.constraints().kept()).plan(),
            (commit, inputs) -> {
              Plan rows = inputs.plan(0);
              return Plans.isEmpty(rows)
                  ? new RowCounts(0, 0)
                  : commit.applyConsolidated(inputs.session(), new Weighted(rows), view.layout());
            });
    List<List<ViewState.Run>> before = decision.state().operators();
    Map<Integer, Step<List<ViewState.Run>>> changed = new TreeMap<>();
    derived
        .state()
        .forEach(
            (index, its) ->
                changed.put(
                    index,
                    steps.writeState(
                        index,
                        "Add this change to state_" + index + ".",
                        its,
                        (store, rows) ->
                            Plans.isEmpty(rows.plan())
                                ? before.get(index)
                                : store.add(before.get(index), rows))));
    return steps.commit(
        Strategy.INCREMENTAL,
        decision.reason(),
        applied,
        violations,
        List.copyOf(changed.values()),
        inputs -> {
          List<List<ViewState.Run>> after = new ArrayList<>(before);
          changed.forEach((index, step) -> after.set(index, inputs.get(step)));
          return after;
        });
  }
}
