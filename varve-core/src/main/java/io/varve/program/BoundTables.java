package io.varve.program;

import io.varve.plan.Plan;

/** The versions of the lake's tables that a program reads. */
public interface BoundTables {
  /** For a program that names no table. */
  BoundTables NONE =
      new BoundTables() {
        @Override
        public Plan bind(Plan plan) {
          return plan;
        }

        @Override
        public long bytes(Plan.Source table) {
          throw new IllegalArgumentException("a table that is not bound: " + table.name());
        }
      };

  /** The plan with a scan in place of each table. */
  Plan bind(Plan plan);

  /** The size of a table's files. */
  long bytes(Plan.Source table);
}
