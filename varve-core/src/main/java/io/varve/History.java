package io.varve;

import io.varve.engine.run.LazyEngine;
import io.varve.engine.run.LazySession;
import io.varve.history.inspect.HistoryQueries;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a history, as of the Delta version that was current when it was looked up. */
public final class History {
  private final LazyEngine engine;
  private final HistoryQueries queries;

  History(LazyEngine engine, HistoryQueries queries) {
    this.engine = engine;
    this.queries = queries;
  }

  /** The names of the key columns. */
  public List<String> key() {
    return queries.key();
  }

  /** The files and folders that it looks at; none if it reads a table. */
  public List<String> paths() {
    return queries.paths();
  }

  /** Just the versions of one key, given as text: a value, or null, for each key column. */
  public History forKey(List<@Nullable String> values) {
    try (LazySession run = engine.start()) {
      return new History(engine, queries.forKey(values, run.session()));
    }
  }

  /** Every version, ordered by key and time. */
  public Rows versions() {
    return engine.query(queries.all());
  }

  /** The versions that were valid at a time, ordered by key. */
  public Rows asOf(Time time) {
    return engine.query(queries.asOf(time));
  }

  /**
   * The Z-set that takes the rows valid at one time to those valid at another: the data columns and
   * {@code _weight}, which gains underscores while a data column has its name. It is ordered by
   * key, and a key's removed row comes before its added one.
   */
  public Rows diff(Time from, Time to) {
    return engine.query(queries.diff(from, to));
  }

  /**
   * For each time at which a version starts or ends, in order: {@code as_of}, and how many keys
   * were {@code added}, {@code changed} and {@code deleted}.
   */
  public Rows turnover() {
    return engine.query(queries.turnover());
  }

  /**
   * The latest versions of the keys that have the most, ordered by key and time: the data columns,
   * then the start of each, and its end, which is NULL while it is open.
   */
  public Rows mostChanged(int keys, int versionsOfEach) {
    if (keys < 0 || versionsOfEach < 0) {
      throw VarveException.usage("a negative number of keys or versions", "give 0 or more");
    }
    return engine.query(queries.mostChanged(keys, versionsOfEach));
  }
}
