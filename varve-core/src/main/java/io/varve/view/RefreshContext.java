package io.varve.view;

import static java.util.Objects.requireNonNull;

import io.varve.VarveException;
import io.varve.catalog.PinnedVersions;
import io.varve.derive.Change;
import io.varve.derive.DerivationContext;
import io.varve.derive.Sides;
import io.varve.plan.Plan;
import io.varve.plan.Weighted;
import io.varve.program.ProgramBuilder;
import io.varve.table.change.Changes;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Gives the change rules a view's sources and state, and adds their steps to its program. */
final class RefreshContext implements DerivationContext {
  private final ProgramBuilder program;
  private final RefreshDecision.Incremental decision;
  private final StoredView stored;
  private final PinnedVersions pins;

  RefreshContext(
      ProgramBuilder program,
      RefreshDecision.Incremental decision,
      StoredView stored,
      PinnedVersions pins) {
    this.program = program;
    this.decision = decision;
    this.stored = stored;
    this.pins = pins;
  }

  @Override
  public Sides source(Plan.Source source) {
    Changes.Available changes = decision.changes().get(source.name());
    if (changes == null) {
      return Sides.unchanged(source);
    }
    long last = requireNonNull(stored.progress().sources().get(source.name())).version();
    Weighted rows =
        new Weighted(
            program.input(
                source.name().replace('.', '_') + "_change",
                "The rows that %s gained and lost after version %s, as its log lists them."
                    .formatted(source.name(), last),
                changes.columns(source.scope().names()).plan()));
    return new Sides(
        () -> before(source, last, rows), source, Optional.of(new Change(rows, quality(changes))));
  }

  private static Change.Quality quality(Changes.Available changes) {
    // An empty change stands for one that is still to come, of which nothing is known.
    if (changes.onlyAdds() && !changes.isEmpty()) {
      return Change.Quality.ADDITIONS;
    }
    return changes.hasPassingRows() ? Change.Quality.PHANTOMS : Change.Quality.REAL;
  }

  /** The old version, if its files still hold these columns; else the new one less the change. */
  private Plan before(Plan.Source source, long version, Weighted change) {
    Plan.Source old = new Plan.Source(source.name(), OptionalLong.of(version), source.columns());
    try {
      if (pins.get(old.name(), old.version()).columns().containsAll(source.columns())) {
        Plan unused = pins.bind(old);
        return old;
      }
    } catch (VarveException gone) {
      if (gone.kind() == VarveException.Kind.RETRY) {
        throw gone;
      }
    }
    return Weighted.of(source).minus(change).consolidate().positivePart();
  }

  @Override
  public List<Weighted> state(int index) {
    Plan operator = decision.view().plan().stored().get(index);
    return decision.state().operators().get(index).stream()
        .map(run -> ViewState.read(operator, stored.table().table(), run).plan())
        .map(rows -> (Plan.Project) rows)
        // The files themselves get the name, so that a filter on keys comes to stand right on them.
        .map(
            rows ->
                new Weighted(
                    program
                        .input(
                            "state_" + index,
                            "Stored rows of an aggregate, a limit or a window.",
                            rows.input())
                        .project(rows.outputs())))
        .toList();
  }

  @Override
  public Plan materialize(String name, String purpose, Plan plan) {
    return program.materialize(name, purpose, plan, false, decision.cost()::chargeFound);
  }

  @Override
  public Weighted consolidate(Weighted change) {
    return new Weighted(
        program.materialize(
            "change",
            "Sum the weights of equal rows, so that what cancels is gone.",
            change.plan(),
            true,
            decision.cost()::chargeFound));
  }

  @Override
  public Plan measureKeys(Plan keys) {
    return program.measureKeys(
        "keys",
        "Find the range of the touched keys. A later join on them skips the files outside it.",
        keys);
  }

  @Override
  public void chargeRecompute(Plan rows, Redo redo) {
    if (decision.cost().matters()) {
      program.action(
          "cost",
          "Count the rows to compute again, and change to a full refresh if that is cheaper.",
          List.of(rows),
          List.of(),
          inputs -> {
            long count = inputs.session().count(inputs.plan(0));
            decision.cost().chargeRecompute(count, redo);
            return count;
          });
    }
  }
}
