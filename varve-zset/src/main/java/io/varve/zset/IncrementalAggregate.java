package io.varve.zset;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/**
 * For each key that a change touches, takes back its old aggregate and gives its new one. What that
 * costs is the {@link Aggregator}'s to say; other groups are not looked at. After a step that
 * throws, the operator is of no further use.
 */
@Experimental
public final class IncrementalAggregate<K, V, R> {
  private final Function<? super V, ? extends K> key;
  private final Aggregator<V, R> aggregator;
  private final Map<K, Aggregator.Accumulator<V, R>> accumulators = new HashMap<>();

  /** Tells when a group is empty, which weights that merely add up to 0 do not. */
  private final Index<K, V> groups = new Index<>(new HashMap<>());

  public IncrementalAggregate(Function<? super V, ? extends K> key, Aggregator<V, R> aggregator) {
    this.key = key;
    this.aggregator = aggregator;
  }

  /** Takes a change of the input, and returns the change of {@link IndexedZSet#aggregate}. */
  public ZSet<Map.Entry<K, R>> step(ZSet<V> change) {
    ZSet.Builder<Map.Entry<K, R>> result = ZSet.builder();
    change.<K>groupBy(key).groups().forEach((touched, its) -> update(touched, its, result));
    return result.build();
  }

  private void update(K touched, ZSet<V> change, ZSet.Builder<Map.Entry<K, R>> result) {
    Aggregator.Accumulator<V, R> accumulator =
        accumulators.computeIfAbsent(touched, unused -> aggregator.start());
    if (!groups.get(touched).isEmpty()) {
      result.add(Map.entry(touched, accumulator.result()), -1);
    }
    groups.add(touched, change);
    accumulator.add(change);
    if (groups.get(touched).isEmpty()) {
      accumulators.remove(touched);
    } else {
      result.add(Map.entry(touched, accumulator.result()), 1);
    }
  }
}
