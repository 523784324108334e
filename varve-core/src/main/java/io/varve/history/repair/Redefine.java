package io.varve.history.repair;

import io.varve.VarveException;
import io.varve.catalog.PinnedVersions;
import io.varve.engine.run.LazySession;
import io.varve.history.definition.Definition;
import io.varve.history.definition.DefinitionRules;
import io.varve.history.definition.HistorySchema;
import io.varve.history.definition.SourceDefinition;
import io.varve.history.run.Checked;
import io.varve.history.run.Problems;
import io.varve.history.run.RunContext;
import io.varve.history.run.StoredObservations;
import io.varve.history.source.LoadedObservations;
import io.varve.history.source.ObservationReader;
import io.varve.history.source.PinnedTable;
import io.varve.history.source.SourceAudit;
import io.varve.history.state.Ledger;
import io.varve.history.state.SourcePosition;
import io.varve.history.state.StoredHistory;
import io.varve.sql.syntax.HistoryClauses;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Decides what a new definition does to an existing history. No definition may lose any of it. */
public record Redefine(
    StoredHistory history, Definition next, PinnedVersions pins, LazySession run) {
  /**
   * Whether the history must be built again from its source, instead of being kept.
   *
   * @throws VarveException if it must and cannot
   */
  public boolean startsAfresh() {
    Definition old = history.definition();
    if (old.equals(next)) {
      return false;
    }
    requireCommitsRead(old);
    Optional<String> reinterpreted = DefinitionRules.reinterprets(history.name(), old, next);
    if (reinterpreted.isEmpty() && !DefinitionRules.readsDifferently(old, next)) {
      return false;
    } else if (sourceHasAll()) {
      return true;
    } else if (reinterpreted.isPresent()) {
      throw VarveException.usage(
          "%s cannot be defined so: %s, and its source cannot supply it again"
              .formatted(history.name(), reinterpreted.get()),
          "keep that part as it is, or make another history beside it");
    }
    if (old.source().table().isPresent()) {
      run.listener()
          .note(
              "what "
                  + history.name()
                  + " has loaded stays as it was read; its new definition holds for later rows");
    }
    return false;
  }

  private void requireCommitsRead(Definition old) {
    if (!(old.source() instanceof SourceDefinition.Commits source)) {
      return;
    }
    String table = source.name();
    SourcePosition position = history.ledger().position();
    if (!source.table().equals(next.source().table())
        && position != null
        && pins.find(table, OptionalLong.empty()).isPresent()
        && pins.get(table).id().equals(position.id())
        && pins.get(table).version() > position.version()) {
      throw VarveException.usage(
          history.name() + " has not read the last commits of " + table,
          "REFRESH HISTORY " + history.name() + " before giving it another source");
    }
  }

  private boolean sourceHasAll() {
    Definition old = history.definition();
    Ledger ledger = history.ledger();
    Optional<String> table = old.source().table();
    if (table.isEmpty() || !ledger.erased().isEmpty() || !ledger.withdrawn().isEmpty()) {
      return false;
    } else if (ledger.last().isEmpty()) {
      return true;
    } else if (ledger.freeze().ever()
        || old.source() instanceof SourceDefinition.Commits
        || !table.equals(next.source().table())
        || Optional.ofNullable(next.loading().version())
            .map(HistoryClauses.Counter::through)
            .isPresent()) {
      // A THROUGH query might stop short of what has been admitted.
      return false;
    }
    RunContext context = RunContext.on(history, run);
    HistorySchema schema = history.schema();
    PinnedTable source = new PinnedTable(context, table.get(), pins.get(table.get()));
    LoadedObservations admitted =
        new LoadedObservations(context, schema, StoredObservations.of(history, context));
    return Checked.attempt(
            () -> {
              ObservationReader rereader =
                  new ObservationReader(
                          context, schema, old.loading(), List.of(source.sourceSchema()))
                      .rereading();
              return new SourceAudit(context, schema, source, rereader, admitted).checkAll();
            })
        .value()
        .filter(Problems::isEmpty)
        .isPresent();
  }
}
