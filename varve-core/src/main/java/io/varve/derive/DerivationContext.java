package io.varve.derive;

import io.varve.plan.Plan;
import io.varve.plan.Weighted;
import java.util.List;

/**
 * What the rules need from outside: their inputs, and a program to add steps to. No method reads a
 * row. Each returns a plan that stands for the rows of its step.
 */
public interface DerivationContext {
  Sides source(Plan.Source source);

  /** The terms of the Z-set that was stored for one of {@link ViewPlan#stored}. */
  List<Weighted> state(int index);

  /** Adds a step that evaluates a plan once. */
  Plan materialize(String name, String purpose, Plan plan);

  /** Adds a step that evaluates a Z-set once, and sums the weights of equal rows. */
  Weighted consolidate(Weighted change);

  /** Adds a step that finds the ranges of some keys, for the semi joins on them. */
  Plan measureKeys(Plan keys);

  /**
   * Says that these rows are about to be computed again, which may cost more than a full refresh.
   */
  void chargeRecompute(Plan rows, Redo redo);

  /** What is computed over the rows that a change reaches. */
  enum Redo {
    /** The old side is stored. */
    NEW_SIDE,
    BOTH_SIDES
  }
}
