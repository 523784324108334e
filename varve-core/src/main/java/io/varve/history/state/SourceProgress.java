package io.varve.history.state;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of the {@link Ledger} that says how far the source has been read.
 *
 * @param position how far a table has been read
 * @param passed the files that were seen and hold no admitted snapshot
 * @param withdrawn what was retracted or skipped
 */
public record SourceProgress(
    @Nullable SourcePosition position,
    List<Ledger.Passed> passed,
    List<Ledger.Withdrawn> withdrawn) {
  public static SourceProgress of(Ledger ledger) {
    return new SourceProgress(ledger.position(), ledger.passed(), ledger.withdrawn());
  }

  public Ledger applyTo(Ledger ledger) {
    return ledger.withPosition(position).withPassed(passed.stream()).withWithdrawn(withdrawn);
  }
}
