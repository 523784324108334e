package io.varve.refresh;

import static java.util.stream.Collectors.toSet;

import io.varve.Refresh;
import io.varve.RefreshOption;
import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.catalog.Outcome;
import io.varve.catalog.PinnedVersions;
import io.varve.engine.run.LazyEngine;
import io.varve.engine.run.LazySession;
import io.varve.history.Request;
import io.varve.history.state.StoredHistory;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.ViewDefinition;
import io.varve.view.CompiledView;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/** The ways to start a {@link GraphRun}. */
public record Refresher(Catalog catalog, LazyEngine engine) {
  /** Creates, amends or refreshes a history, after bringing what it reads up to date. */
  public Refresh track(String name, Request request) {

    String canonical = Catalog.canonical(name);
    try (GraphRun run = new GraphRun(catalog, engine, request.has(RefreshOption.DRY_RUN))) {
      Graph graph = run.graph();
      graph.catalog().place(name);
      if (graph.catalog().isLink(name)) {
        throw VarveException.usage(
            name + " is a link to a table elsewhere, which is read-only", "use another name");
      }
      Optional<StoredHistory> stored =
          graph.catalog().has(canonical)
              ? Optional.of(StoredHistory.of(canonical, graph.pins().get(canonical)))
              : Optional.empty();
      // Only to learn the sources: refreshing may change their columns, and a rival the history, so
      // the run works out its definition under the lease.
      Set<String> sources =
          request.change().applyTo(stored, request.runOptions().lasting(), graph.pins()).sources();
      graph.requireAcyclic(canonical, sources);
      run.refresh(sources, Set.of());
      return run.step(
          canonical,
          GraphRun.Work.TRACK,
          work -> new MaintainedHistory(canonical, graph).run(request, work));
    }
  }

  /** Does the work of one table under its lease, and reports it as a refresh. */
  public Refresh step(String name, BiFunction<Graph, LazySession, Outcome> work) {
    try (GraphRun run = new GraphRun(catalog, engine, false)) {
      return run.step(name, GraphRun.Work.OTHER, session -> work.apply(run.graph(), session));
    }
  }

  /** Works on a history without reading its source. */
  public Refresh repair(String name, BiFunction<StoredHistory, LazySession, Outcome> repair) {
    return step(
        name, (graph, work) -> repair.apply(StoredHistory.of(name, graph.pins().get(name)), work));
  }

  public List<Refresh> refresh(List<String> names, Set<RefreshOption> options) {
    try (GraphRun run = new GraphRun(catalog, engine, options.contains(RefreshOption.DRY_RUN))) {
      List<String> named = run.graph().maintainedNames(names);
      return run.refresh(
          named, options.contains(RefreshOption.FULL) ? Set.copyOf(named) : Set.of());
    }
  }

  /**
   * Refreshes what reads a history that has been erased from. That history, and the others that
   * they read, take in nothing new, so that a bad delivery cannot hold up an erasure.
   */
  public void refreshAfter(String erased, List<String> readers) {
    try (GraphRun run = new GraphRun(catalog, engine, false)) {
      Graph graph = run.graph();
      Set<String> histories =
          graph.inOrder(readers).stream()
              .filter(
                  name -> !graph.isView(name) && (name.equals(erased) || !readers.contains(name)))
              .collect(toSet());
      run.refresh(readers, Set.of(), histories);
    }
  }

  /** Refreshes views from the other tables as they are. */
  public void refreshViews(List<String> names, Set<String> full) {
    try (GraphRun run = new GraphRun(catalog, engine, false)) {
      run.refresh(
          names,
          full,
          run.graph().inOrder(names).stream()
              .filter(name -> !run.graph().isView(name))
              .collect(toSet()));
    }
  }

  /** Creates or replaces a view, after bringing what it reads up to date. */
  public Refresh define(String name, ViewDefinition definition, List<Token> query) {
    try (GraphRun run = new GraphRun(catalog, engine, false)) {
      PinnedVersions pins = run.graph().pins();
      CompiledView view = CompiledView.of(name, definition, query, pins);
      view.requirePolicyFits();
      catalog.place(name);
      run.graph().requireAcyclic(name, view.sources());
      Readers.requireFit(name, view.columns(), run.graph());
      run.refresh(view.sources(), Set.of());
      // Refreshing may have changed the sources' columns.
      return run.step(
          name,
          GraphRun.Work.OTHER,
          work ->
              new MaintainedView(name, run.graph())
                  .in(work)
                  .build(CompiledView.of(name, definition, query, pins)));
    }
  }
}
