package io.varve.view;

import io.varve.Explanation;
import io.varve.Problem;
import io.varve.Refresh.Strategy;
import io.varve.VarveException;
import io.varve.catalog.Batch;
import io.varve.catalog.Outcome;
import io.varve.catalog.PinnedVersions;
import io.varve.engine.run.LazySession;
import io.varve.program.Program;
import io.varve.program.ProgramExecutor;
import io.varve.program.ProgramPrinter;
import io.varve.sql.syntax.ViewDefinition.Policy;
import io.varve.table.DeltaTable;
import io.varve.table.TableVersion;
import io.varve.table.write.RowCounts;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** One refresh of a view: decides how, builds the program, and runs or prints it. */
public record ViewRun(
    DeltaTable table, PinnedVersions pins, LazySession run, BooleanSupplier hasReaders) {

  public Outcome refresh(StoredView stored, boolean fullRequested) {
    ViewPrograms programs = programs(Optional.of(stored.table()));
    RefreshDecision decision =
        RefreshDecision.of(stored, pins, fullRequested, Set.of(), hasReaders);
    decision.requireAllowed();
    if (decision instanceof RefreshDecision.Incremental incremental) {
      try {
        return execute(decision.program(programs, stored));
      } catch (FullRefreshIsCheaper cheaper) {
        decision =
            new RefreshDecision.Full(
                incremental.view(), String.valueOf(cheaper.getMessage()), false);
      } catch (VarveException e) {
        if (e.kind() != VarveException.Kind.DATA || e.getCause() instanceof ConstraintViolation) {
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
        decision = new RefreshDecision.Full(incremental.view(), "its change failed", false);
      }
    }
    try {
      return execute(decision.program(programs, stored));
    } catch (VarveException e) {
      throw named(stored.name(), e);
    }
  }

  /** Fills a view that is new, or has a new definition. */
  public Outcome build(CompiledView view) {
    Optional<TableVersion> base = table.latest();
    return execute(programs(base).define(view, base));
  }

  /**
   * What a refresh would report.
   *
   * @param waiting views and histories that would be refreshed before it
   */
  public Outcome foresee(StoredView stored, boolean fullRequested, Set<String> waiting) {
    RefreshDecision decision =
        RefreshDecision.of(stored, pins, fullRequested, Set.of(), hasReaders);
    decision.requireAllowed();
    long version = stored.table().version();
    List<String> behind = stored.sources().stream().filter(waiting::contains).toList();
    if (decision.strategy() != Strategy.NONE || behind.isEmpty()) {
      return new Outcome(decision.strategy(), decision.reason(), new RowCounts(0, 0), version);
    }
    Strategy strategy =
        stored.definition().policy() == Policy.FULL ? Strategy.FULL : Strategy.INCREMENTAL;
    return new Outcome(
        strategy,
        String.join(", ", behind) + " must be refreshed first",
        new RowCounts(0, 0),
        version);
  }

  /**
   * The program of the next refresh. For a view that is current, it is the one that would run if
   * every source changed.
   */
  public Explanation explain(StoredView stored, Set<String> waiting) {
    Outcome next = foresee(stored, false, waiting);
    Set<String> expected = next.strategy() == Strategy.NONE ? stored.sources() : waiting;
    Program<Outcome> program =
        RefreshDecision.of(stored, pins, false, expected, hasReaders)
            .program(programs(Optional.of(stored.table())), stored);
    return new Explanation(
        stored.name(),
        next.strategy(),
        next.reason(),
        ProgramPrinter.print(program, run.session()),
        List.of());
  }

  private ViewPrograms programs(Optional<TableVersion> base) {
    return new ViewPrograms(table, pins, run.listener(), hasReaders, Batch.after(base));
  }

  private Outcome execute(Program<Outcome> program) {
    return ProgramExecutor.run(program, run::session, pins);
  }

  /** The engine's errors do not say whose they are. */
  private static VarveException named(String view, VarveException e) {
    return e.getCause() instanceof ConstraintViolation
        ? e
        : new VarveException(
            e.kind(),
            e.problems().stream()
                .map(each -> new Problem(view + ": " + each.fact(), each.next()))
                .toList(),
            e);
  }
}
