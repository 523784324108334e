package io.varve.bench;

import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A number for a row. The sum over a bag is the same for two engines just when their rows are, but
 * for chance.
 */
final class RowDigest {
  private RowDigest() {}

  static long of(int width, IntFunction<@Nullable Object> values) {
    long hash = 0;
    for (int i = 0; i < width; i++) {
      Object value = values.apply(i);
      int part =
          value instanceof Number number
              ? Double.hashCode(number.doubleValue())
              : Objects.hashCode(value);
      hash = Long.rotateLeft((hash + part) * 0x9E3779B97F4A7C15L, 31);
    }
    return hash;
  }
}
