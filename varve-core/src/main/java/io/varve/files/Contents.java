package io.varve.files;

import io.varve.Problem;
import io.varve.plan.Plan;
import java.util.List;

/**
 * What was read.
 *
 * @param rows the good rows
 * @param count how many those are
 * @param problems about the bad rows: one for each kind of fault and column
 * @param held what {@code rows} reads from, for the caller to release
 */
public record Contents(Plan rows, long count, List<Problem> problems, List<Plan.Held> held) {
  public Contents {
    problems = List.copyOf(problems);
    held = List.copyOf(held);
  }
}
