package io.varve.zset;

/**
 * {@code D(s)[t] = s[t] − s[t − 1]}: a stream of tables, as the changes between them. It undoes
 * {@link Integral}.
 */
public final class Derivative<T> {
  private ZSet<T> previous = ZSet.empty();

  /** Takes the next table, and returns its change from the one before. */
  public ZSet<T> step(ZSet<T> table) {
    ZSet<T> change = table.minus(previous);
    previous = table;
    return change;
  }
}
