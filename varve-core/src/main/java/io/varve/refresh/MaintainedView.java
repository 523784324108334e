package io.varve.refresh;

import io.varve.Column;
import io.varve.Explanation;
import io.varve.Refresh;
import io.varve.Status;
import io.varve.Verification;
import io.varve.catalog.Outcome;
import io.varve.catalog.PinnedVersions;
import io.varve.engine.run.LazySession;
import io.varve.sql.resolve.Tables;
import io.varve.view.StoredView;
import io.varve.view.ViewRun;
import io.varve.view.ViewVerifier;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/** A materialized view in the refresh graph. */
record MaintainedView(String name, Graph graph) implements Maintained {
  StoredView stored() {
    return StoredView.of(name, graph.pins().get(name));
  }

  boolean isCurrent() {
    return !stored().callsTheClock() && !stored().isBehind(graph.pins());
  }

  ViewRun in(LazySession run) {
    // Readers are looked for only when that matters, since the answer takes every table's log.
    return new ViewRun(
        graph.catalog().table(name), graph.pins(), run, () -> !graph.readers(name).isEmpty());
  }

  @Override
  public Set<String> sources() {
    return stored().nextSources(graph.pins());
  }

  @Override
  public Status.Kind kind() {
    return Status.Kind.VIEW;
  }

  @Override
  public Outcome refresh(boolean full, LazySession run) {
    return in(run).refresh(stored(), full);
  }

  @Override
  public Outcome dryRun(boolean full, Set<String> waiting, LazySession run) {
    return in(run).foresee(stored(), full, waiting);
  }

  @Override
  public Status status(Set<String> waiting, LazySession run) {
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
  public Explanation explain(Set<String> waiting, LazySession run) {
    return in(run).explain(stored(), waiting);
  }

  @Override
  public Verification verify(LazySession run) {
    return new ViewVerifier(stored(), new PinnedVersions(graph.catalog()), run.session()).verify();
  }

  @Override
  public List<Column> columnsOver(Tables tables) {
    return stored().compile(tables).columns();
  }

  @Override
  public OptionalLong needs(String source) {
    return stored().needs(source, graph.pins());
  }
}
