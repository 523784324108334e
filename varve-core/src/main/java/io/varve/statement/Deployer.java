package io.varve.statement;

import io.varve.Deployment;
import io.varve.Deployment.Action;
import io.varve.Result;
import io.varve.catalog.Catalog;
import io.varve.catalog.PinnedVersions;
import io.varve.catalog.PlainViews;
import io.varve.engine.run.LazyEngine;
import io.varve.refresh.Graph;
import io.varve.refresh.Refresher;
import io.varve.sql.syntax.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Makes a lake match a folder of definitions. It keeps no record of its own: each step is one
 * commit, and the next run finds what is left from how the lake then differs.
 */
record Deployer(Catalog catalog, LazyEngine engine, SessionNames session) {
  List<Deployment.Step> run(Deployment deployment) {
    DefinitionFolder folder = DefinitionFolder.read(deployment, session::local);
    Graph graph = new Graph(new PinnedVersions(catalog));
    Map<String, Statement> drops = deployment.prune() ? drops(folder, graph) : Map.of();
    List<TablePlanner.Planned> plan =
        new PlannedLake(
                graph, new Writes(catalog, engine, session), folder.definitions(), drops.keySet())
            .steps();
    if (!deployment.dryRun()) {
      carryOut(folder, plan, drops.values());
    }
    return Stream.concat(
            plan.stream().map(TablePlanner.Planned::step),
            drops.entrySet().stream()
                .map(
                    drop ->
                        new Deployment.Step(
                            drop.getKey(),
                            drop.getValue() instanceof Statement.DropView ? "view" : "plain view",
                            Action.DROP,
                            "it is not defined")))
        .toList();
  }

  /** Each view goes before those that it reads. */
  private static Map<String, Statement> drops(DefinitionFolder folder, Graph graph) {
    List<String> views = new ArrayList<>(graph.inOrder(graph.catalog().names()));
    Collections.reverse(views);
    Map<String, Statement> drops = new LinkedHashMap<>();
    views.stream()
        .filter(graph::isView)
        .forEach(name -> drops.put(name, new Statement.DropView(name, true)));
    new PlainViews(graph.catalog())
        .names()
        .forEach(name -> drops.put(name, new Statement.DropPlainView(name, true)));
    drops.keySet().removeAll(folder.definitions().keySet());
    return drops;
  }

  private void carryOut(
      DefinitionFolder folder, List<TablePlanner.Planned> plan, Collection<Statement> drops) {
    Catalog deploying = catalog.forDeployment();
    Dispatcher dispatcher = new Dispatcher(deploying, engine, session);
    Refresher refresher = new Refresher(deploying, engine);
    folder.schemas().forEach(schema -> schema.accept(dispatcher));
    for (TablePlanner.Planned each : plan) {
      String name = each.step().name();
      if (each.statement().isPresent()) {
        Result unused = each.statement().get().accept(dispatcher);
      } else if (each.step().action() == Action.REBUILD) {
        refresher.refreshViews(List.of(name), Set.of(name));
      }
    }
    drops.forEach(drop -> drop.accept(dispatcher));
    refresher.refreshViews(
        plan.stream()
            .map(TablePlanner.Planned::step)
            .filter(step -> step.kind().equals("view"))
            .map(Deployment.Step::name)
            .toList(),
        Set.of());
  }
}
