package io.varve;

import java.time.Duration;
import java.util.List;

/**
 * How {@link Lake#watch} runs.
 *
 * @param names the views and histories to keep up to date; all, if there are none
 * @param every the pause between two looks
 * @param settle how long a file must have been left alone before it is read
 */
public record Watch(List<String> names, Duration every, Duration settle) {
  public Watch {
    names = List.copyOf(names);
    if (every.isNegative() || every.isZero() || settle.isNegative()) {
      throw VarveException.usage("a watch needs a pause between its looks", "give one such as 30s");
    }
  }

  /**
   * What one look led to.
   *
   * @param refreshed those that had something to do
   * @param problems those that the look before did not have
   */
  public record Pass(List<Refresh> refreshed, List<Problem> problems) {}
}
