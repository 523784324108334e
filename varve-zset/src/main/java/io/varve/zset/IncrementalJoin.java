package io.varve.zset;

import java.util.HashMap;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * {@code Δ(A ⋈ B) = ΔA ⋈ B(new) + A(old) ⋈ ΔB}. One side new and the other old counts a pair once
 * when both of its elements arrive together. A step costs the pairs that it makes. After a step
 * that throws, the operator is of no further use.
 */
@Experimental
public final class IncrementalJoin<A, B, K, R> {
  private final Function<? super A, ? extends K> leftKey;
  private final Function<? super B, ? extends K> rightKey;
  private final BiFunction<? super A, ? super B, ? extends R> combine;
  private final Index<K, A> left = new Index<>(new HashMap<>());
  private final Index<K, B> right = new Index<>(new HashMap<>());

  public IncrementalJoin(
      Function<? super A, ? extends K> leftKey,
      Function<? super B, ? extends K> rightKey,
      BiFunction<? super A, ? super B, ? extends R> combine) {
    this.leftKey = leftKey;
    this.rightKey = rightKey;
    this.combine = combine;
  }

  /** Takes the changes of both inputs, and returns the change of their join. */
  public ZSet<R> step(ZSet<A> leftChange, ZSet<B> rightChange) {
    IndexedZSet<K, A> newLeft = leftChange.groupBy(leftKey);
    IndexedZSet<K, B> newRight = rightChange.groupBy(rightKey);
    ZSet.Builder<R> change = ZSet.builder();
    newRight
        .groups()
        .forEach((key, group) -> IndexedZSet.addPairs(left.get(key), group, combine, change));
    right.add(newRight);
    newLeft
        .groups()
        .forEach((key, group) -> IndexedZSet.addPairs(group, right.get(key), combine, change));
    left.add(newLeft);
    return change.build();
  }
}
