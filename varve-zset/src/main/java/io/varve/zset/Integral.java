package io.varve.zset;

/** {@code I(s)[t] = s[0] + … + s[t]}: a stream of changes, summed into a table. */
public final class Integral<T> {
  private ZSet<T> sum = ZSet.empty();

  /** Takes the next change, and returns the table after it. */
  public ZSet<T> step(ZSet<T> change) {
    sum = sum.plus(change);
    return sum;
  }
}
