package io.varve.program;

import io.varve.Column;
import io.varve.plan.Plan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongConsumer;

/** Collects the steps of a program. A name that is taken gets a number. */
public final class ProgramBuilder {
  private final List<Step<?>> steps = new ArrayList<>();
  private final Set<String> names = new HashSet<>();

  /** Adds a step that evaluates a plan once, and returns what stands for its rows. */
  public Plan materialize(String name, String purpose, Plan plan) {
    return materialize(name, purpose, plan, false, rows -> {});
  }

  /** The same, with the options of {@link Step.Materialize}. */
  public Plan materialize(
      String name, String purpose, Plan plan, boolean consolidates, LongConsumer check) {
    return rowsOf(
        add(new Step.Materialize(unique(name), purpose, plan, consolidates, check)),
        plan.columns());
  }

  /**
   * Adds a {@link Step.MeasureKeys}, and returns what stands for the keys. Later plans may use it
   * only as the right side of a semi join whose condition matches columns, with NULL matching NULL.
   */
  public Plan measureKeys(String name, String purpose, Plan keys) {
    return new Plan.Placeholder(
        add(new Step.MeasureKeys(unique(name), purpose, keys)).name(), keys.columns());
  }

  public <T> Step<T> action(
      String name,
      String purpose,
      List<Plan> plans,
      List<Step<?>> needs,
      Function<StepInputs, T> body) {
    return add(new Step.Action<>(unique(name), purpose, plans, needs, body));
  }

  /**
   * Names rows that are read where they are used, such as those of some files. No statement runs
   * for it.
   */
  public Plan input(String name, String purpose, Plan rows) {
    return rowsOf(action(name, purpose, List.of(), List.of(), inputs -> rows), rows.columns());
  }

  /** What stands for the rows that a step gives, in the plans of later steps. */
  public static Plan rowsOf(Step<Plan> step, List<Column> columns) {
    return new Plan.Placeholder(step.name(), columns);
  }

  public <T> Program<T> build(Step<T> result) {
    return new Program<>(steps, result);
  }

  private <T> Step<T> add(Step<T> step) {
    steps.add(step);
    return step;
  }

  private String unique(String name) {
    String free = name;
    for (int number = 2; !names.add(free); number++) {
      free = name + "_" + number;
    }
    return free;
  }
}
