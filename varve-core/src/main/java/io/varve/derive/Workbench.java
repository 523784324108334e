package io.varve.derive;

import io.varve.Row;
import io.varve.plan.Plan;
import io.varve.plan.Weighted;
import java.util.List;
import java.util.Optional;

/**
 * What the rules need from outside: their inputs, and somewhere to evaluate what they read twice.
 */
public interface Workbench {
  Sides source(Plan.Source source);

  /** The terms of the Z-set that was stored for one of {@link ViewPlan#stored}. */
  List<Weighted> state(int index);

  /** The plan, evaluated once; nothing, if it has no rows. */
  Optional<Plan> once(Plan plan);

  /** The one row of an aggregate, if rows are at hand. */
  Optional<Row> peek(Plan aggregate);

  /**
   * Tells that these rows are about to be computed over again, which may cost more than a full
   * refresh.
   */
  void reach(Plan rows, Redo redo);

  /** What is computed over the rows that a change reaches. */
  enum Redo {
    /** The old side is stored. */
    NEW_SIDE,
    BOTH_SIDES
  }
}
