package io.varve.history;

import io.varve.Type;
import io.varve.catalog.Pins;
import io.varve.sql.HistoryClauses;
import java.util.List;
import java.util.Optional;

/** One run's reading of a history's source. */
sealed interface Feed permits FileFeed, TableFeed, CommitFeed {
  /**
   * Finds out what is new, without the engine.
   *
   * @param redefined whether the user has just named this source, so that it may be another table
   *     than last time
   */
  static Feed of(Work work, Pins pins, Request request) {
    if (work.definition().table() == null) {
      return new FileFeed(work);
    }
    SourceTable source = SourceTable.pin(work, pins, request.amendment().whole());
    return work.definition().kind() == HistoryClauses.Kind.COMMITS
        ? new CommitFeed(work, source)
        : new TableFeed(work, source, pins, request.admission().skipped());
  }

  /** What is new, in words; empty if nothing is. */
  Optional<String> waiting();

  /** The columns of what is new, in order of time. */
  List<Offer> offers();

  /** TIMESTAMP if some new time is more than a day, else DATE. */
  Type timeType();

  /** Problems are noted, and what has them is left out. */
  Window read(Shape shape, Intake intake, Past past, Publication publication);

  /** Notes in the draft how far the source has been read, once the window is admitted. */
  void finish(Shape shape);

  /** Names the file behind a failure, if the engine did not. */
  default void explainFailure() {}
}
