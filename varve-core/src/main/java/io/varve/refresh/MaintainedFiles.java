package io.varve.refresh;

import io.varve.Column;
import io.varve.Explanation;
import io.varve.Refresh;
import io.varve.Status;
import io.varve.Verification;
import io.varve.catalog.Outcome;
import io.varve.engine.run.LazySession;
import io.varve.landing.FileTable;
import io.varve.landing.FileTableRun;
import io.varve.sql.resolve.Tables;
import java.util.List;
import java.util.Set;

/** A table from files in the refresh graph. It reads no other table. */
record MaintainedFiles(String name, Graph graph) implements Maintained {
  private FileTableRun in(LazySession run) {
    return new FileTableRun(FileTable.of(name, graph.pins().get(name)), graph.catalog(), run);
  }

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
    return in(run).refresh(full);
  }

  @Override
  public Outcome dryRun(boolean full, Set<String> waiting, LazySession run) {
    return in(run).foresee(full);
  }

  @Override
  public Status status(Set<String> waiting, LazySession run) {
    Outcome next = in(run).foresee(false);
    return new Status(
        name,
        kind(),
        next.version(),
        next.strategy() != Refresh.Strategy.NONE,
        next.reason(),
        List.of());
  }

  @Override
  public Explanation explain(Set<String> waiting, LazySession run) {
    Outcome next = in(run).foresee(false);
    return new Explanation(name, next.strategy(), next.reason(), List.of(), List.of());
  }

  @Override
  public Verification verify(LazySession run) {
    return in(run).verify();
  }

  @Override
  public List<Column> columnsOver(Tables tables) {
    return graph.pins().get(name).columns();
  }

  @Override
  public List<String> paths() {
    return List.of(FileTable.of(name, graph.pins().get(name)).source().path());
  }
}
