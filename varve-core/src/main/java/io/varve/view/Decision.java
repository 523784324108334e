package io.varve.view;

import io.varve.Refresh.Strategy;
import io.varve.VarveException;
import io.varve.catalog.Outcome;
import io.varve.catalog.Pins;
import io.varve.sql.ViewDefinition.Policy;
import io.varve.table.Applied;
import io.varve.table.Changes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * How a view is to be refreshed, decided from the logs: no engine runs, and no SQL is parsed for a
 * view that is current.
 */
public sealed interface Decision {
  record Current() implements Decision {}

  /**
   * A full refresh. It is {@code forced} if the view could otherwise have been refreshed
   * incrementally.
   */
  record Full(CompiledView view, String reason, boolean forced) implements Decision {
    void requireAllowed() {
      if (forced && view.definition().policy() == Policy.INCREMENTAL_STRICT) {
        throw VarveException.data(
            view.name() + " is INCREMENTAL STRICT, and needs a full refresh: " + reason,
            "varve refresh " + view.name() + " --full");
      }
    }
  }

  /** The change rules apply. The changes are those of the sources that have one, by name. */
  record Incremental(CompiledView view, Map<String, Changes.Available> changes, Price price)
      implements Decision {
    String reason() {
      return changes.isEmpty()
          ? "a source's columns changed"
          : String.join(", ", changes.keySet()) + " changed";
    }
  }

  static Decision of(StoredView stored, Pins pins, boolean requested, BooleanSupplier hasReaders) {
    Progress progress = stored.progress();
    SourceChanges sources = SourceChanges.of(stored, pins);
    Map<String, Changes.Available> changes = sources.changes();
    List<String> obstacles = new ArrayList<>(sources.obstacles());
    if (stored.table().changedByOthers()) {
      obstacles.add("another tool changed its rows");
    }
    if (progress.isBehindErasure(pins)) {
      return new Full(stored.compile(pins), "keys were erased from what it reads", false);
    }
    if (!requested
        && !sources.columnsChanged()
        && changes.isEmpty()
        && obstacles.isEmpty()
        && progress.volatileCall() == null) {
      return new Current();
    }
    CompiledView view = stored.compile(pins);
    if (requested || view.alwaysFull().isPresent()) {
      return new Full(view, view.alwaysFull().orElse("on request"), false);
    } else if (!view.fingerprint().equals(progress.plan())
        || view.columnsRead().anyMatch(sources.altered()::contains)) {
      obstacles.add(
          sources.columnsChanged()
              ? "the columns that it reads changed"
              : "this version of Varve plans it otherwise");
    } else if (!view.columns().equals(stored.table().columns())) {
      obstacles.add("another tool changed its columns");
    }
    Optional<ViewState> state = ViewState.of(stored);
    if (!obstacles.isEmpty() || state.isEmpty()) {
      return new Full(view, obstacles.stream().findFirst().orElse("its state is missing"), true);
    }
    Price price =
        Price.of(
            view,
            stored.table().size().rows() + state.get().rows(),
            pins,
            () -> stored.isRead(hasReaders));
    Optional<String> dearer = price.ofChanges(changes.values(), view.plan());
    return dearer.isPresent()
        ? new Full(view, dearer.get(), false)
        : new Incremental(view, changes, price);
  }

  /**
   * What a refresh would report.
   *
   * @param waiting views and histories that would be refreshed before it
   */
  default Outcome foreseen(StoredView stored, Set<String> waiting) {
    long version = stored.table().version();
    Applied nothing = new Applied(0, 0);
    if (this instanceof Full full) {
      full.requireAllowed();
      return new Outcome(Strategy.FULL, full.reason(), nothing, version);
    } else if (this instanceof Incremental incremental) {
      return new Outcome(Strategy.INCREMENTAL, incremental.reason(), nothing, version);
    }
    List<String> behind = stored.sources().stream().filter(waiting::contains).toList();
    Strategy strategy =
        stored.definition().policy() == Policy.FULL ? Strategy.FULL : Strategy.INCREMENTAL;
    return behind.isEmpty()
        ? Outcome.none("no source changed", version)
        : new Outcome(
            strategy, String.join(", ", behind) + " must be refreshed first", nothing, version);
  }
}
