package io.varve.files.convert;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * Decides which of two formats a column uses, such as day first or month first, from its
 * unambiguous cells. The ambiguous cells are then read in that format.
 */
public final class AmbiguityResolver {
  public enum Way {
    FIRST,
    SECOND,
    UNDECIDED
  }

  private final Set<Way> presumed = EnumSet.noneOf(Way.class);
  private boolean first;
  private boolean second;
  private boolean revised;
  private boolean trusting = true;

  /** Notes a cell that can only be written in this way. */
  public void show(Way way) {
    if (!trusting || (way == Way.FIRST ? first : second)) {
      return;
    }
    List<Way> before = presumed.stream().map(this::verdict).toList();
    first |= way == Way.FIRST;
    second |= way == Way.SECOND;
    revised |= !before.equals(presumed.stream().map(this::verdict).toList());
  }

  /** Whether the next cells are known to be of this column, so that they may show its way. */
  void trust(boolean cells) {
    trusting = cells;
  }

  /** How to read a cell that could be either, given what to presume if no cell shows a way. */
  public Way settle(Way presumption) {
    presumed.add(presumption);
    return verdict(presumption);
  }

  /**
   * Whether a cell has changed an answer given before it, since this was last asked. The column
   * must then be read again; by then it has shown all it can, so twice is enough.
   */
  public boolean takeRevision() {
    boolean was = revised;
    revised = false;
    return was;
  }

  private Way verdict(Way presumption) {
    if (first == second) {
      return first ? Way.UNDECIDED : presumption;
    }
    return first ? Way.FIRST : Way.SECOND;
  }
}
