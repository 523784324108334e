package io.varve.spark;

import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Evaluates recursion a round at a time, since Spark 3.5 has none. */
final class Recursion {
  /** Queries refuse far fewer themselves. */
  private static final int MOST = 1000;

  private Recursion() {}

  /** The same rows, with each loop replaced by its materialized rounds. */
  static Plan unroll(Plan plan, Session session) {
    return unroll(plan, session, new IdentityHashMap<>());
  }

  private static Plan unroll(Plan plan, Session session, Map<Plan, Plan> done) {
    Plan unrolled = done.get(plan);
    if (unrolled == null) {
      unrolled =
          plan instanceof Plan.Recursive loop
              ? rounds(loop, session)
              : Plans.mapInputs(plan, input -> unroll(input, session, done));
      done.put(plan, unrolled);
    }
    return unrolled;
  }

  private static Plan rounds(Plan.Recursive loop, Session session) {
    List<Plan> rounds = new ArrayList<>();
    Plan.Materialized round = session.materialize(loop.seed());
    while (round.rows() > 0) {
      if (rounds.size() == MOST) {
        throw VarveException.data(
            "a recursive query has not ended after " + MOST + " rounds",
            "give it a condition to stop at");
      }
      rounds.add(round);
      round = session.materialize(step(loop, round));
    }
    return rounds.isEmpty() ? round : Plan.union(rounds);
  }

  private static Plan step(Plan.Recursive loop, Plan round) {
    return Plans.rewrite(
        loop.step(),
        node ->
            node instanceof Plan.Previous last && last.name().equals(loop.name()) ? round : node);
  }
}
