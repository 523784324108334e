package io.varve.zset;

import java.util.Comparator;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** Makes one value of a group that is not empty. */
public final class Aggregator<V, R> {
  /** One group's running state. */
  interface Accumulator<V, R> {
    void add(ZSet<V> change);

    R result();
  }

  private final Supplier<Accumulator<V, R>> start;

  private Aggregator(Supplier<Accumulator<V, R>> start) {
    this.start = start;
  }

  /** {@code COUNT(*)}. */
  public static <V> Aggregator<V, Long> count() {
    return sum(element -> 1);
  }

  /** {@code SUM}. It is linear, so a change costs its own size, however big the group. */
  public static <V> Aggregator<V, Long> sum(ToLongFunction<? super V> value) {
    return new Aggregator<>(
        () ->
            new Accumulator<>() {
              private long sum;

              @Override
              public void add(ZSet<V> change) {
                sum = Math.addExact(sum, change.sum(value));
              }

              @Override
              public Long result() {
                return sum;
              }
            });
  }

  /** The least value of the elements whose weight is not 0. */
  public static <V, C extends Comparable<? super C>> Aggregator<V, C> min(
      Function<? super V, ? extends C> value) {
    return first(value, Comparator.<C>naturalOrder());
  }

  /** The greatest value of the elements whose weight is not 0. */
  public static <V, C extends Comparable<? super C>> Aggregator<V, C> max(
      Function<? super V, ? extends C> value) {
    return first(value, Comparator.<C>reverseOrder());
  }

  /** Any function of a whole group. A change costs the size of the groups that it touches. */
  public static <V, R> Aggregator<V, R> of(Function<? super ZSet<V>, ? extends R> function) {
    return new Aggregator<>(
        () ->
            new Accumulator<>() {
              private final ZSet.Builder<V> group = ZSet.builder();

              @Override
              public void add(ZSet<V> change) {
                group.add(change);
              }

              @Override
              public R result() {
                return function.apply(group.build());
              }
            });
  }

  /** Keeps the values in order, so that the next is at hand when the first leaves. */
  private static <V, C> Aggregator<V, C> first(
      Function<? super V, ? extends C> value, Comparator<C> order) {
    return new Aggregator<>(
        () ->
            new Accumulator<>() {
              private final Index<C, V> byValue = new Index<>(new TreeMap<>(order));

              @Override
              public void add(ZSet<V> change) {
                byValue.add(change.groupBy(value));
              }

              @Override
              public C result() {
                return byValue.keys().iterator().next();
              }
            });
  }

  /** The aggregate of one group. */
  public R apply(ZSet<V> group) {
    Accumulator<V, R> accumulator = start();
    accumulator.add(group);
    return accumulator.result();
  }

  Accumulator<V, R> start() {
    return start.get();
  }
}
