package io.varve.view;

import static java.util.Objects.requireNonNull;

import io.varve.Problem;
import io.varve.Refresh.Strategy;
import io.varve.VarveException;
import io.varve.catalog.Batch;
import io.varve.catalog.Layouts;
import io.varve.catalog.Outcome;
import io.varve.catalog.Pins;
import io.varve.derive.Change;
import io.varve.derive.Derivation;
import io.varve.engine.Run;
import io.varve.engine.Session;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.Weighted;
import io.varve.table.Applied;
import io.varve.table.DeltaTable;
import io.varve.table.Erasures;
import io.varve.table.Layout;
import io.varve.table.TableVersion;
import io.varve.table.Transaction;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;

/** One refresh of a view, as one commit of its rows, its state and its progress. */
public final class ViewRun {
  private final DeltaTable table;
  private final Pins pins;
  private final Run run;
  private final BooleanSupplier hasReaders;

  public ViewRun(DeltaTable table, Pins pins, Run run, BooleanSupplier hasReaders) {
    this.table = table;
    this.pins = pins;
    this.run = run;
    this.hasReaders = hasReaders;
  }

  public Outcome refresh(StoredView stored, boolean fullRequested) {
    Batch.Started batch = Batch.after(Optional.of(stored.table()));
    Decision decision = Decision.of(stored, pins, fullRequested, hasReaders);
    if (decision instanceof Decision.Full full) {
      full.requireAllowed();
      return full(full.view(), full.reason(), stored, batch);
    } else if (decision instanceof Decision.Incremental incremental) {
      try {
        return incremental(incremental, stored, batch);
      } catch (EngineBench.TooDear cheaper) {
        return full(incremental.view(), String.valueOf(cheaper.getMessage()), stored, batch);
      } catch (VarveException e) {
        if (e.kind() != VarveException.Kind.DATA || e.getCause() instanceof Violated) {
          throw e;
        }
        // A change can fail on values that the query itself never meets. The reason is stored, so
        // it must not quote them.
        run.listener()
            .note(
                "the change of "
                    + stored.name()
                    + " failed, so it is rebuilt: "
                    + e.problems().get(0).fact());
        return full(incremental.view(), "its change failed", stored, batch);
      }
    }
    return decision.foreseen(stored, Set.of());
  }

  /** Fills a view that is new, or has a new definition. */
  public Outcome build(CompiledView view) {
    Optional<TableVersion> base = table.latest();
    Optional<StoredView> old = base.map(existing -> StoredView.of(view.name(), existing));
    Set<String> former =
        new TreeSet<>(
            old.map(found -> StoredView.erasable(found.erasureSources(), pins)).orElse(Set.of()));
    if (!former.isEmpty()) {
      former.removeAll(StoredView.erasable(view.sources(), pins));
    }
    Batch.Started batch = Batch.after(base);
    try (Transaction commit =
        Layouts.define(table, base, view.columns(), view.definition().storage(), run.listener())) {
      // An erasure may be on its way through the views that this one no longer reads.
      old.filter(
              found ->
                  found.progress().isBehindErasure(pins)
                      || former.stream().anyMatch(name -> Erasures.of(pins.get(name)) > 0))
          .ifPresent(found -> Erasures.record(commit, found.table()));
      return fill(
          view,
          former,
          base.isEmpty() ? "first build" : "its definition changed",
          Optional.empty(),
          commit,
          batch);
    }
  }

  private Outcome full(CompiledView view, String reason, StoredView stored, Batch.Started batch) {
    // Readers get an exact change at the price of working it out once. Nobody else needs one.
    TableVersion base = stored.table();
    boolean erases = stored.progress().isBehindErasure(pins);
    Optional<Plan> current =
        stored.isRead(hasReaders) && base.columns().equals(view.columns()) && !erases
            ? Optional.of(base.scan())
            : Optional.empty();
    try (Transaction commit = Transaction.on(base, run.listener())) {
      if (erases) {
        Erasures.record(commit, base);
      }
      return fill(view, stored.progress().former().keySet(), reason, current, commit, batch);
    } catch (VarveException e) {
      throw named(view, e);
    }
  }

  /** The engine's errors do not say whose they are. */
  private static VarveException named(CompiledView view, VarveException e) {
    return e.getCause() instanceof Violated
        ? e
        : new VarveException(
            e.kind(),
            e.problems().stream()
                .map(each -> new Problem(view.name() + ": " + each.fact(), each.next()))
                .toList(),
            e);
  }

  /** Each stored operator is computed once: it is written, and what is above it reads that. */
  private Outcome fill(
      CompiledView view,
      Set<String> former,
      String reason,
      Optional<Plan> current,
      Transaction commit,
      Batch.Started batch) {
    Session session = run.session();
    List<List<ViewState.Run>> state = new ArrayList<>();
    IdentityHashMap<Plan, Plan> computed = new IdentityHashMap<>();
    boolean keepsState = view.alwaysFull().isEmpty();
    for (Plan node : Plans.nodes(view.plan().plan())) {
      Plan rows = Plans.mapInputs(node, input -> requireNonNull(computed.get(input)));
      if (keepsState && view.plan().indexOfStored(node).isPresent()) {
        ViewState.Store store = new ViewState.Store(node, table, commit, session);
        ViewState.Run written = store.write(Weighted.of(pins.bind(rows)));
        state.add(List.of(written));
        rows = store.read(written).withoutWeights();
      }
      computed.put(node, rows);
    }
    Plan rows = pins.bind(requireNonNull(computed.get(view.plan().plan())));
    rows = view.constraints().isEmpty() ? rows : session.hold(rows);
    Map<String, Long> violations = view.constraints().check(Weighted.of(rows), session);
    Plan kept = rows.filter(view.constraints().kept());
    Applied applied =
        current.isPresent()
            ? commit.apply(
                session,
                Weighted.of(kept).minus(Weighted.of(current.get())),
                new Layout(List.of(), view.layout().sortBy(), Optional.empty()))
            : commit.overwrite(session, kept, view.layout());
    return batch.commit(
        commit, Strategy.FULL, reason, applied, record(view, former, state, commit), violations);
  }

  private Outcome incremental(
      Decision.Incremental decision, StoredView stored, Batch.Started batch) {
    CompiledView view = decision.view();
    Session session = run.session();
    List<List<ViewState.Run>> state =
        new ArrayList<>(ViewState.of(stored).orElseThrow().operators());
    try (Transaction commit = Transaction.on(stored.table(), run.listener())) {
      IntFunction<ViewState.Store> store =
          index -> new ViewState.Store(view.plan().stored().get(index), table, commit, session);
      Derivation.Derived derived =
          Derivation.of(
              view.plan(),
              new EngineBench(
                  decision,
                  stored.progress(),
                  pins,
                  session,
                  index -> state.get(index).stream().map(store.apply(index)::read).toList()));
      Weighted change =
          derived.rows().map(Change::rows).orElse(Weighted.of(Plan.empty(view.columns())));
      Map<String, Long> violations = view.constraints().check(change, session);
      Applied applied =
          derived.rows().isEmpty()
              ? new Applied(0, 0)
              : commit.applyConsolidated(
                  session, change.filter(view.constraints().kept()), view.layout());
      derived
          .state()
          .forEach((index, its) -> state.set(index, store.apply(index).add(state.get(index), its)));
      return batch.commit(
          commit,
          Strategy.INCREMENTAL,
          decision.reason(),
          applied,
          record(view, stored.progress().former().keySet(), state, commit),
          violations);
    }
  }

  /** Puts the state and the progress into the commit, and returns the bound that it reaches. */
  private String record(
      CompiledView view, Set<String> former, List<List<ViewState.Run>> state, Transaction commit) {
    Progress progress = Progress.of(view, pins, former);
    new ViewState(state).record(commit, table);

    StoredView.record(commit, view.definition(), progress);
    return progress.bound();
  }
}
