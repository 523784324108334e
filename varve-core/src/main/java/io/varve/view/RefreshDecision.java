package io.varve.view;

import io.varve.Refresh.Strategy;
import io.varve.VarveException;
import io.varve.catalog.Outcome;
import io.varve.catalog.PinnedVersions;
import io.varve.program.Program;
import io.varve.sql.syntax.ViewDefinition.Policy;
import io.varve.table.change.Changes;
import io.varve.table.change.ForeignWrites;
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
sealed interface RefreshDecision {
  Strategy strategy();

  String reason();

  /** The steps that carry it out. */
  Program<Outcome> program(ViewPrograms programs, StoredView stored);

  /** Refuses a refresh that the view's policy forbids. */
  default void requireAllowed() {}

  record Current() implements RefreshDecision {
    @Override
    public Strategy strategy() {
      return Strategy.NONE;
    }

    @Override
    public String reason() {
      return "no source changed";
    }

    @Override
    public Program<Outcome> program(ViewPrograms programs, StoredView stored) {
      return programs.nothing(stored, reason());
    }
  }

  /**
   * A full refresh. It is {@code forced} if the view could otherwise have been refreshed
   * incrementally.
   */
  record Full(CompiledView view, String reason, boolean forced) implements RefreshDecision {
    @Override
    public Strategy strategy() {
      return Strategy.FULL;
    }

    @Override
    public Program<Outcome> program(ViewPrograms programs, StoredView stored) {
      return programs.full(view, reason, stored);
    }

    @Override
    public void requireAllowed() {
      if (forced && view.definition().policy() == Policy.INCREMENTAL_STRICT) {
        throw VarveException.data(
            view.name() + " is INCREMENTAL STRICT, and needs a full refresh: " + reason,
            "varve refresh " + view.name() + " --full");
      }
    }
  }

  /** The change rules apply. The changes are those of the sources that have one, by name. */
  record Incremental(
      CompiledView view, Map<String, Changes.Available> changes, ViewState state, CostModel cost)
      implements RefreshDecision {
    @Override
    public Strategy strategy() {
      return Strategy.INCREMENTAL;
    }

    @Override
    public String reason() {
      return changes.isEmpty()
          ? "a source's columns changed"
          : String.join(", ", changes.keySet()) + " changed";
    }

    @Override
    public Program<Outcome> program(ViewPrograms programs, StoredView stored) {
      return programs.incremental(this, stored);
    }
  }

  /**
   * Decides.
   *
   * @param requested whether the user asked for a full refresh
   * @param expected sources to take as changed, to see what a later refresh would do
   */
  static RefreshDecision of(
      StoredView stored,
      PinnedVersions pins,
      boolean requested,
      Set<String> expected,
      BooleanSupplier hasReaders) {
    Progress progress = stored.progress();
    SourceChanges sources = SourceChanges.of(stored, pins, expected);
    Map<String, Changes.Available> changes = sources.changes();
    List<String> obstacles = new ArrayList<>(sources.obstacles());
    if (ForeignWrites.changedRows(stored.table())) {
      obstacles.add("another tool changed its rows");
    }
    if (progress.isBehindErasure(pins)) {
      return new Full(stored.compile(pins), "keys were erased from what it reads", false);
    }
    List<String> redefined = progress.redefined(pins);
    if (!requested
        && redefined.isEmpty()
        && !sources.columnsChanged()
        && changes.isEmpty()
        && obstacles.isEmpty()
        && progress.volatileCall() == null) {
      return new Current();
    }
    CompiledView view = stored.compile(pins);
    if (requested || view.alwaysFull().isPresent()) {
      return new Full(view, view.alwaysFull().orElse("on request"), false);
    }
    boolean replanned = !view.fingerprint().equals(progress.plan());
    if (replanned && !redefined.isEmpty()) {
      return new Full(view, String.join(", ", redefined) + " has another definition", false);
    } else if (view.columnsRead().anyMatch(sources.altered()::contains)
        || (replanned && sources.columnsChanged() && !stored.wasPlannedAs(view, pins))) {
      obstacles.add("the columns that it reads changed");
    } else if (replanned && obstacles.isEmpty()) {
      // No user has done anything that a strict policy is there to catch.
      return new Full(view, "this version of Varve plans it otherwise", false);
    } else if (!view.columns().equals(stored.table().columns())) {
      obstacles.add("another tool changed its columns");
    }
    Optional<ViewState> state = ViewState.of(stored);
    if (!obstacles.isEmpty() || state.isEmpty()) {
      return new Full(view, obstacles.stream().findFirst().orElse("its state is missing"), true);
    }
    CostModel cost =
        CostModel.of(
            view,
            stored.table().size().rows() + state.get().rows(),
            pins,
            () -> stored.isRead(hasReaders));
    Optional<String> dearer = cost.ofChanges(changes.values(), view.plan());
    return dearer.isPresent()
        ? new Full(view, dearer.get(), false)
        : new Incremental(view, changes, state.get(), cost);
  }
}
