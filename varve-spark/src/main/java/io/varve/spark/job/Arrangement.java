package io.varve.spark.job;

import io.varve.plan.Plan;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;

/** A plan to render, and what is then done to its rows that a plan cannot say. */
public record Arrangement(Plan plan, UnaryOperator<Dataset<org.apache.spark.sql.Row>> finish) {
  public static Arrangement of(Plan plan) {
    return new Arrangement(plan, UnaryOperator.identity());
  }
}
