package io.varve.statement;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.Deployment;
import io.varve.Deployment.Action;
import io.varve.Listener;
import io.varve.Location;
import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.catalog.Layouts;
import io.varve.catalog.PinnedVersions;
import io.varve.catalog.PlainViews;
import io.varve.engine.run.LazySession;
import io.varve.history.HistoryRun;
import io.varve.landing.FileTable;
import io.varve.landing.FileTableRun;
import io.varve.plan.Plans;
import io.varve.plan.Positions;
import io.varve.plan.Scope;
import io.varve.refresh.Graph;
import io.varve.refresh.Readers;
import io.varve.sql.QueryCompiler;
import io.varve.sql.lex.Lexer;
import io.varve.sql.resolve.HistoryShape;
import io.varve.sql.resolve.Tables;
import io.varve.sql.syntax.HistoryClauses;
import io.varve.sql.syntax.PlainView;
import io.varve.sql.syntax.Statement;
import io.varve.storage.LocalDisk;
import io.varve.storage.Storage;
import io.varve.table.DeltaTable;
import io.varve.table.TableKind;
import io.varve.table.TableVersion;
import io.varve.table.write.Transaction;
import io.varve.text.Words;
import io.varve.view.CompiledView;
import io.varve.view.StoredView;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says what applying a folder does to one table, given those that it reads. Nothing is written to
 * the lake.
 */
final class TablePlanner {
  /**
   * @param statement what to run; empty if there is nothing to do, or the table is only to be
   *     computed again
   */
  record Planned(Deployment.Step step, List<Column> columns, Optional<Statement> statement) {}

  private final Graph graph;
  private final Catalog catalog;
  private final Writes writes;
  private final Tables tables;
  private final Map<String, PlainView> plainViews = new HashMap<>();
  private final Map<String, HistoryShape> shapes = new HashMap<>();

  /** Takes the tables as they are, and as they will be. */
  TablePlanner(Graph graph, Writes writes, Tables tables) {
    this.graph = graph;
    this.catalog = graph.catalog();
    this.writes = writes;
    this.tables = tables;
  }

  /** Of a plain view that has been planned. */
  PlainView plainViewOf(String name) {
    return requireNonNull(plainViews.get(name));
  }

  /** Of a history that has been planned as new or restated. */
  Optional<HistoryShape> shapeOf(String name) {
    return Optional.ofNullable(shapes.get(name));
  }

  private static Planned planned(
      String name,
      String kind,
      Action action,
      String reason,
      List<Column> columns,
      @Nullable Statement statement) {
    return new Planned(
        new Deployment.Step(name, kind, action, reason),
        columns,
        Optional.ofNullable(action == Action.KEEP ? null : statement));
  }

  /** What the folder does not define stays as it is, and must go on fitting what it reads. */
  Planned undefined(String name) {
    try {
      return graph.isView(name)
          ? unchangedView(name)
          : planned(name, "table", Action.KEEP, "", Readers.columnsOver(name, tables, graph), null);
    } catch (VarveException e) {
      throw e.kind() != VarveException.Kind.USAGE
          ? e
          : VarveException.usage(
              name
                  + ", which the folder does not define, would break: "
                  + e.problems().get(0).fact(),
              "keep what it uses, or define it in the folder too; --prune drops such views");
    }
  }

  private Planned unchangedView(String name) {
    StoredView stored = StoredView.of(name, graph.pins().get(name));
    CompiledView view = stored.compile(tables);
    boolean same = stored.isPlannedAs(view);
    return planned(
        name,
        "view",
        same ? Action.KEEP : Action.REBUILD,
        same ? "" : "what it reads has changed",
        view.columns(),
        null);
  }

  Planned defined(String name, Statement statement) {
    if (statement instanceof Statement.CreatePlainView create) {
      return plainView(name, create);
    }
    catalog.place(name);
    if (statement instanceof Statement.CreateView create) {
      return materializedView(name, create);
    } else if (statement instanceof Statement.CreateHistory create) {
      return history(name, create);
    } else if (statement instanceof Statement.CreateLink create) {
      return link(name, create);
    }
    return statement instanceof Statement.CreateFileTable create
        ? fileTable(name, create)
        : table(name, (Statement.CreateTable) statement);
  }

  private Planned plainView(String name, Statement.CreatePlainView create) {
    catalog.placeOfAny(name);
    requireKind(name, !catalog.has(name), "plain view");
    PlainView view = PlainViewStatements.defined(name, create, tables, tables);
    plainViews.put(name, view);
    Optional<PlainView> old = new PlainViews(catalog).find(name);
    return planned(
        name,
        "plain view",
        old.isEmpty() ? Action.CREATE : old.get().equals(view) ? Action.KEEP : Action.ALTER,
        old.isEmpty() || old.get().equals(view) ? "" : "its definition changed",
        List.of(),
        create);
  }

  private Planned materializedView(String name, Statement.CreateView create) {
    Effect effect = new ViewStatements(catalog, writes.engine(), writes.session()).effect(create);
    CompiledView view = CompiledView.of(name, create.definition(), create.query(), tables);
    view.requirePolicyFits();
    if (effect != Effect.REBUILD) {
      return effect == Effect.KEEP
          ? unchangedView(name)
          : planned(name, "view", Action.CREATE, "", view.columns(), create);
    }
    boolean sameQuery =
        Lexer.words(StoredView.of(name, graph.pins().get(name)).definition().query())
            .equals(Lexer.words(create.definition().query()));
    return planned(
        name,
        "view",
        Action.REBUILD,
        sameQuery ? "its clauses changed" : "its query changed",
        view.columns(),
        create);
  }

  private Planned history(String name, Statement.CreateHistory create) {
    Map<String, List<Column>> read = new HashMap<>();
    Stream.of(
            create.clauses().table(),
            Optional.ofNullable(create.clauses().adopt())
                .filter(unused -> !catalog.has(name))
                .map(HistoryClauses.Adopt::table)
                .orElse(null))
        .filter(Objects::nonNull)
        .map(Catalog::canonical)
        .forEach(
            source ->
                tables
                    .find(source, OptionalLong.empty())
                    .ifPresent(found -> read.put(source, found.columns())));
    Optional.ofNullable(create.clauses().version())
        .map(HistoryClauses.Counter::through)
        .ifPresent(
            query ->
                Plans.sources(QueryCompiler.compile(Lexer.tokens(query), tables))
                    .forEach(
                        source ->
                            read.put(
                                source.name(),
                                tables
                                    .find(source.name(), OptionalLong.empty())
                                    .orElseThrow()
                                    .columns())));
    boolean sourcesReady =
        read.entrySet().stream()
            .allMatch(
                each ->
                    catalog.has(each.getKey())
                        && graph.pins().get(each.getKey()).columns().equals(each.getValue()));
    Effect effect =
        read.keySet().stream().allMatch(catalog::has) || !catalog.has(name)
            ? new HistoryStatements(catalog, writes.engine(), writes).effect(create)
            : Effect.REBUILD;
    if (effect == Effect.KEEP) {
      return planned(
          name, "history", Action.KEEP, "", Readers.columnsOver(name, tables, graph), null);
    }
    try (LazySession run = writes.engine().start();
        Storage.Scratch scratch = new LocalDisk().temporaryScratch()) {
      PinnedVersions sources =
          sourcesReady ? graph.pins() : emptyTables(read, Location.of(scratch.folder()));
      HistoryRun trial =
          new HistoryRun(name, catalog, sources, HistoryStatements.request(create), run);
      shapes.put(name, trial.shape());
      return planned(
          name,
          "history",
          effect == Effect.CREATE ? Action.CREATE : Action.RESTATE,
          effect == Effect.CREATE ? "" : "its definition changed",
          trial.columns(),
          create);
    } catch (IOException e) {
      throw VarveException.retry("cannot use a temporary folder: " + e, e);
    }
  }

  /** Stand-ins for sources that do not have their columns yet. */
  private static PinnedVersions emptyTables(Map<String, List<Column>> tables, Location folder) {
    Catalog scratch = new Catalog(folder);
    tables.forEach(
        (name, columns) -> {
          try (Transaction commit =
              Layouts.define(
                  scratch.table(name),
                  Optional.empty(),
                  columns,
                  Statement.Storage.DEFAULT,
                  new Listener() {})) {
            commit.commit("CREATE TABLE");
          }
        });
    return new PinnedVersions(scratch);
  }

  private Planned link(String name, Statement.CreateLink create) {
    requireKind(name, !catalog.has(name) || catalog.isLink(name), "link");
    DeltaTable target = DeltaTable.at(Location.of(create.location()));
    Action action =
        !catalog.has(name)
            ? Action.CREATE
            : catalog.readable(name).folder().equals(target.folder()) ? Action.KEEP : Action.ALTER;
    return planned(
        name,
        "link",
        action,
        action == Action.ALTER ? "it leads elsewhere" : "",
        target.latest().orElseThrow(target::absent).columns(),
        create);
  }

  private Planned fileTable(String name, Statement.CreateFileTable create) {
    requireKind(
        name,
        !catalog.has(name) || (!catalog.isLink(name) && FileTable.is(graph.pins().get(name))),
        "table from files");
    Optional<FileTable> stored =
        graph.pins().readable(name).map(table -> FileTable.of(name, table));
    try (LazySession run = writes.engine().start()) {
      List<Column> all =
          Positions.concat(
              FileTables.columns(
                  create, new FileTableRun(name, catalog, stored, FileTables.source(create), run)),
              List.of(FileTable.FILE));
      Action action =
          stored.isEmpty()
              ? Action.CREATE
              : FileTables.isDefinedAs(create, stored.get(), all, new Listener() {})
                  ? Action.KEEP
                  : Action.REBUILD;
      return planned(
          name,
          "table",
          action,
          action == Action.REBUILD ? "its definition changed" : "",
          all,
          create);
    }
  }

  /** A table's rows are not the folder's to replace, so one that exists can only gain columns. */
  private Planned table(String name, Statement.CreateTable create) {
    List<Column> wanted =
        create
            .query()
            .map(query -> QueryCompiler.compile(query, tables).columns())
            .orElseGet(
                () -> create.columns().stream().map(Statement.ColumnDefinition::column).toList());
    if (!catalog.has(name)) {
      return planned(name, "table", Action.CREATE, "", wanted, create);
    }
    TableVersion table = graph.pins().get(name);
    requireKind(
        name,
        !catalog.isLink(name) && TableKind.of(table) == TableKind.TABLE && !FileTable.is(table),
        "table");
    Scope has = new Scope(table.columns(), 0);
    List<Statement.ColumnDefinition> added =
        create.columns().stream().filter(each -> !has.has(each.column().name())).toList();
    List<Column> after =
        Positions.concat(
            table.columns(), added.stream().map(Statement.ColumnDefinition::column).toList());
    if (!Set.copyOf(after).equals(Set.copyOf(wanted))
        || added.stream().anyMatch(Statement.ColumnDefinition::required)) {
      throw VarveException.usage(
          name
              + " has the columns "
              + Words.some(table.columns())
              + ", and apply can only add to those",
          "change it with ALTER TABLE first");
    }
    return planned(
        name,
        "table",
        added.isEmpty() ? Action.KEEP : Action.ALTER,
        added.isEmpty()
            ? ""
            : "it gains " + Words.some(added.stream().map(each -> each.column().name()).toList()),
        after,
        new Statement.AddColumns(name, added));
  }

  private static void requireKind(String name, boolean fits, String kind) {
    if (!fits) {
      throw VarveException.usage(
          name + " exists, and is no " + kind, "choose another name, or drop it first");
    }
  }
}
