package io.varve.program;

import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.ValueRange;
import io.varve.plan.Weighted;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongConsumer;

/**
 * One step of a program, with a result of type {@code T}. Its plans read the rows of earlier steps
 * through a {@link Plan.Placeholder} of their name.
 */
public sealed interface Step<T> {
  /** Unique in its program. */
  String name();

  /** What it does, as a sentence for the reader of {@code explain}. */
  String purpose();

  /** The plans that it evaluates, as far as they are known before the program runs. */
  List<Plan> plans();

  /** The earlier steps from which it takes something other than rows, such as a count. */
  List<Step<?>> needs();

  T run(StepInputs inputs);

  /**
   * Evaluates a plan once, for the steps that read it. It runs no statement if the plan is known to
   * be empty, or has come down to rows that are materialized already.
   *
   * @param consolidates whether the plan is a Z-set, whose equal rows are to be summed
   * @param check is given the number of rows, and may throw to end the program
   */
  record Materialize(
      String name, String purpose, Plan plan, boolean consolidates, LongConsumer check)
      implements Step<Plan> {
    @Override
    public List<Plan> plans() {
      return List.of(evaluated(plan));
    }

    @Override
    public List<Step<?>> needs() {
      return List.of();
    }

    @Override
    public Plan run(StepInputs inputs) {
      Plan bound = inputs.bind(plan);
      if (Plans.isEmpty(bound) || bound instanceof Plan.Materialized) {
        return bound;
      }
      Plan.Materialized rows = inputs.session().materialize(evaluated(bound));
      check.accept(rows.rows());
      return rows;
    }

    private Plan evaluated(Plan rows) {
      return consolidates ? new Weighted(rows).consolidate().plan() : rows;
    }
  }

  /**
   * Finds the range of each column of some keys. A later semi join on those keys then reads only
   * the files that can hold one. Its statement runs only if such a join reads large files.
   */
  record MeasureKeys(String name, String purpose, Plan keys) implements Step<KeyRanges> {
    @Override
    public List<Plan> plans() {
      return List.of(KeyRanges.measures(keys));
    }

    @Override
    public List<Step<?>> needs() {
      return List.of();
    }

    @Override
    public KeyRanges run(StepInputs inputs) {
      Plan bound = inputs.bind(keys);
      return new KeyRanges(
          bound, () -> ValueRange.read(inputs.session().only(KeyRanges.measures(bound)), 0));
    }
  }

  /**
   * Anything else, such as reading files, checking a rule, writing or committing. The executor
   * closes a result that is {@link AutoCloseable} when the program ends.
   */
  record Action<T>(
      String name,
      String purpose,
      List<Plan> plans,
      List<Step<?>> needs,
      Function<StepInputs, T> body)
      implements Step<T> {
    public Action {
      plans = List.copyOf(plans);
      needs = List.copyOf(needs);
    }

    @Override
    public T run(StepInputs inputs) {
      return body.apply(inputs);
    }
  }
}
