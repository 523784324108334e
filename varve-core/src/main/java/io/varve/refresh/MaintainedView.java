package io.varve.refresh;

import io.varve.Column;
import io.varve.Explanation;
import io.varve.Refresh;
import io.varve.Status;
import io.varve.Verification;
import io.varve.catalog.Outcome;
import io.varve.catalog.Pins;
import io.varve.engine.Run;
import io.varve.sql.Tables;
import io.varve.view.StoredView;
import io.varve.view.ViewCheck;
import io.varve.view.ViewRun;
import java.util.List;
import java.util.Set;

/** A materialized view in the refresh graph. */
record MaintainedView(String name, Graph graph) implements Maintained {
  StoredView stored() {
    return StoredView.of(name, graph.pins().get(name));
  }

  ViewRun in(Run run) {
    // Readers are looked for only when that matters, since the answer takes every table's log.
    return new ViewRun(
        graph.catalog().table(name), graph.pins(), run, () -> !graph.readers(name).isEmpty());
  }

  @Override
  public Set<String> sources() {
    return stored().sources();
  }

  @Override
  public Status.Kind kind() {
    return Status.Kind.VIEW;
  }

  @Override
  public Outcome refresh(boolean full, Run run) {
    return in(run).refresh(stored(), full);
  }

  @Override
  public Outcome dryRun(boolean full, Set<String> waiting, Run run) {
    return in(run).foresee(stored(), full, waiting);
  }

  @Override
  public Status status(Set<String> waiting, Run run) {
    Outcome next = dryRun(false, waiting, run);
    return new Status(
        name,
        kind(),
        next.version(),
        next.strategy() != Refresh.Strategy.NONE,
        next.reason(),
        List.copyOf(sources()));
  }

  @Override
  public Explanation explain(Set<String> waiting, Run run) {
    return in(run).explain(stored(), waiting);
  }

  @Override
  public Verification verify(Run run) {
    return new ViewCheck(stored(), new Pins(graph.catalog()), run.session()).verify();
  }

  @Override
  public List<Column> columnsOver(Tables tables) {
    return stored().compile(tables).columns();
  }
}
