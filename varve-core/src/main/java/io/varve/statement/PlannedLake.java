package io.varve.statement;

import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.joining;

import io.varve.Deployment.Action;
import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.plan.Plan;
import io.varve.refresh.Graph;
import io.varve.sql.resolve.ForwardingTables;
import io.varve.sql.resolve.HistoryShape;
import io.varve.sql.syntax.Statement;
import io.varve.statement.DefinitionFolder.Definition;
import io.varve.statement.TablePlanner.Planned;
import io.varve.view.StoredView;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A lake's tables as they will be once a folder of definitions is applied. A table is worked out
 * when it is first asked for, so each follows all that it reads. Nothing is written to the lake.
 */
final class PlannedLake extends ForwardingTables {

  /**
   * Carries one table's refusal past the queries that were being compiled when it was asked for.
   */
  private static final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final VarveException refusal;

    Refused(VarveException refusal) {
      this.refusal = refusal;
    }
  }

  private final Graph graph;
  private final Catalog catalog;
  private final Writes writes;
  private final Map<String, Definition> definitions;
  private final Set<String> dropped;
  private final Map<String, Planned> planned = new LinkedHashMap<>();
  private final TablePlanner planner;
  private final Set<String> underWay = new LinkedHashSet<>();

  PlannedLake(
      Graph graph, Writes writes, Map<String, Definition> definitions, Set<String> dropped) {
    super(graph.pins());
    this.graph = graph;
    this.catalog = graph.catalog();
    this.writes = writes;
    this.definitions = definitions;
    this.dropped = dropped;
    planner = new TablePlanner(graph, writes, this);
  }

  /** What is defined, and what else changes with it, each after all that it reads. */
  List<Planned> steps() {
    try {
      planAll();
    } catch (Refused e) {
      throw e.refusal;
    }
    return planned.values().stream()
        .filter(
            each ->
                definitions.containsKey(each.step().name()) || each.step().action() != Action.KEEP)
        .toList();
  }

  private void planAll() {
    definitions.keySet().forEach(this::plan);
    Set<String> reached = new HashSet<>(definitions.keySet());
    reached.addAll(dropped);
    for (String name : graph.inOrder(catalog.names())) {
      if (!dropped.contains(name) && !Collections.disjoint(reads(name), reached)) {
        plan(name);
        reached.add(name);
      }
    }
  }

  private Set<String> reads(String name) {
    Set<String> read = new HashSet<>(graph.sources(name));
    if (graph.isView(name)) {
      read.addAll(StoredView.of(name, graph.pins().get(name)).plainViews());
    }
    return read;
  }

  @Override
  public Optional<Plan.Source> find(String written, OptionalLong version) {
    String name = written.toLowerCase(Locale.ROOT);
    if (dropped.contains(name)
        || isPlainView(name)
        || !(definitions.containsKey(name) || catalog.has(name))) {
      return Optional.empty();
    }
    return version.isPresent()
        ? super.find(name, version)
        : Optional.of(new Plan.Source(name, version, plan(name).columns()));
  }

  private boolean isPlainView(String name) {
    Definition definition = definitions.get(name);
    return definition != null && definition.statement() instanceof Statement.CreatePlainView;
  }

  @Override
  public Optional<View> view(String written) {
    String name = written.toLowerCase(Locale.ROOT);
    if (isPlainView(name)) {
      plan(name);
      return Optional.of(new View(planner.plainViewOf(name), this));
    }
    return dropped.contains(name) ? Optional.empty() : super.view(name);
  }

  @Override
  public Optional<HistoryShape> history(String written) {
    String name = written.toLowerCase(Locale.ROOT);
    return find(name, OptionalLong.empty())
        .flatMap(unused -> planner.shapeOf(name))
        .or(() -> super.history(name));
  }

  @Override
  public String resolve(String written) {
    return writes.session().local(written);
  }

  @Override
  public OptionalInt charWidth(Plan.Source table, int column) {
    return catalog.has(table.name()) ? super.charWidth(table, column) : OptionalInt.empty();
  }

  @Override
  public List<String> unreadableColumns(Plan.Source table) {
    return catalog.has(table.name()) ? super.unreadableColumns(table) : List.of();
  }

  @Override
  public List<String> names() {
    return Stream.concat(super.names().stream(), definitions.keySet().stream())
        .filter(not(dropped::contains))
        .distinct()
        .sorted()
        .toList();
  }

  private Planned plan(String name) {
    Planned known = planned.get(name);
    if (known != null) {
      return known;
    } else if (!underWay.add(name)) {
      throw VarveException.usage(
          "these would read each other in a cycle: "
              + underWay.stream().dropWhile(not(name::equals)).collect(joining(" → "))
              + " → "
              + name,
          "define one of them without the other");
    }
    Definition definition = definitions.get(name);
    try {
      Planned result =
          definition == null
              ? planner.undefined(name)
              : DefinitionFolder.in(
                  definition.file(), () -> planner.defined(name, definition.statement()));
      underWay.remove(name);
      planned.put(name, result);
      return result;
    } catch (VarveException e) {
      throw new Refused(e);
    }
  }
}
