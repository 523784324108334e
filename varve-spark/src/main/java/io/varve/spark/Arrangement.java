package io.varve.spark;

import io.varve.plan.Plan;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;

/** A plan to spell, and what is then done to its rows that a plan cannot say. */
record Arrangement(Plan plan, UnaryOperator<Dataset<org.apache.spark.sql.Row>> finish) {
  static Arrangement of(Plan plan) {
    return new Arrangement(plan, UnaryOperator.identity());
  }
}
