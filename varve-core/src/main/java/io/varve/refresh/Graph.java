package io.varve.refresh;

import static java.util.stream.Collectors.toSet;

import io.varve.Location;
import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.catalog.Pins;
import io.varve.engine.Run;
import io.varve.history.StoredHistory;
import io.varve.table.Role;
import io.varve.view.StoredView;
import io.varve.view.ViewRun;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Which views and histories read which tables, from their stored progress. No SQL is parsed. */
public record Graph(Catalog catalog, Pins pins) {
  /** The names that a table reads: none, unless it is a view or a history. */
  Set<String> sources(String name) {
    if (!isMaintained(name)) {
      return Set.of();
    }
    try {
      return isView(name)
          ? StoredView.of(name, pins.get(name)).sources()
          : StoredHistory.of(name, pins.get(name)).definition().sources();
    } catch (VarveException damaged) {
      // Its own refresh reports that.
      return Set.of();
    }
  }

  boolean isMaintained(String name) {
    return catalog.has(name)
        && !catalog.isLink(name)
        && pins.readable(name).filter(table -> Role.of(table) != Role.TABLE).isPresent();
  }

  /**
   * The views and histories whose logs cannot be opened. They fail themselves and their readers
   * alone.
   */
  public List<String> damaged() {
    return catalog.names().stream().filter(this::isDamaged).toList();
  }

  boolean isDamaged(String name) {
    return catalog.has(name)
        && !catalog.isLink(name)
        && pins.readable(name).isEmpty()
        && BatchTable.lists(name, pins).orElseGet(() -> catalog.table(name).hasStateFolder());
  }

  boolean isView(String name) {
    return isMaintained(name) && Role.of(pins.get(name)) == Role.VIEW;
  }

  /** The views and histories that read a table directly. */
  public List<String> readers(String name) {
    return catalog.names().stream().filter(other -> sources(other).contains(name)).toList();
  }

  /** The views and histories that read one of some tables, under its own name or a link's. */
  public List<String> readersOf(Set<String> tables) {
    Set<String> names = withLinks(tables);
    return catalog.names().stream()
        .filter(other -> !Collections.disjoint(sources(other), names))
        .toList();
  }

  private Set<String> withLinks(Set<String> tables) {
    Set<Location> folders =
        tables.stream().map(name -> catalog.table(name).folder()).collect(toSet());
    Stream<String> links =
        catalog.names().stream()
            .filter(catalog::isLink)
            .filter(
                link ->
                    pins.readable(link)
                        .filter(table -> folders.contains(table.table().folder()))
                        .isPresent());
    return Stream.concat(tables.stream(), links).collect(toSet());
  }

  /** The views that may hold rows of some tables, each after those through which they came. */
  public List<String> reachedByErasureOf(List<String> tables) {
    List<String> views = catalog.names().stream().filter(this::isView).toList();
    Set<String> reached = new LinkedHashSet<>(tables);
    for (int known = 0; known < reached.size(); ) {
      known = reached.size();
      Set<String> names = withLinks(reached);
      views.stream()
          .filter(
              view ->
                  !Collections.disjoint(
                      StoredView.of(view, pins.get(view)).erasureSources(), names))
          .forEach(reached::add);
    }
    return reached.stream().filter(name -> !tables.contains(name)).toList();
  }

  /** Whether one table is another, or reads it through any views and histories. */
  public boolean leadsTo(String reader, String name) {
    return reader.equals(name)
        || inOrder(List.of(reader)).stream().anyMatch(each -> sources(each).contains(name));
  }

  ViewRun view(String name, Run run) {
    // Readers are looked for only when that matters, since the answer takes every table's log.
    return new ViewRun(catalog.table(name), pins, run, () -> !readers(name).isEmpty());
  }

  /** The given names, each of which must be a view or a history; or, given none, all that are. */
  List<String> maintained(List<String> names) {
    for (String name : names) {
      catalog.readable(name);
      if (!isDamaged(Catalog.canonical(name)) && !isMaintained(Catalog.canonical(name))) {
        // A plain table that is damaged says so.
        pins.get(Catalog.canonical(name));
        throw VarveException.usage(
            name + " is a table, and only views and histories have sources",
            "varve status lists them");
      }
    }
    return names.isEmpty()
        ? catalog.existing().names().stream()
            .filter(name -> isMaintained(name) || isDamaged(name))
            .toList()
        : names.stream().map(Catalog::canonical).distinct().toList();
  }

  /** The views and histories among these and behind them, each after all that it reads. */
  public List<String> inOrder(Collection<String> names) {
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
    } else if (!done.contains(name) && (isMaintained(name) || isDamaged(name))) {
      path.add(name);
      sources(name).forEach(source -> visit(source, path, done));
      path.remove(name);
      done.add(name);
    }
  }
}
