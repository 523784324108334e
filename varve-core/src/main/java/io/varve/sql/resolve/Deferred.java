package io.varve.sql.resolve;

import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.Positions;
import io.varve.plan.SortKey;
import io.varve.plan.WindowCall;
import io.varve.sql.rewrite.Subquery;
import java.util.List;

/** A value within an expression that takes an operator of its own to compute. */
sealed interface Deferred {
  /** The expressions that it is computed from. */
  List<Expr> operands();

  /** A value of the row around a subquery. */
  record Parameter() implements Deferred {
    @Override
    public List<Expr> operands() {
      return List.of();
    }
  }

  /** A column of a table whose type cannot be read. Using it is an error. */
  record Unreadable(String column) implements Deferred {
    @Override
    public List<Expr> operands() {
      return List.of();
    }
  }

  record Aggregated(Aggregation call) implements Deferred {
    @Override
    public List<Expr> operands() {
      return Positions.concat(call.operands(), List.of(call.filter()));
    }
  }

  /** A bit for each key, set where the row's grouping set lacks it. No keys means all. */
  record GroupingBits(List<Expr> operands) implements Deferred {}

  record Windowed(List<Expr> partition, List<SortKey> order, WindowCall call) implements Deferred {
    @Override
    public List<Expr> operands() {
      return Plans.expressions(new Plan.Window(Positions.ONE_ROW, partition, order, List.of(call)));
    }
  }

  /** One of the columns that {@link Plan.Explode} adds. */
  record Exploded(Expr collection, boolean outer, int column) implements Deferred {
    @Override
    public List<Expr> operands() {
      return List.of(collection);
    }
  }

  /** Whether the subquery has a row, or else its one value. */
  record Nested(Subquery query, boolean exists) implements Deferred {
    @Override
    public List<Expr> operands() {
      return List.copyOf(query.arguments().values());
    }
  }
}
