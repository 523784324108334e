package io.varve.zset;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * An immutable collection in which each element has a non-zero integer weight.
 *
 * <p>A table is a Z-set whose weights are all positive, a delete one whose weights are all
 * negative, and an update their sum. Z-sets form a commutative group under {@link #plus}. Elements
 * are never null and are compared with {@code equals}, and arithmetic that overflows a weight
 * throws {@link ArithmeticException}.
 */
public final class ZSet<T> {
  private final Map<T, Long> weights;

  private ZSet(Map<T, Long> weights) {
    this.weights = Collections.unmodifiableMap(weights);
  }

  /** The group's zero. */
  public static <T> ZSet<T> empty() {
    return new ZSet<>(Map.of());
  }

  /** One element with a weight. */
  public static <T> ZSet<T> of(T element, long weight) {
    return ZSet.<T>builder().add(element, weight).build();
  }

  /** Each element of the bag, weighted by how often it occurs. */
  public static <T> ZSet<T> fromBag(Iterable<? extends T> bag) {
    Builder<T> sum = builder();
    bag.forEach(element -> sum.add(element, 1));
    return sum.build();
  }

  /** Starts an empty sum. */
  public static <T> Builder<T> builder() {
    return new Builder<>();
  }

  /** The element's weight, which is 0 if it is absent. */
  public long weight(T element) {
    return weights.getOrDefault(element, 0L);
  }

  /** Every element with its weight. None is 0. */
  public Map<T, Long> weights() {
    return weights;
  }

  public boolean isEmpty() {
    return weights.isEmpty();
  }

  /** {@code (A + B)[x] = A[x] + B[x]}. */
  public ZSet<T> plus(ZSet<T> other) {
    return ZSet.<T>builder().add(this).add(other).build();
  }

  /** {@code (−A)[x] = −A[x]}. */
  public ZSet<T> negate() {
    return ZSet.<T>empty().minus(this);
  }

  /** {@code (A − B)[x] = A[x] − B[x]}. */
  public ZSet<T> minus(ZSet<T> other) {
    Builder<T> sum = ZSet.<T>builder().add(this);
    other.weights.forEach(sum::subtract);
    return sum.build();
  }

  /** {@code (k · A)[x] = k · A[x]}. */
  public ZSet<T> times(long factor) {
    return reweigh((element, weight) -> Math.multiplyExact(weight, factor));
  }

  /** The sum of all weights. Of a table, its number of rows. */
  public long count() {
    return sum(element -> 1);
  }

  /** {@code Σ value(x) · A[x]}. */
  public long sum(ToLongFunction<? super T> value) {
    return weights.entrySet().stream()
        .mapToLong(entry -> Math.multiplyExact(value.applyAsLong(entry.getKey()), entry.getValue()))
        .reduce(0, Math::addExact);
  }

  // Linear operators: f(A + B) = f(A) + f(B), so each is its own incremental form.

  /** WHERE. */
  public ZSet<T> filter(Predicate<? super T> condition) {
    return reweigh((element, weight) -> condition.test(element) ? weight : 0L);
  }

  /** SELECT. The weights of elements with the same image add up. */
  public <R> ZSet<R> map(Function<? super T, ? extends R> function) {
    return flatMap(element -> List.of(function.apply(element)));
  }

  /** Each of an element's images gets its weight. */
  public <R> ZSet<R> flatMap(Function<? super T, ? extends Iterable<? extends R>> function) {
    Builder<R> sum = builder();
    weights.forEach(
        (element, weight) -> function.apply(element).forEach(image -> sum.add(image, weight)));
    return sum.build();
  }

  /** GROUP BY, before any aggregate. */
  public <K> IndexedZSet<K, T> groupBy(Function<? super T, ? extends K> key) {
    return IndexedZSet.of(this, key);
  }

  // Set operations. UNION ALL is plus.

  /** DISTINCT: each element of positive weight, once. */
  public ZSet<T> distinct() {
    return reweigh((element, weight) -> weight > 0 ? 1L : 0L);
  }

  /** UNION. */
  public ZSet<T> union(ZSet<T> other) {
    return distinct().plus(other.distinct()).distinct();
  }

  /** INTERSECT. */
  public ZSet<T> intersect(ZSet<T> other) {
    return distinct().filter(element -> other.weight(element) > 0);
  }

  /** INTERSECT ALL: the lesser of the two weights, where both are positive. */
  public ZSet<T> intersectAll(ZSet<T> other) {
    return reweigh((element, weight) -> Math.max(0, Math.min(weight, other.weight(element))));
  }

  /** EXCEPT. */
  public ZSet<T> except(ZSet<T> other) {
    return distinct().filter(element -> other.weight(element) <= 0);
  }

  /** EXCEPT ALL: the positive part of {@link #minus}. */
  public ZSet<T> exceptAll(ZSet<T> other) {
    return minus(other).reweigh((element, weight) -> Math.max(0, weight));
  }

  /** The pairs whose keys are equal. See {@link IndexedZSet#join}. */
  public <U, K, R> ZSet<R> join(
      ZSet<U> other,
      Function<? super T, ? extends K> key,
      Function<? super U, ? extends K> otherKey,
      BiFunction<? super T, ? super U, ? extends R> combine) {
    return this.<K>groupBy(key).join(other.groupBy(otherKey), combine);
  }

  /** The elements, with their weights, whose key no element of positive weight in the other has. */
  public <U, K> ZSet<T> antiJoin(
      ZSet<U> other,
      Function<? super T, ? extends K> key,
      Function<? super U, ? extends K> otherKey) {
    ZSet<K> present = other.distinct().map(otherKey);
    return filter(element -> present.weight(key.apply(element)) == 0);
  }

  private ZSet<T> reweigh(BiFunction<T, Long, Long> newWeight) {
    Builder<T> sum = builder();
    weights.forEach((element, weight) -> sum.add(element, newWeight.apply(element, weight)));
    return sum.build();
  }

  /**
   * Each element as often as its weight says.
   *
   * @throws IllegalStateException if a weight is negative
   */
  public List<T> toBag() {
    List<T> bag = new ArrayList<>();
    weights.forEach(
        (element, weight) -> {
          if (weight < 0) {
            throw new IllegalStateException("not a bag: " + element + " has weight " + weight);
          }
          bag.addAll(Collections.nCopies(Math.toIntExact(weight), element));
        });
    return bag;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ZSet<?> that && weights.equals(that.weights);
  }

  @Override
  public int hashCode() {
    return weights.hashCode();
  }

  @Override
  public String toString() {
    return weights.toString();
  }

  /** Consolidates as it goes: weights of equal elements add up, and a sum of 0 drops out. */
  public static final class Builder<T> {
    private final Map<T, Long> weights = new LinkedHashMap<>();

    private Builder() {}

    public Builder<T> add(T element, long weight) {
      return put(element, Math.addExact(weights.getOrDefault(element, 0L), weight));
    }

    public Builder<T> add(ZSet<? extends T> other) {
      other.weights.forEach(this::add);
      return this;
    }

    public Builder<T> subtract(T element, long weight) {
      return put(element, Math.subtractExact(weights.getOrDefault(element, 0L), weight));
    }

    /** The sum so far, without a copy. It is good until the next addition. */
    ZSet<T> view() {
      return new ZSet<>(weights);
    }

    /** The sum so far. Later additions do not change it. */
    public ZSet<T> build() {
      return new ZSet<>(new LinkedHashMap<>(weights));
    }

    private Builder<T> put(T element, long weight) {
      if (weight == 0) {
        weights.remove(element);
      } else {
        weights.put(requireNonNull(element), weight);
      }
      return this;
    }
  }
}
