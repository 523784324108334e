package io.varve.view;

import io.varve.catalog.Pins;
import io.varve.plan.Plans;
import io.varve.sql.ViewDefinition.Policy;
import io.varve.text.Words;
import java.util.Optional;

/**
 * Weighs an incremental refresh against a full one, in the time that it takes to read a row. It
 * counts the rows that a change reaches, not its keys: six groups may be all of a table.
 */
public final class Price {
  private static final int WRITE = 4;
  private static final int CONSOLIDATE = 3;

  /** Below this either way is quick, and a small change is kinder to storage and to readers. */
  private static final long LEAST_WORTH_WEIGHING = 500_000;

  private final long full;
  private long spent;

  private Price(long full) {
    this.full = full;
  }

  /**
   * Prices a view's full refresh.
   *
   * @param written the rows that it has, with those of its state
   */
  static Price of(CompiledView view, long written, Pins pins) {
    if (view.definition().policy() != Policy.AUTO) {
      return new Price(0);
    }
    long read =
        Plans.sources(view.plan().plan()).stream()
            .mapToLong(source -> pins.get(source.name(), source.version()).size().rows())
            .sum();
    return new Price(read + WRITE * written);
  }

  boolean matters() {
    return full >= LEAST_WORTH_WEIGHING;
  }

  /**
   * Adds rows of changes to be consolidated; returns why a full refresh is now cheaper, if it is.
   */
  Optional<String> spendOnChanges(long rows) {
    return spend(CONSOLIDATE * rows, "a change of " + Words.count(rows, "row"));
  }

  /** Adds rows to be computed over again; returns why a full refresh is now cheaper, if it is. */
  Optional<String> spendOnReach(long rows, int times) {
    // Finding the rows costs as much again as computing over them once.
    return spend(rows * (times + 1), "a change that reaches " + Words.count(rows, "row"));
  }

  private Optional<String> spend(long cost, String on) {
    spent += cost;
    return matters() && spent > full ? Optional.of("cheaper than " + on) : Optional.empty();
  }
}
