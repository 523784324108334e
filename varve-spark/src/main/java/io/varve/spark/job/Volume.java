package io.varve.spark.job;

import static java.util.Objects.requireNonNull;

import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import java.util.IdentityHashMap;
import java.util.function.ToLongFunction;
import java.util.stream.DoubleStream;

/** Guesses how many bytes a plan works through, to choose how many tasks it gets. */
public final class Volume {
  private static final long SMALL_BYTES = 1 << 20;
  private static final long BYTES_PER_ROW = 16;

  private Volume() {}

  /** Whether one task with interpreted expressions is the quickest way through so many bytes. */
  public static boolean isSmall(long bytes) {
    return bytes <= SMALL_BYTES;
  }

  /** Takes the bytes of each leaf. */
  public static long of(Plan plan, ToLongFunction<Plan> leaves) {
    IdentityHashMap<Plan, Double> volumes = new IdentityHashMap<>();
    for (Plan node : Plans.nodes(plan)) {
      double[] inputs = Plans.inputs(node).stream().mapToDouble(volumes::get).toArray();
      double volume = DoubleStream.of(inputs).sum();
      if (node instanceof Plan.Leaf) {
        volume = (double) leaves.applyAsLong(node);
      } else if (node instanceof Plan.Join join && !hasEquality(join)) {
        volume += inputs[0] * inputs[1] / BYTES_PER_ROW;
      } else if (node instanceof Plan.Repeat repeat
          && repeat.times() instanceof Expr.Literal literal
          && literal.value() instanceof Number times) {
        volume = Math.max(volume, BYTES_PER_ROW) * times.doubleValue();
      }
      volumes.put(node, volume);
    }
    return requireNonNull(volumes.get(plan)).longValue();
  }

  /** Parquet's encodings make its bytes a poor guide alone. */
  public static long ofFile(long bytes, long rows) {
    return 2 * bytes + rows * BYTES_PER_ROW;
  }

  private static boolean hasEquality(Plan.Join join) {
    return Exprs.conjuncts(join.on()).stream().anyMatch(Exprs::isEquality);
  }
}
