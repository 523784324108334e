package io.varve.refresh;

import static java.util.Objects.requireNonNull;

import io.varve.Explanation;
import io.varve.Problem;
import io.varve.Status;
import io.varve.VarveException;
import io.varve.Verification;
import io.varve.catalog.Catalog;
import io.varve.catalog.PinnedVersions;
import io.varve.engine.run.LazyEngine;
import io.varve.engine.run.LazySession;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.table.TableVersion;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Looks at a lake without writing to it. */
public final class Inspector {
  private final Catalog catalog;
  private final LazyEngine engine;
  private final Graph graph;
  private final Map<String, Status> known = new HashMap<>();
  private final Set<String> ordered = new HashSet<>();

  public Inspector(Catalog catalog, LazyEngine engine) {
    this(new Graph(new PinnedVersions(catalog)), engine);
  }

  public Inspector(Graph graph, LazyEngine engine) {
    this.catalog = graph.catalog();
    this.engine = engine;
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
      known.put(name, withAlert(inspect(name)));
    }
    return requireNonNull(known.get(name));
  }

  private Status inspect(String name) {
    CatalogEntry entry = graph.entry(name);
    try (LazySession run = engine.start()) {
      return entry instanceof Maintained table
          ? table.status(waiting(name), run)
          : new Status(
              name, Status.Kind.TABLE, graph.pins().get(name).version(), false, "", List.of());
    } catch (VarveException e) {
      return new Status(
          name,
          entry instanceof Maintained table ? table.kind() : Status.Kind.TABLE,
          graph.pins().readable(name).map(TableVersion::version).orElse(-1L),
          true,
          e.problems().get(0).fact(),
          List.copyOf(graph.sources(name)));
    }
  }

  private Status withAlert(Status status) {
    String name = status.name();
    CatalogEntry entry = graph.entry(name);
    if (!(entry instanceof Maintained table) || entry instanceof Maintained.Damaged) {
      return status;
    }
    Alerts alerts = new Alerts(catalog);
    try {
      List<Problem> failure = alerts.failure(graph.pins().get(name));
      Optional<String> overdue =
          table instanceof MaintainedHistory history
              ? alerts.overdue(history.stored())
              : Optional.empty();
      boolean behind =
          status.stale()
              && (!(table instanceof MaintainedView view)
                  || view.stored().isBehind(graph.pins())
                  || status.sources().stream()
                      .anyMatch(
                          source ->
                              graph.entry(source) instanceof Maintained
                                  && status(source).stale()
                                  && status(source).alert() != Status.Alert.NONE));
      Status.Alert alert =
          !failure.isEmpty()
              ? Status.Alert.FAILED
              : overdue.isPresent()
                  ? Status.Alert.OVERDUE
                  : behind ? Status.Alert.STALE : Status.Alert.NONE;
      return new Status(
          name,
          status.kind(),
          status.version(),
          status.stale(),
          status.reason() + overdue.map("; "::concat).orElse(""),
          status.sources(),
          table.paths(),
          alert,
          failure);
    } catch (VarveException e) {
      return new Status(
          name,
          status.kind(),
          status.version(),
          true,
          status.stale() ? status.reason() : e.problems().get(0).fact(),
          status.sources());
    }
  }

  /** The views and histories that one reads, and that are themselves stale. */
  private Set<String> waiting(String reader) {
    graph.inOrder(List.of(reader), ordered).stream()
        .filter(name -> !name.equals(reader))
        .forEach(this::status);
    return graph.sources(reader).stream()
        .filter(name -> graph.entry(name) instanceof Maintained && status(name).stale())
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
                engine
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
    String name = Catalog.canonical(given);
    try (LazySession run = engine.start()) {
      return graph.maintained(name).explain(waiting(name), run);
    }
  }

  /**
   * The batches of a view or history, oldest first, with any that a crash kept from being listed.
   */
  public Plan batches(String given) {
    String name = graph.maintainedNames(List.of(given)).get(0);
    return new BatchTable(catalog, engine).of(name, graph.pins().get(name));
  }

  public List<Verification> verify(List<String> names) {
    return graph.maintainedNames(names).stream().map(this::verify).toList();
  }

  private Verification verify(String name) {
    try (LazySession run = engine.start()) {
      // A source that is damaged fails its reader.
      for (String source : graph.sources(name)) {
        if (graph.entry(source) instanceof Maintained.Damaged damaged) {
          throw damaged.failure();
        }
      }
      return graph.maintained(name).verify(run);
    } catch (VarveException e) {
      if (e.kind() != VarveException.Kind.DATA) {
        throw e;
      }
      return new Verification(name, "nothing", e.problems());
    }
  }
}
