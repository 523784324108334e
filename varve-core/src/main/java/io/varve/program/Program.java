package io.varve.program;

import java.util.List;

/**
 * The steps of one refresh, in the order in which they run.
 *
 * @param result the step whose result is the program's
 */
public record Program<T>(List<Step<?>> steps, Step<T> result) {
  public Program {
    steps = List.copyOf(steps);
  }
}
