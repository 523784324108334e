package io.varve.refresh;

import static java.util.Objects.requireNonNull;

import io.varve.Explanation;
import io.varve.Refresh;
import io.varve.Status;
import io.varve.VarveException;
import io.varve.Verification;
import io.varve.catalog.Catalog;
import io.varve.catalog.Outcome;
import io.varve.catalog.Pins;
import io.varve.engine.Run;
import io.varve.engine.Runner;
import io.varve.history.HistoryCheck;
import io.varve.history.HistorySketch;
import io.varve.history.HistoryStatus;
import io.varve.history.StoredHistory;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.table.Role;
import io.varve.table.TableVersion;
import io.varve.view.StoredView;
import io.varve.view.ViewCheck;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Looks at a lake without writing to it. */
public final class Inspector {
  private final Catalog catalog;
  private final Runner runner;
  private final Graph graph;
  private final Map<String, Status> known = new HashMap<>();

  public Inspector(Catalog catalog, Runner runner) {
    this(new Graph(catalog, new Pins(catalog)), runner);
  }

  public Inspector(Graph graph, Runner runner) {
    this.catalog = graph.catalog();
    this.runner = runner;
    this.graph = graph;
  }

  public List<Status> status() {
    return catalog.existing().names().stream()
        .filter(name -> !name.equals(Catalog.BATCHES))
        .map(this::status)
        .toList();
  }

  private Status status(String name) {
    if (!known.containsKey(name)) {
      known.put(name, inspect(name));
    }
    return requireNonNull(known.get(name));
  }

  private Status inspect(String name) {
    try {
      TableVersion table = graph.pins().get(name);
      if (!graph.isMaintained(name)) {
        return new Status(name, Status.Kind.TABLE, table.version(), false, "", List.of());
      }
      return graph.isView(name)
          ? viewStatus(name)
          : historyStatus(StoredHistory.of(name, table), name);
    } catch (VarveException e) {
      Status.Kind kind =
          graph.isMaintained(name)
              ? Status.Kind.valueOf(Role.of(graph.pins().get(name)).name())
              : Status.Kind.TABLE;
      return new Status(
          name,
          kind,
          kind == Status.Kind.TABLE ? -1 : graph.pins().get(name).version(),
          true,
          e.problems().get(0).fact(),
          List.copyOf(graph.sources(name)));
    }
  }

  private Status historyStatus(StoredHistory history, String name) {
    try (Run run = runner.start()) {
      return HistoryStatus.of(history, graph.pins(), waiting(name), run);
    }
  }

  private Status viewStatus(String name) {
    StoredView view = StoredView.of(name, graph.pins().get(name));
    Outcome next = foreseen(name, view);
    return new Status(
        name,
        Status.Kind.VIEW,
        next.version(),
        next.strategy() != Refresh.Strategy.NONE,
        next.reason(),
        List.copyOf(view.sources()));
  }

  private Outcome foreseen(String name, StoredView view) {
    try (Run run = runner.start()) {
      return graph.view(name, run).foresee(view, false, waiting(name));
    }
  }

  /** The views and histories behind a view that are themselves stale. */
  private Set<String> waiting(String view) {
    return graph.inOrder(List.of(view)).stream()
        .filter(name -> !name.equals(view) && status(name).stale())
        .collect(Collectors.toSet());
  }

  /** Warns of each view that a query reads and that is behind its sources. */
  public void warnOfStaleViews(Plan query) {
    Plans.sources(query).stream()
        .filter(source -> source.version().isEmpty() && graph.isView(source.name()))
        .map(Plan.Source::name)
        .distinct()
        .map(this::status)
        .filter(Status::stale)
        .forEach(
            view ->
                runner
                    .listener()
                    .warning(
                        view.name()
                            + " is stale ("
                            + view.reason()
                            + "); varve refresh "
                            + view.name()
                            + " updates it"));
  }

  public Explanation explain(String given) {
    String name = graph.maintained(List.of(given)).get(0);
    if (!graph.isView(name)) {
      Status status = status(name);
      try (Run run = runner.start()) {
        return new Explanation(
            name,
            status.stale() ? Refresh.Strategy.INCREMENTAL : Refresh.Strategy.NONE,
            status.reason(),
            List.of(),
            HistorySketch.of(StoredHistory.of(name, graph.pins().get(name)), graph.pins(), run));
      }
    }
    StoredView view = StoredView.of(name, graph.pins().get(name));
    try (Run run = runner.start()) {
      return graph.view(name, run).explain(view, waiting(name));
    }
  }

  /**
   * The batches of a view or history, oldest first, with any that a crash kept from being listed.
   */
  public Plan batches(String given) {
    String name = graph.maintained(List.of(given)).get(0);
    return new BatchTable(catalog, runner).of(name, graph.pins().get(name));
  }

  public List<Verification> verify(List<String> names) {
    return graph.maintained(names).stream().map(this::verify).toList();
  }

  private Verification verify(String name) {
    try (Run run = runner.start()) {
      TableVersion table = graph.pins().get(name);
      // A source that is damaged says so now, and fails its reader.
      graph.sources(name).stream().filter(graph::isDamaged).forEach(graph.pins()::get);
      return graph.isView(name)
          ? new ViewCheck(StoredView.of(name, table), new Pins(catalog), run.session()).verify()
          : new HistoryCheck(StoredHistory.of(name, table), graph.pins(), run).verify();
    } catch (VarveException e) {
      if (e.kind() != VarveException.Kind.DATA) {
        throw e;
      }
      return new Verification(name, "nothing", e.problems());
    }
  }
}
