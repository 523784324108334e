package io.varve.program;

import io.varve.engine.Session;
import io.varve.plan.Plan;

/**
 * What a running step may use: the engine, its own plans, and the results that it said it needs.
 */
public final class StepInputs {
  private final Step<?> step;
  private final ProgramExecutor executor;

  StepInputs(Step<?> step, ProgramExecutor executor) {
    this.step = step;
    this.executor = executor;
  }

  public Session session() {
    return executor.session();
  }

  /**
   * One of the step's plans, ready to run. It is {@link Plan#empty} if the earlier steps show that
   * it has no rows.
   */
  public Plan plan(int index) {
    return bind(step.plans().get(index));
  }

  public <T> T get(Step<T> needed) {
    if (step.needs().stream().noneMatch(each -> each.name().equals(needed.name()))) {
      throw new IllegalStateException(step.name() + " did not say that it needs " + needed.name());
    }
    return executor.resultOf(needed);
  }

  /**
   * Any plan over the rows of earlier steps, ready to run. It is for a plan that depends on a
   * result, such as the search for a row to name in an error, and so cannot be printed beforehand.
   */
  public Plan bind(Plan plan) {
    return executor.bind(plan);
  }
}
