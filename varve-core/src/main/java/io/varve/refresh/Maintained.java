package io.varve.refresh;

import io.varve.Column;
import io.varve.Explanation;
import io.varve.Status;
import io.varve.VarveException;
import io.varve.Verification;
import io.varve.catalog.Outcome;
import io.varve.engine.run.LazySession;
import io.varve.sql.resolve.Tables;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/**
 * A table that a refresh keeps up to date. Each method reads the version that is pinned when it is
 * called.
 */
sealed interface Maintained extends CatalogEntry
    permits MaintainedView, MaintainedHistory, MaintainedFiles, Maintained.Damaged {
  Status.Kind kind();

  /** The files and folders that it follows. */
  default List<String> paths() {
    return List.of();
  }

  /** The oldest version of one of its sources that it will read again, if there is any. */
  default OptionalLong needs(String source) {
    return OptionalLong.empty();
  }

  /** Brings it up to date. The caller holds its lease. */
  Outcome refresh(boolean full, LazySession run);

  /**
   * What a refresh would report. Nothing is written.
   *
   * @param waiting the views and histories that would be refreshed before it; likewise below
   */
  Outcome dryRun(boolean full, Set<String> waiting, LazySession run);

  Status status(Set<String> waiting, LazySession run);

  Explanation explain(Set<String> waiting, LazySession run);

  Verification verify(LazySession run);

  /**
   * The columns that it would have if its sources were these tables. It throws if they do not fit.
   */
  List<Column> columnsOver(Tables tables);

  /** A view or a history whose log cannot be opened. It fails itself and its readers alone. */
  record Damaged(VarveException failure) implements Maintained {
    @Override
    public Set<String> sources() {
      return Set.of();
    }

    @Override
    public Status.Kind kind() {
      return Status.Kind.TABLE;
    }

    @Override
    public Outcome refresh(boolean full, LazySession run) {
      throw failure;
    }

    @Override
    public Outcome dryRun(boolean full, Set<String> waiting, LazySession run) {
      throw failure;
    }

    @Override
    public Status status(Set<String> waiting, LazySession run) {
      throw failure;
    }

    @Override
    public Explanation explain(Set<String> waiting, LazySession run) {
      throw failure;
    }

    @Override
    public Verification verify(LazySession run) {
      throw failure;
    }

    @Override
    public List<Column> columnsOver(Tables tables) {
      throw failure;
    }
  }
}
