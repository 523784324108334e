package io.varve.statement;

import io.varve.Listener;
import io.varve.Problem;
import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.catalog.PinnedVersions;
import io.varve.catalog.RejectsTable;
import io.varve.engine.run.LazyEngine;
import io.varve.history.state.StoredHistory;
import io.varve.refresh.Alerts;
import io.varve.refresh.Graph;
import io.varve.refresh.Refresher;
import io.varve.storage.FileCache;
import io.varve.table.TableKind;
import io.varve.view.StoredView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * PURGE: after an erasure, refreshes and vacuums a history, its rejects and every view downstream,
 * so that no file of theirs holds the values. Running it again finishes one that failed.
 */
record Purge(Catalog catalog, LazyEngine engine, Writes writes, String history) {
  void run() {
    Graph graph = new Graph(new PinnedVersions(catalog));
    List<String> own =
        Stream.concat(Stream.of(history), new RejectsTable(catalog, history).findCopy().stream())
            .toList();
    List<String> views = graph.reachedByErasureOf(own);
    Set<String> purged = new LinkedHashSet<>(own);
    purged.addAll(views);
    List<String> copies =
        graph.readersOf(purged).stream().filter(name -> !purged.contains(name)).toList();
    purged.forEach(name -> new Alerts(catalog).mended(graph.pins().get(name)));
    Optional<VarveException> failure =
        refresh(Stream.concat(views.stream(), copies.stream()).toList());
    Graph now = new Graph(new PinnedVersions(catalog));
    List<String> left = new ArrayList<>();
    for (String name :
        purged.stream().filter(name -> name.equals(history) || views.contains(name)).toList()) {
      if (isNeeded(name, now)
          || (views.contains(name) && failure.isPresent() && isBehind(name, now))) {
        left.add(name);
      } else {
        writes.vacuum(name, Optional.of(Duration.ZERO));
      }
    }
    FileCache.clear();
    if (catalog.table(history).files().storage().isObjectStore()) {
      engine
          .listener()
          .warning(
              "a bucket with versioning or soft delete keeps copies of the deleted files until they expire there, and so do the caches of other machines");
    }
    nameCopies(copies, views, now);
    if (failure.isPresent()) {
      List<Problem> problems = new ArrayList<>(failure.get().problems());
      problems.add(
          new Problem(
              "the keys are erased from "
                  + history
                  + ", but "
                  + (left.isEmpty()
                      ? "not all that reads it could be refreshed"
                      : "their values may still be in " + String.join(", ", left)),
              "correct what failed, and run this statement again"));
      throw new VarveException(failure.get().kind(), problems, failure.get());
    }
  }

  private Optional<VarveException> refresh(List<String> names) {
    try {
      new Refresher(catalog, engine).refreshAfter(history, names);
      return Optional.empty();
    } catch (VarveException e) {
      return Optional.of(e);
    }
  }

  /** Whether a history has yet to read commits of a table, which it could never get again. */
  private static boolean isNeeded(String name, Graph graph) {
    return graph.readersOf(Set.of(name)).stream()
        .filter(reader -> TableKind.of(graph.pins().get(reader)) == TableKind.HISTORY)
        .anyMatch(
            reader ->
                StoredHistory.of(reader, graph.pins().get(reader)).awaitsCommits(graph.pins()));
  }

  private static boolean isBehind(String view, Graph graph) {
    return graph.inOrder(List.of(view)).stream()
        .filter(name -> TableKind.of(graph.pins().get(name)) == TableKind.VIEW)
        .anyMatch(
            name -> StoredView.of(name, graph.pins().get(name)).isBehindErasure(graph.pins()));
  }

  private void nameCopies(List<String> histories, List<String> views, Graph graph) {
    Listener listener = engine.listener();
    if (!histories.isEmpty()) {
      listener.warning(
          "these histories read "
              + history
              + " and keep their own copy, until you erase there too: "
              + String.join(", ", histories));
    }
    List<String> pinned =
        views.stream()
            .filter(name -> StoredView.of(name, graph.pins().get(name)).readsFixedVersion())
            .toList();
    if (!pinned.isEmpty()) {
      listener.warning(
          "these views read a fixed version, and keep its rows until you replace them: "
              + String.join(", ", pinned));
    }
    List<String> damaged = graph.damaged();
    if (!damaged.isEmpty()) {
      listener.warning(
          "these cannot be opened, and may hold a copy: " + String.join(", ", damaged));
    }
  }
}
