package io.varve;

import io.varve.engine.Run;
import io.varve.engine.Runner;
import io.varve.history.HistoryQueries;
import io.varve.history.StoredHistory;
import io.varve.plan.Expr;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a history, as of the Delta version that was current when it was looked up. */
public final class History {
  private final Runner runner;
  private final StoredHistory stored;
  private final Expr filter;

  History(Runner runner, StoredHistory stored, Expr filter) {
    this.runner = runner;
    this.stored = stored;
    this.filter = filter;
  }

  /** The names of the key columns. */
  public List<String> key() {
    return stored.shape().key();
  }

  /** Just the versions of one key, given as text: a value, or null, for each key column. */
  public History forKey(List<@Nullable String> values) {
    try (Run run = runner.start()) {
      return new History(
          runner, stored, filter.and(HistoryQueries.isKey(stored, values, run.session())));
    }
  }

  /** Every version, ordered by key and time. */
  public Rows versions() {
    return runner.query(HistoryQueries.versions(stored, filter));
  }

  /** The versions that were valid at a time, ordered by key. */
  public Rows asOf(Time time) {
    return runner.query(HistoryQueries.versions(stored, filter.and(stored.validAt(time))));
  }

  /**
   * The Z-set that takes the rows valid at one time to those valid at another: the data columns and
   * {@code _weight}. It is ordered by key, and a key's removed row comes before its added one.
   */
  public Rows diff(Time from, Time to) {
    return runner.query(HistoryQueries.diff(stored, filter, from, to));
  }
}
