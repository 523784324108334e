package io.varve.view;

import java.util.Map;

/** The cause of a refresh that a constraint failed. */
public final class ConstraintViolation extends Exception {
  private static final long serialVersionUID = 1;

  private final Map<String, Long> counts;

  ConstraintViolation(Map<String, Long> counts) {
    super(counts.toString(), null, false, false);
    this.counts = counts;
  }

  /** For each constraint, how many of the new rows broke it. */
  public Map<String, Long> counts() {
    return counts;
  }
}
