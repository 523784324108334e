package io.varve.refresh;

import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.catalog.PinnedVersions;
import io.varve.catalog.PlainViews;
import io.varve.catalog.RejectsTable;
import io.varve.catalog.SmallFile;
import io.varve.engine.run.LazyEngine;
import io.varve.history.state.StoredHistory;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.sql.QueryCompiler;
import io.varve.sql.lex.Lexer;
import io.varve.sql.resolve.Tables;
import io.varve.sql.syntax.HistoryClauses;
import io.varve.sql.syntax.PlainView;
import io.varve.table.DeltaTable;
import io.varve.table.TableVersion;
import io.varve.table.format.StoredJson;
import io.varve.table.log.Lease;
import io.varve.table.log.Move;
import io.varve.table.write.Transaction;
import io.varve.view.StoredView;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Renames a table, a view or a history, and has its readers follow. That takes several commits. So
 * all is worked out first and put into one file, and every later step can be repeated. Whoever
 * finds that file after a crash finishes the work.
 */
public record Renamer(Catalog catalog, LazyEngine engine) {
  private static final String FILE = "_varve_rename.json";

  /**
   * A rename that is under way. It is stored as JSON.
   *
   * @param names each new name by the old one
   * @param plainViews each that is renamed or reads a renamed name, by its new name; likewise the
   *     others
   * @param histories each with its new THROUGH query, or with empty text if it has none
   * @param links those that lead to a renamed table, each with that table's new name
   */
  record Intent(
      Map<String, String> names,
      Map<String, PlainView> plainViews,
      Map<String, StoredView.Renaming> views,
      Map<String, String> histories,
      Map<String, String> links) {
    String newName(String name) {
      return names.getOrDefault(name, name);
    }
  }

  public void rename(String from, String to) {
    try (Lease lease = lease()) {
      finish();
      Map<String, String> names = new TreeMap<>(Map.of(from, to));
      new RejectsTable(catalog, from)
          .findCopy()
          .ifPresent(copy -> names.put(copy, RejectsTable.nameOf(to)));
      names.values().forEach(this::requireFree);
      catalog.file(FILE).write(StoredJson.write(plan(names)));
      finish();
    }
  }

  static boolean isPending(Catalog catalog) {
    return catalog.hasFile(FILE);
  }

  /** Finishes a rename that was interrupted, and returns whether there was one. */
  public boolean finishPending() {
    if (!isPending(catalog)) {
      return false;
    }
    try (Lease lease = lease()) {
      finish();
    }
    return true;
  }

  /** One rename is under way at a time. No table can have the name of this lease. */
  private Lease lease() {
    SmallFile file = catalog.file(FILE);
    return new DeltaTable(file.file(), file.storage()).lease();
  }

  private void requireFree(String name) {
    DeltaTable place = catalog.place(name);
    catalog.finishDrop(name);
    if (catalog.has(name) || !catalog.isEmpty(place.folder())) {
      throw VarveException.usage(
          name + " exists already", "choose another name, or drop that first");
    }
  }

  private Intent plan(Map<String, String> names) {
    Graph graph = new Graph(new PinnedVersions(catalog));
    PinnedVersions pins = graph.pins();
    RenamedTables after = new RenamedTables(pins, names);
    Intent intent =
        new Intent(names, new TreeMap<>(), new TreeMap<>(), new TreeMap<>(), new TreeMap<>());
    for (String name : new PlainViews(catalog).names()) {
      PlainView view = pins.view(name).orElseThrow().definition();
      PlainView next =
          mentions(view.query(), names)
              ? view.withQuery(following(name, () -> rewritten(view.query(), after, pins, intent)))
              : view;
      if (!next.equals(view) || names.containsKey(name)) {
        intent.plainViews().put(intent.newName(name), next);
      }
    }
    for (String name : catalog.names()) {
      CatalogEntry entry = graph.entry(name);
      if (entry instanceof MaintainedView found) {
        StoredView view = found.stored();
        if (Stream.concat(view.erasureSources().stream(), view.plainViews().stream())
            .anyMatch(read -> names.containsKey(read) || intent.plainViews().containsKey(read))) {
          intent
              .views()
              .put(
                  intent.newName(name),
                  following(
                      name,
                      () ->
                          view.renaming(
                              pins,
                              rewritten(view.definition().query(), after, pins, intent),
                              after)));
        }
      } else if (entry instanceof MaintainedHistory history) {
        Optional<String> through =
            Optional.ofNullable(history.stored().definition().loading().version())
                .map(HistoryClauses.Counter::through);
        if (history.sources().stream().anyMatch(names::containsKey)
            || through.filter(query -> mentions(query, names)).isPresent()) {
          intent
              .histories()
              .put(
                  intent.newName(name),
                  through
                      .map(query -> following(name, () -> rewritten(query, after, pins, intent)))
                      .orElse(""));
        }
      } else if (entry instanceof CatalogEntry.Link) {
        pins.readable(name)
            .ifPresent(
                target ->
                    names.forEach(
                        (from, to) -> {
                          if (catalog.table(from).folder().equals(target.table().folder())) {
                            intent.links().put(name, to);
                          }
                        }));
      }
    }
    return intent;
  }

  private static boolean mentions(String query, Map<String, String> names) {
    String text = query.toLowerCase(Locale.ROOT);
    return names.keySet().stream()
        .anyMatch(name -> text.contains(name.substring(name.indexOf('.') + 1)));
  }

  /**
   * The query with the new names, which must still read the same tables and give the same columns.
   * A query of WITH could hide a table, and a column may be named after one.
   */
  private static String rewritten(String query, RenamedTables after, Tables before, Intent intent) {
    String next = after.rewrite(query);
    Plan was = QueryCompiler.compile(Lexer.tokens(query), before);
    Plan is = QueryCompiler.compile(Lexer.tokens(next), after);
    if (!tablesOf(was).map(intent::newName).toList().equals(tablesOf(is).toList())) {
      throw VarveException.usage("its query gives the new name to something else", "");
    }
    for (int i = 0; i < was.columns().size(); i++) {
      String column = was.columns().get(i).name();
      if (!column.equals(is.columns().get(i).name())) {
        throw VarveException.usage(
            "its column " + column + " would become " + is.columns().get(i).name(), "");
      }
    }
    return next;
  }

  private static Stream<String> tablesOf(Plan plan) {
    return Plans.nodes(plan).stream()
        .filter(Plan.Source.class::isInstance)
        .map(node -> ((Plan.Source) node).name());
  }

  private static <T> T following(String reader, Supplier<T> work) {
    try {
      return work.get();
    } catch (VarveException e) {
      throw e.kind() != VarveException.Kind.USAGE
          ? e
          : VarveException.usage(
              reader + " could not follow the rename: " + e.problems().get(0).fact(),
              "first give it another definition, with CREATE OR REPLACE");
    }
  }

  private void finish() {
    SmallFile file = catalog.file(FILE);
    file.read()
        .map(json -> StoredJson.read(json, Intent.class, FILE))
        .ifPresent(
            intent -> {
              intent.plainViews().forEach(new PlainViews(catalog)::put);
              intent.names().forEach(this::move);
              intent
                  .links()
                  .forEach(
                      (link, target) -> catalog.createLink(link, catalog.table(target).folder()));
              intent
                  .views()
                  .forEach(
                      (name, renaming) ->
                          amend(
                              name,
                              (table, commit) ->
                                  StoredView.of(name, table)
                                      .follow(renaming, intent::newName, commit)));
              intent
                  .histories()
                  .forEach(
                      (name, through) ->
                          amend(
                              name,
                              (table, commit) ->
                                  StoredHistory.of(name, table)
                                      .follow(intent::newName, through, commit)));
              file.delete();
            });
  }

  private void move(String from, String to) {
    DeltaTable table = catalog.table(from);
    try (Lease lease = table.lease()) {
      Move.run(table.files(), catalog.table(to).folder(), catalog.has(from));
      if (new PlainViews(catalog).find(from).isPresent()) {
        new PlainViews(catalog).remove(from);
      }
    } catch (IOException e) {
      throw VarveException.retry(
          "cannot rename " + from + ": " + e + "; the next run goes on with it", e);
    }
  }

  private void amend(String name, BiConsumer<TableVersion, Transaction> change) {
    DeltaTable table = catalog.table(name);
    try (Lease lease = table.lease()) {
      table
          .latest()
          .ifPresent(
              base -> {
                try (Transaction commit = Transaction.on(base, engine.listener())) {
                  change.accept(base, commit);
                  commit.commitMetadata("RENAME SOURCE");
                }
              });
    }
  }
}
