package io.varve.zset;

/**
 * {@code Δdistinct(A)[x] = [A(new)[x] > 0] − [A(old)[x] > 0]}, which is 0 unless the change has
 * {@code x}. A step costs the size of the change. After a step that throws, the operator is of no
 * further use.
 */
@Experimental
public final class IncrementalDistinct<T> {
  private final ZSet.Builder<T> seen = ZSet.builder();

  /** Takes a change of the input, and returns the change of its distinct elements. */
  public ZSet<T> step(ZSet<T> change) {
    ZSet<T> before = present(change);
    seen.add(change);
    return present(change).minus(before);
  }

  private ZSet<T> present(ZSet<T> among) {
    return ZSet.fromBag(
        among.filter(element -> seen.view().weight(element) > 0).weights().keySet());
  }
}
