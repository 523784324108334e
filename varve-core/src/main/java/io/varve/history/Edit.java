package io.varve.history;

import io.varve.plan.Plan;
import io.varve.plan.Weighted;
import io.varve.table.Places;

/** What a run does to a history's rows. */
sealed interface Edit {
  record None() implements Edit {}

  record Change(Weighted change, boolean consolidated) implements Edit {}

  record Replace(Places removed, Plan added, long rowsAdded) implements Edit {}

  record Overwrite(Plan rows) implements Edit {}
}
