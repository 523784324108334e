package io.varve.refresh;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.varve.Location;
import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.catalog.PinnedVersions;
import io.varve.landing.FileTable;
import io.varve.table.TableKind;
import io.varve.text.Words;
import io.varve.view.StoredView;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Which views and histories read which tables, from their stored progress. No SQL is parsed. */
public record Graph(Catalog catalog, PinnedVersions pins) {
  public Graph(PinnedVersions pins) {
    this(pins.catalog(), pins);
  }

  CatalogEntry entry(String name) {
    if (!catalog.has(name)) {
      return new CatalogEntry.Missing();
    } else if (catalog.isLink(name)) {
      return new CatalogEntry.Link();
    }
    try {
      return switch (TableKind.of(pins.get(name))) {
        case TABLE ->
            FileTable.is(pins.get(name))
                ? new MaintainedFiles(name, this)
                : new CatalogEntry.Table();
        case VIEW -> new MaintainedView(name, this);
        case HISTORY -> new MaintainedHistory(name, this);
      };
    } catch (VarveException unreadable) {
      if (Thread.currentThread().isInterrupted()) {
        throw unreadable;
      }
      boolean maintained =
          BatchTable.lists(name, pins).orElseGet(() -> catalog.table(name).hasStateFolder());
      return maintained ? new Maintained.Damaged(unreadable) : new CatalogEntry.Table();
    }
  }

  /** The view or history of this name. */
  Maintained maintained(String name) {
    if (entry(name) instanceof Maintained maintained) {
      return maintained;
    }
    // A name that is unknown says so, as does a plain table that is damaged.
    catalog.readable(name);
    pins.get(name);
    throw VarveException.usage(
        name + " is a table, and only views and histories have sources", "varve status lists them");
  }

  /** The names that a table reads: none, unless it is a view or a history. */
  public Set<String> sources(String name) {
    CatalogEntry entry = entry(name);
    try {
      return entry.sources();
    } catch (VarveException damaged) {
      // Its own refresh reports that.
      return Set.of();
    }
  }

  /** The views and histories whose logs cannot be opened. */
  public List<String> damaged() {
    return catalog.names().stream()
        .filter(name -> entry(name) instanceof Maintained.Damaged)
        .toList();
  }

  public boolean isView(String name) {
    return entry(name) instanceof MaintainedView;
  }

  /** The views and histories that read a table directly. */
  public List<String> readers(String name) {
    return catalog.names().stream().filter(other -> sources(other).contains(name)).toList();
  }

  /** The views that read through a plain view. */
  public List<String> readersOfPlainView(String name) {
    return catalog.names().stream()
        .filter(
            other ->
                entry(other) instanceof MaintainedView view
                    && view.stored().plainViews().contains(name))
        .toList();
  }

  /** The views and histories that read one of some tables, under its own name or a link's. */
  public List<String> readersOf(Set<String> tables) {
    Set<String> names = withLinks(tables);
    return catalog.names().stream()
        .filter(other -> !Collections.disjoint(sources(other), names))
        .toList();
  }

  /**
   * The oldest version of a table that a view or a history of the lake will read again; at most its
   * latest.
   */
  public long oldestNeeded(String name) {
    if (!damaged().isEmpty()) {
      throw VarveException.data(
          Words.some(damaged()) + " cannot be opened, and may have yet to read " + name,
          "restore or drop that first");
    }
    long oldest = pins.get(name).version();
    for (String source : withLinks(Set.of(name))) {
      for (String reader : catalog.names()) {
        if (entry(reader) instanceof Maintained table && readsOrRead(table, source)) {
          oldest = Math.min(oldest, table.needs(source).orElse(oldest));
        }
      }
    }
    return oldest;
  }

  private static boolean readsOrRead(Maintained reader, String source) {
    return (reader instanceof MaintainedView view ? view.stored().sources() : reader.sources())
        .contains(source);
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

  /** The given names, each of which must be a view or a history; or, given none, all that are. */
  List<String> maintainedNames(List<String> names) {
    List<String> canonical = names.stream().map(Catalog::canonical).distinct().toList();
    canonical.forEach(this::maintained);
    return names.isEmpty()
        ? catalog.existing().names().stream()
            .filter(name -> entry(name) instanceof Maintained)
            .toList()
        : canonical;
  }

  /** The views and histories among these and behind them, each after all that it reads. */
  public List<String> inOrder(Collection<String> names) {
    return inOrder(names, new HashSet<>());
  }

  /** The same without those that are done, to which it adds the ones that it returns. */
  List<String> inOrder(Collection<String> names, Set<String> done) {
    List<String> order = new ArrayList<>();
    names.forEach(name -> visit(name, new LinkedHashSet<>(), done, order));
    return order;
  }

  /** Refuses sources that would make a view read itself. */
  void requireAcyclic(String view, Collection<String> sources) {
    Set<String> done = new HashSet<>();
    sources.forEach(
        source -> visit(source, new LinkedHashSet<>(List.of(view)), done, new ArrayList<>()));
  }

  private void visit(String name, Set<String> path, Set<String> done, List<String> order) {
    if (path.contains(name)) {
      throw VarveException.usage(
          "these would read each other in a cycle: "
              + path.stream().dropWhile(each -> !each.equals(name)).collect(joining(" → "))
              + " → "
              + name,
          "define one of them without the other");
    } else if (!done.contains(name) && entry(name) instanceof Maintained) {
      path.add(name);
      sources(name).forEach(source -> visit(source, path, done, order));
      path.remove(name);
      done.add(name);
      order.add(name);
    }
  }
}
