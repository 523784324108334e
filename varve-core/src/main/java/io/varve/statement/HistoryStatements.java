package io.varve.statement;

import io.varve.Refresh;
import io.varve.RefreshOption;
import io.varve.Rows;
import io.varve.catalog.Catalog;
import io.varve.catalog.PinnedVersions;
import io.varve.engine.run.LazyEngine;
import io.varve.engine.run.LazySession;
import io.varve.history.Request;
import io.varve.history.definition.Definition;
import io.varve.history.definition.DefinitionText;
import io.varve.history.definition.RunOptions;
import io.varve.history.inspect.SnapshotList;
import io.varve.history.repair.Erase;
import io.varve.history.repair.Freeze;
import io.varve.history.repair.RenameColumn;
import io.varve.history.repair.Retract;
import io.varve.history.state.StoredHistory;
import io.varve.refresh.Graph;
import io.varve.refresh.Inspector;
import io.varve.refresh.Readers;
import io.varve.refresh.Refresher;
import io.varve.sql.syntax.HistoryClauses;
import io.varve.sql.syntax.Statement;
import io.varve.table.TableKind;
import io.varve.table.TableVersion;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Creates, refreshes and repairs histories. */
record HistoryStatements(Catalog catalog, LazyEngine engine, Writes writes) {
  void create(Statement.CreateHistory create) {
    if (effect(create) != Effect.KEEP) {
      refresher().track(Catalog.canonical(create.name()), request(create));
    }
  }

  void refresh(Statement.RefreshHistory refresh) {
    refresher()
        .track(
            existing(refresh.name()),
            Request.refresh(
                refresh.full() ? Set.of(RefreshOption.FULL) : Set.of(),
                refresh.through().orElse(null)));
  }

  void setOptions(Statement.SetHistoryOptions set) {
    refresher()
        .track(
            existing(set.name()),
            new HistoryOptions(set.options()).request(HistoryClauses.NONE, List.of(), false));
  }

  void alterColumn(Statement.AlterHistoryColumn alter) {
    String name = existing(alter.name());
    if (alter.to().isEmpty()) {
      refresher()
          .track(
              name,
              Request.dropping(
                  StoredHistory.of(name, catalog.latest(name))
                      .schema()
                      .dataColumn(alter.column(), name)));
      return;
    }
    refresher()
        .repair(
            name,
            (history, run) -> {
              RenameColumn rename =
                  new RenameColumn(history, alter.column(), alter.to().orElseThrow());
              Readers.requireFit(name, rename.columns(), new Graph(new PinnedVersions(catalog)));
              return rename.run(run);
            });
  }

  void freeze(Statement.FreezeHistory freeze) {
    refresher().repair(existing(freeze.name()), Freeze::freeze);
  }

  void reopen(Statement.ReopenHistory reopen) {
    refresher()
        .repair(
            existing(reopen.name()), (history, run) -> Freeze.reopen(history, reopen.from(), run));
  }

  void retract(Statement.Retract retract) {
    refresher()
        .repair(
            existing(retract.name()),
            (history, run) -> Retract.retract(history, retract.time(), retract.per(), run));
  }

  void erase(Statement.Erase erase) {
    String name = existing(erase.name());
    Refresh erased =
        refresher()
            .repair(
                name,
                (history, run) -> Erase.erase(history, erase.condition(), erase.force(), run));
    if (erase.purge()) {
      new Purge(catalog, engine, writes, name).run();
    } else if (erased.strategy() != Refresh.Strategy.NONE) {
      engine
          .listener()
          .note(
              "older files hold the erased values until you run this statement again with PURGE; or varve refresh, and then VACUUM of "
                  + name
                  + " and of each view on it with RETAIN 0 HOURS");
    }
  }

  private Refresher refresher() {
    return new Refresher(catalog, engine);
  }

  /** The canonical name of what must be a history. */
  private String existing(String written) {
    String name = Catalog.canonical(written);
    Writes.requireRole(name, catalog.role(name), TableKind.HISTORY);
    return name;
  }

  /** What an ERASE would do, if its history is there yet. */
  String preview(Statement.Erase erase) {
    String name = Catalog.canonical(erase.name());
    if (!catalog.has(name)) {
      return "erase";
    }
    try (LazySession run = engine.start()) {
      String action =
          Erase.preview(
              StoredHistory.of(name, catalog.latest(name)), erase.condition(), erase.force(), run);
      run.listener().note(name + " would " + action);
      return action;
    }
  }

  static Request request(Statement.CreateHistory create) {
    return new HistoryOptions(create.options()).request(create.clauses(), create.paths(), true);
  }

  Effect effect(Statement.CreateHistory create) {
    return Effect.of(
        catalog, create.name(), TableKind.HISTORY, create.ifExists(), () -> changesNothing(create));
  }

  private boolean changesNothing(Statement.CreateHistory create) {
    PinnedVersions pins = new PinnedVersions(catalog);
    String name = Catalog.canonical(create.name());
    StoredHistory history = StoredHistory.of(name, pins.get(name));
    Request request = request(create);
    String source = create.clauses().table();
    if (source != null && !catalog.has(source)) {
      return false;
    }
    Definition next =
        request.change().applyTo(Optional.of(history), request.runOptions().paths(), pins);
    RunOptions runOptions = request.unsettledIn(history);
    return DefinitionText.meanTheSame(history.definition(), next)
        && !request.change().changesPropertiesOf(history)
        && runOptions.skipped().isEmpty()
        && runOptions.accepted().isEmpty()
        && !runOptions.replace()
        && !history.readsAnotherTable(pins);
  }

  Rows show(Statement.ShowHistory show) {
    String name = Catalog.canonical(show.name());
    TableVersion table = catalog.latest(name);
    return switch (show.what()) {
      case DEFINITION ->
          Listings.statement(DefinitionText.of(name, StoredHistory.of(name, table).definition()));
      case SNAPSHOTS -> {
        StoredHistory history = StoredHistory.of(name, table);
        try (LazySession run = engine.start()) {
          yield Listings.of(SnapshotList.columns(history), SnapshotList.rows(history, run));
        }
      }
      case BATCHES -> engine.query(new Inspector(catalog, engine).batches(name));
    };
  }
}
