package io.varve.plan;

/** One key of an ordering. */
public record SortKey(Expr value, boolean descending, boolean nullsFirst) {
  /** Lowest first, and NULL lowest. */
  public static SortKey ascending(Expr value) {
    return new SortKey(value, false, true);
  }

  /** Highest first, and NULL lowest. */
  public static SortKey descending(Expr value) {
    return new SortKey(value, true, false);
  }
}
