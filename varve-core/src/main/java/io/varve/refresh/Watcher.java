package io.varve.refresh;

import static java.util.function.Predicate.not;

import io.varve.Problem;
import io.varve.Refresh;
import io.varve.VarveException;
import io.varve.Watch;
import io.varve.catalog.Catalog;
import io.varve.catalog.PinnedVersions;
import io.varve.engine.run.LazyEngine;
import io.varve.engine.run.Settling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Refreshes again and again, until its thread is interrupted. No failure ends it.
 *
 * @param engine its own, which it restarts now and then to give back the memory that it has kept
 */
public record Watcher(Catalog catalog, LazyEngine engine, Watch watch) {
  /** How soon it looks again at a file that is still growing. */
  private static final Duration IMPATIENT = Duration.ofMillis(250);

  private static final int PASSES_OF_AN_ENGINE = 200;

  public void run(Consumer<Watch.Pass> each) {
    // A mistyped lake or name is refused at once.
    List<String> unused = new Graph(new PinnedVersions(catalog)).maintainedNames(watch.names());
    engine.start().expectWork();
    List<Problem> known = List.of();
    int worked = 0;
    try {
      while (true) {
        Settling settling = new Settling(watch.settle());
        Watch.Pass pass = pass(settling);
        List<Problem> fresh =
            Thread.currentThread().isInterrupted()
                ? List.of()
                : pass.problems().stream().filter(not(known::contains)).toList();
        known = pass.problems();
        if (!pass.refreshed().isEmpty() || !fresh.isEmpty()) {
          each.accept(new Watch.Pass(pass.refreshed(), fresh));
        }
        if (!pass.refreshed().isEmpty() && ++worked % PASSES_OF_AN_ENGINE == 0) {
          engine.close();
          engine.start().expectWork();
        }
        Thread.sleep(
            (settling.isWaiting()
                    ? Collections.min(List.of(IMPATIENT, watch.every()))
                    : watch.every())
                .toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Watch.Pass pass(Settling settling) {
    List<Refresh> done = new ArrayList<>();
    List<Problem> problems = List.of();
    try (GraphRun run = new GraphRun(catalog, engine, false)) {
      try {
        run.watching(settling).refresh(run.graph().maintainedNames(watch.names()), Set.of());
      } finally {
        run.done().stream()
            .filter(refresh -> refresh.strategy() != Refresh.Strategy.NONE)
            .forEach(done::add);
      }
    } catch (RuntimeException e) {
      problems =
          (e instanceof VarveException refusal ? refusal : VarveException.bug(e.toString(), e))
              .problems();
    }
    return new Watch.Pass(done, problems);
  }
}
