package io.varve.history.run;

import io.varve.plan.Plan;
import java.util.List;

/** Writes rows as state files of the next version, and returns the names of those files. */
@FunctionalInterface
public interface StateWriter {
  List<String> write(Plan rows);

  /** A run that has found problems will not commit, so it need not write. */
  default StateWriter unless(Problems problems) {
    return problems.isEmpty() ? this : rows -> List.of();
  }
}
