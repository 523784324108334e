package io.varve.zset;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An immutable collection in which each element has a non-zero integer weight.
 *
 * <p>A table is a Z-set whose weights are all positive, a delete one whose weights are all
 * negative, and an update their sum. Z-sets form a commutative group under {@link #plus}. Elements
 * are compared with {@code equals}, and arithmetic that overflows a weight throws {@link
 * ArithmeticException}.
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
