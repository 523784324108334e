package io.varve.zset;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An immutable Z-set split into groups by a key. No group is empty, and no key is null. */
public final class IndexedZSet<K, V> {
  private final Map<K, ZSet<V>> groups;

  private IndexedZSet(Map<K, ZSet<V>> groups) {
    groups.values().removeIf(ZSet::isEmpty);
    this.groups = Collections.unmodifiableMap(groups);
  }

  static <K, V> IndexedZSet<K, V> of(ZSet<V> elements, Function<? super V, ? extends K> key) {
    Map<K, ZSet.Builder<V>> sums = new LinkedHashMap<>();
    elements
        .weights()
        .forEach(
            (element, weight) ->
                sums.computeIfAbsent(requireNonNull(key.apply(element)), unused -> ZSet.builder())
                    .add(element, weight));
    Map<K, ZSet<V>> groups = new LinkedHashMap<>();
    sums.forEach((each, sum) -> groups.put(each, sum.view()));
    return new IndexedZSet<>(groups);
  }

  /** Every key with its group. */
  public Map<K, ZSet<V>> groups() {
    return groups;
  }

  /** A key's group, which is empty if the key is absent. */
  public ZSet<V> get(K key) {
    return groups.getOrDefault(key, ZSet.empty());
  }

  /** Adds group by group. */
  public IndexedZSet<K, V> plus(IndexedZSet<K, V> other) {
    Map<K, ZSet<V>> sum = new LinkedHashMap<>(groups);
    other.groups.forEach((key, group) -> sum.merge(key, group, ZSet::plus));
    return new IndexedZSet<>(sum);
  }

  public IndexedZSet<K, V> negate() {
    Map<K, ZSet<V>> negated = new LinkedHashMap<>(groups);
    negated.replaceAll((key, group) -> group.negate());
    return new IndexedZSet<>(negated);
  }

  public IndexedZSet<K, V> minus(IndexedZSet<K, V> other) {
    return plus(other.negate());
  }

  /** All groups as one Z-set again. */
  public ZSet<V> flatten() {
    ZSet.Builder<V> sum = ZSet.builder();
    groups.values().forEach(sum::add);
    return sum.build();
  }

  /** {@code (A ⋈ B)[a, b] = A[a] · B[b]}, for each pair under one key. */
  public <W, R> ZSet<R> join(
      IndexedZSet<K, W> other, BiFunction<? super V, ? super W, ? extends R> combine) {
    ZSet.Builder<R> sum = ZSet.builder();
    groups.forEach((key, group) -> addPairs(group, other.get(key), combine, sum));
    return sum.build();
  }

  /** One entry of weight 1 for each group: its key and its aggregate. */
  public <R> ZSet<Map.Entry<K, R>> aggregate(Aggregator<V, R> aggregator) {
    ZSet.Builder<Map.Entry<K, R>> sum = ZSet.builder();
    groups.forEach((key, group) -> sum.add(Map.entry(key, aggregator.apply(group)), 1));
    return sum.build();
  }

  static <A, B, R> void addPairs(
      ZSet<A> left,
      ZSet<B> right,
      BiFunction<? super A, ? super B, ? extends R> combine,
      ZSet.Builder<R> sum) {
    if (!right.isEmpty()) {
      left.weights()
          .forEach(
              (a, m) ->
                  right
                      .weights()
                      .forEach((b, n) -> sum.add(combine.apply(a, b), Math.multiplyExact(m, n))));
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof IndexedZSet<?, ?> that && groups.equals(that.groups);
  }

  @Override
  public int hashCode() {
    return groups.hashCode();
  }

  @Override
  public String toString() {
    return groups.toString();
  }
}
