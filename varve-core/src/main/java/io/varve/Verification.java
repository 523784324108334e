package io.varve;

import java.util.List;

/**
 * What checking one view or history found.
 *
 * @param checked what it was compared with
 */
public record Verification(String name, String checked, List<Problem> problems) {
  public Verification {
    problems = List.copyOf(problems);
  }

  /** Whether it found no problem. */
  public boolean passed() {
    return problems.isEmpty();
  }
}
