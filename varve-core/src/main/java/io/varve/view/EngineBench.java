package io.varve.view;

import static java.util.Objects.requireNonNull;

import io.varve.Row;
import io.varve.VarveException;
import io.varve.catalog.Pins;
import io.varve.derive.Change;
import io.varve.derive.Sides;
import io.varve.derive.Workbench;
import io.varve.engine.Session;
import io.varve.plan.Plan;
import io.varve.plan.Weighted;
import io.varve.table.Changes;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.IntFunction;

/** The rules' workbench in a real refresh: pinned tables, the view's state, and an engine. */
final class EngineBench implements Workbench {
  /** Stops a derivation that has come to cost more than a full refresh. */
  static final class TooDear extends RuntimeException {
    private static final long serialVersionUID = 1;

    TooDear(String reason) {
      super(reason, null, false, false);
    }
  }

  private final Decision.Incremental decision;
  private final Progress progress;
  private final Pins pins;
  private final Session session;
  private final IntFunction<List<Weighted>> state;

  EngineBench(
      Decision.Incremental decision,
      Progress progress,
      Pins pins,
      Session session,
      IntFunction<List<Weighted>> state) {
    this.decision = decision;
    this.progress = progress;
    this.pins = pins;
    this.session = session;
    this.state = state;
  }

  @Override
  public Sides source(Plan.Source source) {
    Changes.Available changes = decision.changes().get(source.name());
    if (changes == null) {
      return Sides.unchanged(source);
    }
    Weighted rows = changes.columns(source.scope().names());
    Change change = new Change(rows, quality(changes));
    return new Sides(() -> before(source, rows), source, Optional.of(change));
  }

  private static Change.Quality quality(Changes.Available changes) {
    if (changes.onlyAdds()) {
      return Change.Quality.ADDITIONS;
    }
    return changes.hasPassingRows() ? Change.Quality.PHANTOMS : Change.Quality.REAL;
  }

  /** The old version, if its files still hold these columns; else the new one less the change. */
  private Plan before(Plan.Source source, Weighted change) {
    Plan.Source old =
        new Plan.Source(
            source.name(),
            OptionalLong.of(requireNonNull(progress.sources().get(source.name())).version()),
            source.columns());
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
    return state.apply(index);
  }

  @Override
  public Optional<Plan> once(Plan plan) {
    Plan.Held held = session.hold(pins.bind(plan));
    decision.price().ofFound(held.rows()).ifPresent(EngineBench::giveUp);
    return held.rows() == 0 ? Optional.empty() : Optional.of(held);
  }

  @Override
  public Optional<Row> peek(Plan aggregate) {
    return Optional.of(session.only(pins.bind(aggregate)));
  }

  @Override
  public void reach(Plan rows, Redo redo) {
    if (decision.price().matters()) {
      decision.price().ofReach(session.count(pins.bind(rows)), redo).ifPresent(EngineBench::giveUp);
    }
  }

  private static void giveUp(String reason) {
    throw new TooDear(reason);
  }
}
