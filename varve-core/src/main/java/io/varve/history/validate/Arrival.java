package io.varve.history.validate;

import io.varve.Time;
import io.varve.files.FileFingerprint;
import io.varve.history.algebra.CountedRows;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.algebra.SnapshotDiff;
import io.varve.history.run.Checked;
import io.varve.history.state.Ledger;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What one run brings for one time of a history of snapshots. */
public sealed interface Arrival {
  Time time();

  /** Calls the one of these that takes this kind of arrival. */
  void match(
      Consumer<Delivered> delivered, Consumer<Change> change, Consumer<Retraction> retraction);

  /**
   * Rows that a source delivers for that time.
   *
   * @param source what messages call them
   * @param columns the data columns that each of their files has; none, if they are a table's
   * @param lacking the data columns that it does not have at all
   * @param reader gives {@link ObservationColumns} rows, which may have duplicates
   */
  record Delivered(
      Time time,
      String source,
      Map<FileFingerprint, List<String>> columns,
      List<String> lacking,
      Supplier<Checked<CountedRows>> reader)
      implements Arrival {
    @Override
    public void match(
        Consumer<Delivered> delivered, Consumer<Change> change, Consumer<Retraction> retraction) {
      delivered.accept(this);
    }

    public List<FileFingerprint> files() {
      return List.copyOf(columns.keySet());
    }

    public List<String> allColumns() {
      return columns.values().stream().flatMap(List::stream).distinct().toList();
    }
  }

  /** A commit, given as what differs from the commit before. */
  record Change(Time time, String source, SnapshotDiff difference) implements Arrival {
    @Override
    public void match(
        Consumer<Delivered> delivered, Consumer<Change> change, Consumer<Retraction> retraction) {
      change.accept(this);
    }
  }

  /** The withdrawal of some of a loaded snapshot's parts. */
  record Retraction(Time time, List<Ledger.Part> parts) implements Arrival {
    @Override
    public void match(
        Consumer<Delivered> delivered, Consumer<Change> change, Consumer<Retraction> retraction) {
      retraction.accept(this);
    }
  }
}
