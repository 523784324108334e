package io.varve.zset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class OperatorsTest {
  private static int key(int n) {
    return n % 3;
  }

  @Provide
  Arbitrary<List<Integer>> bags() {
    return Arbitraries.integers().between(0, 7).list().ofMaxSize(10);
  }

  @Provide
  Arbitrary<List<ZSet<Integer>>> changes() {
    return bags()
        .tuple2()
        .map(pair -> ZSet.fromBag(pair.get1()).minus(ZSet.fromBag(pair.get2())))
        .list()
        .ofSize(6);
  }

  private static ZSet<Integer> bag(Stream<Integer> rows) {
    return ZSet.fromBag(rows.toList());
  }

  @Property(seed = "1", tries = 300)
  void onTablesTheyAreSql(@ForAll("bags") List<Integer> a, @ForAll("bags") List<Integer> b) {
    ZSet<Integer> left = ZSet.fromBag(a);
    ZSet<Integer> right = ZSet.fromBag(b);
    List<Integer> rest = new ArrayList<>(a);
    List<Integer> common = new ArrayList<>();
    b.forEach(
        n -> {
          if (rest.remove(n)) {
            common.add(n);
          }
        });
    assertThat(left.filter(n -> n > 2).map(OperatorsTest::key))
        .isEqualTo(bag(a.stream().filter(n -> n > 2).map(OperatorsTest::key)));
    assertThat(left.flatMap(n -> List.of(n, 1)))
        .isEqualTo(bag(a.stream().flatMap(n -> Stream.of(n, 1))));
    assertThat(left.union(right)).isEqualTo(bag(Stream.concat(a.stream(), b.stream()).distinct()));
    assertThat(left.intersect(right)).isEqualTo(bag(a.stream().filter(b::contains).distinct()));
    assertThat(left.except(right))
        .isEqualTo(bag(a.stream().filter(n -> !b.contains(n)).distinct()));
    assertThat(left.exceptAll(right)).isEqualTo(ZSet.fromBag(rest));
    assertThat(left.intersectAll(right)).isEqualTo(ZSet.fromBag(common));
    assertThat(left.join(right, OperatorsTest::key, OperatorsTest::key, (x, y) -> x * 10 + y))
        .isEqualTo(
            bag(
                a.stream()
                    .flatMap(x -> b.stream().filter(y -> x % 3 == y % 3).map(y -> x * 10 + y))));
    assertThat(left.antiJoin(right, OperatorsTest::key, OperatorsTest::key))
        .isEqualTo(bag(a.stream().filter(x -> b.stream().noneMatch(y -> x % 3 == y % 3))));
    assertThat(left.groupBy(OperatorsTest::key).aggregate(Aggregator.sum(n -> n)))
        .isEqualTo(
            ZSet.fromBag(
                a.stream()
                    .collect(
                        Collectors.groupingBy(OperatorsTest::key, Collectors.summingLong(n -> n)))
                    .entrySet()));
    assertThat(left.groupBy(OperatorsTest::key).aggregate(Aggregator.<Integer, Integer>max(n -> n)))
        .isEqualTo(
            ZSet.fromBag(
                a.stream()
                    .collect(Collectors.toMap(OperatorsTest::key, n -> n, Math::max))
                    .entrySet()));
  }

  @Property(seed = "1", tries = 300)
  void groupingIsLinearAndTheDerivativeUndoesTheIntegral(
      @ForAll("changes") List<ZSet<Integer>> changes) {
    ZSet<Integer> a = changes.get(0);
    ZSet<Integer> b = changes.get(1);
    assertThat(a.groupBy(OperatorsTest::key).minus(b.groupBy(OperatorsTest::key)))
        .isEqualTo(a.minus(b).groupBy(OperatorsTest::key));
    assertThat(a.groupBy(OperatorsTest::key).flatten().times(2)).isEqualTo(a.plus(a));
    assertThat(
            changes.stream()
                .map(new Integral<Integer>()::step)
                .map(new Derivative<Integer>()::step))
        .isEqualTo(changes);
  }

  private static <R> void integratesTo(
      List<ZSet<Integer>> changes,
      Function<ZSet<Integer>, ZSet<R>> incremental,
      Function<ZSet<Integer>, ZSet<R>> plain) {
    Integral<Integer> input = new Integral<>();
    Integral<R> output = new Integral<>();
    for (ZSet<Integer> change : changes) {
      assertThat(output.step(incremental.apply(change))).isEqualTo(plain.apply(input.step(change)));
    }
  }

  private static <R> void aggregatesLike(
      List<ZSet<Integer>> changes,
      Aggregator<Integer, R> aggregator,
      Function<ZSet<Integer>, R> plain) {
    integratesTo(
        changes,
        new IncrementalAggregate<>(OperatorsTest::key, aggregator)::step,
        all -> all.groupBy(OperatorsTest::key).aggregate(Aggregator.of(plain)));
  }

  @Property(seed = "1", tries = 500)
  void eachIncrementalOperatorIntegratesToItsPlainOne(
      @ForAll("changes") List<ZSet<Integer>> changes) {
    integratesTo(changes, new IncrementalDistinct<Integer>()::step, ZSet::distinct);
    IncrementalJoin<Integer, Integer, Integer, Integer> join =
        new IncrementalJoin<>(OperatorsTest::key, OperatorsTest::key, Integer::sum);
    integratesTo(
        changes,
        change -> join.step(change, change.map(n -> n / 2)),
        all -> all.join(all.map(n -> n / 2), OperatorsTest::key, OperatorsTest::key, Integer::sum));
    aggregatesLike(changes, Aggregator.count(), ZSet::count);
    aggregatesLike(changes, Aggregator.sum(n -> n), group -> group.sum(n -> n));
    aggregatesLike(
        changes,
        Aggregator.<Integer, Integer>min(n -> n),
        group -> Collections.min(group.weights().keySet()));
    aggregatesLike(
        changes,
        Aggregator.<Integer, Integer>max(n -> n),
        group -> Collections.max(group.weights().keySet()));
    aggregatesLike(changes, Aggregator.of(ZSet::distinct), ZSet::distinct);
  }

  /** An element that counts how often it is looked at. */
  @SuppressWarnings({"ArrayRecordComponent", "InconsistentHashCode"})
  private record Watched(int n, int[] looks) {
    @Override
    public int hashCode() {
      looks[0]++;
      return n;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Watched that && n == that.n;
    }
  }

  @Example
  void aStepLooksOnlyAtWhatTheChangeTouches() {
    int[] looks = {0};
    IncrementalJoin<Watched, Watched, Integer, Watched> join =
        new IncrementalJoin<>(Watched::n, Watched::n, (a, b) -> a);
    List<Function<ZSet<Watched>, ZSet<?>>> steps =
        List.of(
            new IncrementalDistinct<Watched>()::step,
            change -> join.step(change, change),
            new IncrementalAggregate<Integer, Watched, Long>(each -> 0, Aggregator.count())::step,
            new IncrementalAggregate<Integer, Watched, Integer>(
                    each -> 0, Aggregator.min(Watched::n))
                ::step);
    for (Function<ZSet<Watched>, ZSet<?>> step : steps) {
      assertThat(
              step.apply(
                      ZSet.fromBag(
                          IntStream.range(0, 10_000).mapToObj(n -> new Watched(n, looks)).toList()))
                  .isEmpty())
          .isFalse();
      looks[0] = 0;
      assertThat(step.apply(ZSet.of(new Watched(0, looks), -1)).isEmpty()).isFalse();
      assertThat(looks[0]).isLessThan(50);
    }
  }

  @Example
  void aJoinsWeightsOverflowLoudly() {
    ZSet<Integer> heavy = ZSet.of(1, 1L << 32);
    assertThatThrownBy(
            () -> heavy.join(heavy, OperatorsTest::key, OperatorsTest::key, Integer::sum))
        .isInstanceOf(ArithmeticException.class);
  }
}
