package io.varve.refresh;

import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.catalog.Pins;
import io.varve.history.StoredHistory;
import io.varve.table.Role;
import io.varve.view.StoredView;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Which views and histories read which tables, from their stored progress. No SQL is parsed. */
public record Graph(Catalog catalog, Pins pins) {
  /** The names that a table reads: none, unless it is a view or a history. */
  Set<String> sources(String name) {
    if (!isMaintained(name)) {
      return Set.of();
    }
    return isView(name)
        ? StoredView.of(name, pins.get(name)).sources()
        : StoredHistory.of(name, pins.get(name)).definition().sources();
  }

  boolean isMaintained(String name) {
    return catalog.has(name) && canOpen(name) && Role.of(pins.get(name)) != Role.TABLE;
  }

  boolean isView(String name) {
    return isMaintained(name) && Role.of(pins.get(name)) == Role.VIEW;
  }

  /** The views and histories that read a table directly. */
  public List<String> readers(String name) {
    return catalog.names().stream().filter(other -> sources(other).contains(name)).toList();
  }

  /** Whether one table is another, or reads it through any views and histories. */
  public boolean leadsTo(String reader, String name) {
    return reader.equals(name)
        || inOrder(List.of(reader)).stream().anyMatch(each -> sources(each).contains(name));
  }

  /** Asked only when it matters, since the answer takes every table's log. */
  BooleanSupplier hasReaders(String name) {
    return () -> !readers(name).isEmpty();
  }

  /** The given names, each of which must be a view or a history; or, given none, all that are. */
  List<String> maintained(List<String> names) {
    for (String name : names) {
      catalog.readable(name);
      if (!isMaintained(Catalog.canonical(name))) {
        throw VarveException.usage(
            name + " is a table, and only views and histories have sources",
            "varve status lists them");
      }
    }
    return names.isEmpty()
        ? catalog.existing().names().stream().filter(this::isMaintained).toList()
        : names.stream().map(Catalog::canonical).distinct().toList();
  }

  /**
   * Another tool's table that Varve cannot read must not stop the rest of the lake; one of Varve's
   * own does.
   */
  private boolean canOpen(String name) {
    try {
      return !catalog.isLink(name) && pins.get(name).version() >= 0;
    } catch (VarveException e) {
      if (Files.exists(catalog.table(name).folder().resolve("_varve"))) {
        throw e;
      }
      return false;
    }
  }

  /** The views and histories among these and behind them, each after all that it reads. */
  List<String> inOrder(Collection<String> names) {
    Set<String> order = new LinkedHashSet<>();
    names.forEach(name -> visit(name, new ArrayList<>(), order));
    return List.copyOf(order);
  }

  /** Refuses sources that would make a view read itself. */
  void requireAcyclic(String view, Collection<String> sources) {
    Set<String> done = new HashSet<>();
    sources.forEach(source -> visit(source, new ArrayList<>(List.of(view)), done));
  }

  private void visit(String name, List<String> path, Set<String> done) {
    if (path.contains(name)) {
      throw VarveException.usage(
          "these would read each other in a cycle: "
              + String.join(" → ", path.subList(path.indexOf(name), path.size()))
              + " → "
              + name,
          "define one of them without the other");
    } else if (!done.contains(name) && isMaintained(name)) {
      path.add(name);
      sources(name).forEach(source -> visit(source, path, done));
      path.remove(name);
      done.add(name);
    }
  }
}
