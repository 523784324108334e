package io.varve.zset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class ZSetTest {
  @Provide
  Arbitrary<ZSet<Integer>> zsets() {
    return Arbitraries.maps(
            Arbitraries.integers().between(0, 5), Arbitraries.longs().between(-3, 3))
        .map(
            weights -> {
              ZSet.Builder<Integer> sum = ZSet.builder();
              weights.forEach(sum::add);
              return sum.build();
            });
  }

  @Property(seed = "1")
  void formsACommutativeGroup(
      @ForAll("zsets") ZSet<Integer> a,
      @ForAll("zsets") ZSet<Integer> b,
      @ForAll("zsets") ZSet<Integer> c) {
    assertThat(a.plus(b)).isEqualTo(b.plus(a));
    assertThat(a.plus(b).plus(c)).isEqualTo(a.plus(b.plus(c)));
    assertThat(a.plus(ZSet.empty())).isEqualTo(a);
    assertThat(a.plus(a.negate()).weights()).isEmpty();
    assertThat(a.minus(b)).isEqualTo(a.plus(b.negate()));
  }

  @Example
  void aBagKeepsItsDuplicates() {
    ZSet<String> bag = ZSet.fromBag(List.of("a", "b", "a"));
    assertThat(bag.weights()).isEqualTo(Map.of("a", 2L, "b", 1L));
    assertThat(bag.toBag()).containsExactlyInAnyOrder("a", "a", "b");
  }

  @Example
  void aNegativeWeightIsNoBag() {
    assertThatThrownBy(() -> ZSet.of("a", -1).toBag()).hasMessageContaining("weight -1");
  }

  @Example
  void overflowThrows() {
    assertThatThrownBy(() -> ZSet.of("a", Long.MAX_VALUE).plus(ZSet.of("a", 1)))
        .isInstanceOf(ArithmeticException.class);
    assertThatThrownBy(() -> ZSet.of("a", Long.MIN_VALUE).negate())
        .isInstanceOf(ArithmeticException.class);
  }
}
